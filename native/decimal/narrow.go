package decimal

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// NarrowBits is the most significant bits, as kernel.SignificantBits counts them, that a value may have
// while it is computed in an int64. It leaves room to negate and to round.
const NarrowBits = 62

// narrowDigits is the exponent of the largest power of ten in an int64.
const narrowDigits = 18

// BitsOfPower returns the least n for which 10^digits <= 2^n.
func BitsOfPower(digits int) int {
	below := powersOfTen[digits].Sub(kernel.Widen(1))
	if below.Hi != 0 {
		return 64 + bits.Len64(uint64(below.Hi))
	}
	return bits.Len64(below.Lo)
}

// CanShift reports whether ShiftAll takes values of so many significant bits.
func CanShift(significantBits, digits int) bool {
	return -narrowDigits <= digits && digits <= narrowDigits &&
		significantBits+BitsOfPower(max(digits, 0)) <= NarrowBits
}

// ShiftAll sets dst[i] = src[i] * 10^digits, rounded half up. dst may be src.
func ShiftAll(dst, src []int64, digits int) {
	dst = dst[:len(src)]
	power := int64(powersOfTen[max(digits, -digits)].Lo)
	if digits >= 0 {
		for i, value := range src {
			dst[i] = value * power
		}
		return
	}
	for i, value := range src {
		sign := value >> 63
		dst[i] = (value + (power/2 ^ sign - sign)) / power
	}
}
