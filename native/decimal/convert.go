package decimal

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// FaithfulDigits is how many digits always survive the way to a float64 and back.
const FaithfulDigits = 15

// exactPowers are the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// ExactQuotient returns the number of so many bits, 32 or 64, that is nearest to magnitude / 10^scale, if both
// operands are exact in that size, so that one division rounds correctly.
func ExactQuotient(magnitude uint64, scale, size int) (float64, bool) {
	if size == 64 && uint(scale) < uint(len(exactPowers)) && magnitude < 1<<53 {
		return float64(int64(magnitude)) / exactPowers[scale], true
	}
	if size == 32 && uint(scale) <= 10 && magnitude < 1<<24 {
		return float64(float32(int64(magnitude)) / float32(exactPowers[scale])), true
	}
	return 0, false
}

// ToFloat returns the number of so many bits, 32 or 64, that is nearest to x / 10^scale.
func ToFloat(x kernel.Int128, scale, size int) float64 {
	magnitude := Abs(x)
	nearest, isExact := ExactQuotient(magnitude.Lo, scale, size)
	if !isExact || magnitude.Hi != 0 {
		nearest = nearestFloat(magnitude, scale, size)
	}
	if x.Hi < 0 {
		return -nearest
	}
	return nearest
}

func nearestFloat(magnitude kernel.Int128, scale, size int) float64 {
	if magnitude.Hi == 0 && magnitude.Lo != 0 && uint(scale) <= digitsPerWord {
		// The quotient has 63 or 64 bits, and its last one says whether anything remains.
		dividendZeros, divisorZeros := bits.LeadingZeros64(magnitude.Lo), bits.LeadingZeros64(powersOfTen[scale].Lo)
		dividend := magnitude.Lo << dividendZeros
		quotient, rest := bits.Div64(dividend>>1, dividend<<63, powersOfTen[scale].Lo<<divisorZeros)
		sticky := int64(quotient>>1 | quotient&1 | uint64(kernel.Bit(rest != 0)))
		unit := math.Float64frombits(uint64(1023-62+divisorZeros-dividendZeros) << 52)
		if size == 32 {
			return float64(float32(sticky)) * unit
		}
		return float64(sticky) * unit
	}
	var buffer [64]byte
	text := strconv.AppendInt(append(AppendDigits(buffer[:0], magnitude), 'e'), int64(-scale), 10)
	nearest, _ := strconv.ParseFloat(string(text), size) // out of range is an infinity, as in Java
	return nearest
}

// FromFloat rounds to scale places, with HalfUp or HalfEven, the digits that Java prints for x. It returns false
// where Printed does, or where the result has more than 38 digits.
func FromFloat(x float64, scale int, rounding Rounding) (kernel.Int128, bool) {
	if magnitude := math.Abs(x); uint(scale) < uint(len(exactPowers)) && magnitude*exactPowers[scale] < exactPowers[FaithfulDigits-1] {
		// The number nearest to a tie prints as that tie.
		below := int64(magnitude * exactPowers[scale])
		tie, sign := (float64(below)+0.5)/exactPowers[scale], int64(math.Float64bits(x))>>63
		below += int64(rounding.carry(0, int(below&1), 1, kernel.Bit(magnitude >= tie), kernel.Bit(magnitude > tie)))
		return kernel.Widen(below ^ sign - sign), true
	}
	digits, exponent, ok := Printed(x, 64)
	if !ok {
		return kernel.Int128{}, false
	}
	signed := kernel.Int128{Lo: digits}
	if x < 0 {
		signed = signed.Neg()
	}
	return Round(signed, scale+exponent, MaxPrecision, rounding)
}

// Printed returns the digits that Java prints for the magnitude of a number of so many bits, 32 or 64, as
// digits * 10^exponent with no trailing zeros. It returns false if x is not finite or if Java's versions may differ.
//
// From version 19 on, Java prints the nearest of the shortest decimals that read back as x. Earlier versions also
// stop at the first digit that identifies x, but for the cases that printsShortest rules out.
func Printed(x float64, size int) (digits uint64, exponent int, ok bool) {
	x = math.Abs(x)
	if x == 0 {
		return 0, 0, true
	}
	// Most data has few places, and a decimal of few digits that reads back is the shortest.
	const places, unit = 4, 1e4
	if scaled := int64(float64(x*unit) + 0.5); size == 64 && x < 1e11 && float64(scaled)/unit == x {
		for digits, exponent = uint64(scaled), -places; digits%10 == 0; digits /= 10 {
			exponent++
		}
		return digits, exponent, true
	}
	if !(x <= math.MaxFloat64) {
		return 0, 0, false
	}
	digits, exponent = shortest(x, size)
	return digits, exponent, printsShortest(x, size, digits, exponent)
}

func shortest(x float64, size int) (digits uint64, exponent int) {
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], x, 'e', -1, size)
	digits, end := uint64(text[0]-'0'), 1
	if text[1] == '.' {
		for end = 2; text[end] != 'e'; end++ {
			digits = 10*digits + uint64(text[end]-'0')
		}
	}
	for _, c := range text[end+2:] {
		exponent = 10*exponent + int(c-'0')
	}
	if text[end+1] == '-' {
		exponent = -exponent
	}
	return digits, exponent - max(end-2, 0)
}

// printsShortest reports whether Java 17 is sure to print the shortest digits of a positive number.
func printsShortest(x float64, size int, digits uint64, exponent int) bool {
	significantBits, faithfulDigits, leastExponent, exactHalvings := 53, FaithfulDigits, -1022, 21
	if size == 32 {
		significantBits, faithfulDigits, leastExponent, exactHalvings = 24, 6, -126, 10
	}
	binaryExponent := int(math.Float64bits(x)>>52) - 1023
	switch isPowerOfTwo := math.Float64bits(x)<<12 == 0; {
	case binaryExponent < leastExponent:
		return false
	case significantBits <= binaryExponent && binaryExponent < 63:
		// It prints such a whole number in full, rounded to the greatest power of ten within a quarter of its spacing.
		unit := uint64(1)
		for 10*unit<<2 <= 1<<(binaryExponent-significantBits+1) {
			unit *= 10
		}
		return exponent >= 0 && (uint64(x)+unit/2)/unit*unit == digits*powersOfTen[exponent].Lo
	case isPowerOfTwo:
		// It takes the gap above to be as small as that below, which is harmless only if the digits are exact.
		return -exactHalvings <= binaryExponent && binaryExponent < significantBits
	case 63 <= binaryExponent && binaryExponent < 137:
		// Here a short decimal can lie halfway between two numbers, and a long one overflows its arithmetic.
		return digits < powersOfTen[faithfulDigits].Lo && oddBits(digits, exponent) != significantBits+1
	default:
		return true
	}
}

// oddBits returns the bit length of digits * 10^exponent without its factors of two, or 64 if that is more.
func oddBits(digits uint64, exponent int) int {
	odd := digits >> bits.TrailingZeros64(digits)
	for range exponent {
		if odd > math.MaxUint64/5 {
			return 64
		}
		odd *= 5
	}
	return bits.Len64(odd)
}
