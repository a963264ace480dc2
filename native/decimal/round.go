package decimal

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// Rounding says what becomes of digits that are dropped.
type Rounding uint8

// The roundings, named as in java.math. Exact knows only the first two.
const (
	Down Rounding = iota
	HalfUp
	HalfEven
	Ceiling
	Floor
)

// carry returns 1 if a magnitude that was cut off must grow by one. Its arguments are each 0 or 1.
func (r Rounding) carry(negative, odd, inexact, atLeastHalf, overHalf int) int {
	switch r {
	case HalfUp:
		return atLeastHalf
	case HalfEven:
		return overHalf | atLeastHalf&odd
	case Ceiling:
		return inexact &^ negative
	case Floor:
		return inexact & negative
	default:
		return 0
	}
}

// divide returns magnitude / power, rounded as for a number of that sign.
func (r Rounding) divide(magnitude, power uint64, negative int) uint64 {
	whole, rest := magnitude/power, magnitude%power
	return whole + uint64(r.carry(negative, int(whole&1), kernel.Bit(rest != 0), kernel.Bit(rest >= power-rest), kernel.Bit(rest > power-rest)))
}

// RoundAll sets dst[i] = src[i] / 10^digits, for up to 18 digits. dst may be src.
func RoundAll(dst, src []int64, digits int, rounding Rounding) {
	dst, power := dst[:len(src)], powersOfTen[digits].Lo
	for i, value := range src {
		sign := value >> 63
		dst[i] = int64(rounding.divide(uint64(value^sign-sign), power, int(-sign))) ^ sign - sign
	}
}

// Rescale is Round with HalfUp.
func Rescale(x kernel.Int128, digits, precision int) (kernel.Int128, bool) {
	return Round(x, digits, precision, HalfUp)
}

// Round returns x * 10^digits, or zero and false if that has more than precision digits.
func Round(x kernel.Int128, digits, precision int, rounding Rounding) (kernel.Int128, bool) {
	magnitude, negative := Abs(x), kernel.Bit(x.Hi < 0)
	switch isWord := magnitude.Hi == 0 && -digitsPerWord <= digits && digits <= digitsPerWord; {
	case isWord && digits >= 0:
		high, low := bits.Mul64(magnitude.Lo, powersOfTen[digits].Lo)
		magnitude = kernel.Int128{Lo: low, Hi: int64(high)}
	case isWord:
		magnitude.Lo = rounding.divide(magnitude.Lo, powersOfTen[-digits].Lo, negative)
	case digits >= 0:
		exact := Of(x)
		exact.Shift(digits, Down)
		return exact.Value(precision)
	case digits < -MaxPrecision:
		magnitude = kernel.Widen(int64(rounding.carry(negative, 0, kernel.Bit(x != kernel.Int128{}), 0, 0)))
	default:
		exact, power := Of(x), powersOfTen[-digits]
		rest := Abs(exact.Divide(power, Down))
		lack := power.Sub(rest)
		carry := rounding.carry(negative, int(exact.words[0]&1),
			kernel.Bit(rest != kernel.Int128{}), kernel.Bit(!rest.Less(lack)), kernel.Bit(lack.Less(rest)))
		magnitude = kernel.Int128{Lo: exact.words[0], Hi: int64(exact.words[1])}.Add(kernel.Widen(int64(carry)))
	}
	switch {
	case magnitude.Hi < 0 || !magnitude.Less(powersOfTen[precision]):
		return kernel.Int128{}, false
	case negative != 0:
		return magnitude.Neg(), true
	default:
		return magnitude, true
	}
}
