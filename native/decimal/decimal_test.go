package decimal_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const trials = 20_000

func toBig(x kernel.Int128) *big.Int {
	high := big.NewInt(x.Hi)
	return high.Add(high.Lsh(high, 64), new(big.Int).SetUint64(x.Lo))
}

func power(digits int) *big.Rat {
	value, _ := new(big.Rat).SetString("1e" + strconv.Itoa(digits))
	return value
}

func rational(x kernel.Int128, shift int) *big.Rat {
	value := new(big.Rat).SetInt(toBig(x))
	return value.Mul(value, power(shift))
}

// randomDecimal favours the values at which carries, ties and quotient estimates go wrong.
func randomDecimal(r *rand.Rand) kernel.Int128 {
	words := []uint64{0, 1, 5, math.MaxUint64, 1 << 63, r.Uint64(), r.Uint64() >> r.IntN(64)}
	x := kernel.Int128{Lo: words[r.IntN(len(words))], Hi: int64(words[r.IntN(len(words))] >> (2 + r.IntN(90)))}
	if r.IntN(4) == 0 {
		x = decimal.PowerOfTen(r.IntN(39)).Sub(kernel.Widen(r.Int64N(2) + 1))
	}
	if r.IntN(2) == 0 {
		return x.Neg()
	}
	return x
}

// requireRounded relies on FloatString, which rounds halves away from zero.
func requireRounded(t *testing.T, got *decimal.Exact, exact *big.Rat, precision int) {
	t.Helper()
	want, _ := new(big.Int).SetString(exact.FloatString(0), 10)
	value, fits := got.Value(precision)
	if fits != (want.CmpAbs(power(precision).Num()) < 0) || fits && toBig(value).Cmp(want) != 0 {
		t.Fatalf("got %v, %v at precision %d, want %v", toBig(value), fits, precision, want)
	}
	if fits && !decimal.Fits(value, precision) {
		t.Fatalf("%v should fit precision %d", want, precision)
	}
}

func TestExactArithmetic(t *testing.T) {
	r := vectortest.NewRand(t)
	for range trials {
		x, y, shift, precision := randomDecimal(r), randomDecimal(r), r.IntN(60), 38-r.IntN(2)*r.IntN(38)
		product := decimal.Product(x, y)
		product.Shift(-shift, decimal.HalfUp)
		requireRounded(t, &product, new(big.Rat).Mul(rational(x, 0), rational(y, -shift)), precision)

		sum, addend := decimal.Of(x), decimal.Of(y)
		sum.Shift(shift/2, decimal.HalfUp)
		sum.Add(&addend)
		requireRounded(t, &sum, new(big.Rat).Add(rational(x, shift/2), rational(y, 0)), precision)

		if y == (kernel.Int128{}) {
			continue
		}
		quotient, whole := decimal.ShiftedQuotient(x, y, shift-5, decimal.HalfUp), decimal.Of(x)
		requireRounded(t, &quotient, new(big.Rat).Quo(rational(x, shift-5), rational(y, 0)), precision)
		want, wantFits := quotient.Value(precision)
		if got, fits := decimal.Quotient(x, y, shift-5, precision); got != want || fits != wantFits {
			t.Fatalf("%v / %v: got %v, want %v", toBig(x), toBig(y), toBig(got), toBig(want))
		}
		if got, want := toBig(whole.Divide(y, decimal.Down)), new(big.Int).Rem(toBig(x), toBig(y)); got.Cmp(want) != 0 {
			t.Fatalf("%v %% %v: got %v, want %v", toBig(x), toBig(y), got, want)
		}
	}
}

func TestShiftAllAgreesWithRescale(t *testing.T) {
	r := vectortest.NewRand(t)
	for range trials {
		values, digits := []int64{int64(r.Uint64()) >> r.IntN(64) / 5 * 5}, r.IntN(41)-20
		if want, _ := decimal.Rescale(kernel.Widen(values[0]), digits, 38); decimal.CanShift(kernel.SignificantBits(values), digits) {
			if decimal.ShiftAll(values, values, digits); kernel.Widen(values[0]) != want {
				t.Fatalf("shift by %d: got %d, want %v", digits, values[0], toBig(want))
			}
		}
	}
}

func TestToFloat(t *testing.T) {
	r := vectortest.NewRand(t)
	for range trials {
		x, scale := randomDecimal(r), r.IntN(39)
		double, _ := rational(x, -scale).Float64()
		single, _ := rational(x, -scale).Float32()
		if decimal.ToFloat(x, scale, 64) != double || decimal.ToFloat(x, scale, 32) != float64(single) {
			t.Fatalf("%v at scale %d is not %v and %v", toBig(x), scale, double, single)
		}
	}
}

func TestFromFloatRoundsPrintedDigits(t *testing.T) {
	r := vectortest.NewRand(t)
	for range trials {
		x, scale := float64(r.IntN(2e6)-1e6)/[]float64{1, 7, 1000, 200}[r.IntN(4)], r.IntN(22)-2
		printed, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
		unscaled, decided := decimal.FromFloat(x, scale, decimal.HalfUp)
		if !decided && 0 <= scale && scale <= 8 {
			t.Fatalf("%v at scale %d is an ordinary case", x, scale)
		}
		if got := decimal.Of(unscaled); decided {
			requireRounded(t, &got, printed.Mul(printed, power(scale)), 38)
		}
	}
}
