package number_test

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var numeral = regexp.MustCompile(`^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$`)

func addNumerals(f *testing.F) {
	for _, seed := range []string{
		"", ".", "-1.", "+.5e-1", "1e", "0.005", "-9223372036854775808", "018446744073709551617", "1.5f", "123456789012345678901234567.895e3",
	} {
		f.Add(seed)
	}
}

func FuzzParseInteger(f *testing.F) {
	addNumerals(f)
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseInt(text, 10, 64)
		if got, ok := number.ParseInteger([]byte(text), false); ok != (err == nil) || ok && got != want {
			t.Fatalf("got %d and %v, want %d and %v", got, ok, want, err)
		}
	})
}

func FuzzParseDouble(f *testing.F) {
	addNumerals(f)
	f.Fuzz(func(t *testing.T, text string) {
		double, status := number.ParseDouble([]byte(text))
		single, _ := number.ParseFloat([]byte(text))
		if !numeral.MatchString(text) || status == number.Undecided {
			return
		}
		wantDouble, _ := strconv.ParseFloat(text, 64)
		wantSingle, _ := strconv.ParseFloat(text, 32)
		if status != number.Valid || math.Float64bits(double) != math.Float64bits(wantDouble) || single != float32(wantSingle) {
			t.Fatalf("got %v and %v with status %d", double, single, status)
		}
	})
}

func FuzzParseDecimal(f *testing.F) {
	addNumerals(f)
	f.Fuzz(func(t *testing.T, text string) {
		const precision, scale = 33, 2
		unscaled, status := number.ParseDecimal([]byte(text), precision, scale)
		if status == number.Undecided {
			return
		}
		var got, want string
		if status == number.Valid {
			got = string(number.AppendPlainDecimal(nil, unscaled, scale))
		}
		if numeral.MatchString(text) {
			exact, _ := new(big.Rat).SetString(text)
			if want = exact.FloatString(scale); want == "-0.00" {
				want = "0.00"
			} else if len(strings.TrimPrefix(want, "-")) > precision+1 {
				want = ""
			}
		}
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestTextsReadBack(t *testing.T) {
	r := vectortest.NewRand(t)
	for range 20_000 {
		n := int64(r.Uint64()) >> r.IntN(64)
		if got := string(number.AppendInteger(nil, n)); got != strconv.FormatInt(n, 10) {
			t.Fatalf("%d prints as %s", n, got)
		}
		unscaled, scale := kernel.Int128{Lo: r.Uint64(), Hi: n >> 2}, r.IntN(39)
		if r.IntN(2) == 0 {
			unscaled = kernel.Widen(n)
		}
		text := number.AppendDecimal(nil, unscaled, scale)
		if back, status := number.ParseDecimal(text, 38, scale); status != number.Valid || back != unscaled {
			t.Fatalf("%v at scale %d prints as %s", unscaled, scale, text)
		}
		for _, x := range []float64{float64(n%1e12) / 100, r.Float64(), r.NormFloat64() * 1e12} {
			text, ok := number.AppendDouble(nil, x)
			if back, _ := number.ParseDouble(text); !ok || back != x {
				t.Fatalf("the ordinary number %v prints as %q", x, text)
			}
		}
	}
}
