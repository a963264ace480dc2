package decimal

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// faithfulDigits is how many digits always survive the way to a float64 and back.
const faithfulDigits = 15

// AppendDigits appends the digits of x's magnitude.
func AppendDigits(dst []byte, x kernel.Int128) []byte {
	x = Abs(x)
	if x.Hi == 0 {
		return strconv.AppendUint(dst, x.Lo, 10)
	}
	high, low := bits.Div64(uint64(x.Hi), x.Lo, powersOfTen[digitsPerWord].Lo)
	dst = append(strconv.AppendUint(dst, high, 10), make([]byte, digitsPerWord)...)
	for i := range digitsPerWord {
		dst[len(dst)-1-i], low = '0'+byte(low%10), low/10
	}
	return dst
}

// ToFloat returns the number of so many bits, 32 or 64, that is nearest to x / 10^scale.
func ToFloat(x kernel.Int128, scale, size int) float64 {
	// A division rounds correctly where both operands are exact.
	if value := int64(x.Lo); x.IsInt64() && scale >= 0 {
		if size == 64 && scale <= 22 && -1<<53 < value && value < 1<<53 {
			return float64(value) / math.Pow10(scale)
		}
		if size == 32 && scale <= 10 && -1<<24 < value && value < 1<<24 {
			return float64(float32(value) / float32(math.Pow10(scale)))
		}
	}
	var buffer [64]byte
	text := strconv.AppendInt(append(AppendDigits(buffer[:0], x), 'e'), int64(-scale), 10)
	magnitude, _ := strconv.ParseFloat(string(text), size) // out of range is an infinity, as in Java
	if x.Hi < 0 {
		return -magnitude
	}
	return magnitude
}

// FromFloat rounds half up, to scale places, the digits that Java prints for x. Java versions print
// different digits beyond the fifteenth, so it returns false where those matter, or where x is not finite.
func FromFloat(x float64, scale int) (kernel.Int128, bool) {
	magnitude := math.Abs(x)
	if 0 <= scale && scale <= faithfulDigits {
		power := math.Pow10(scale)
		if below := math.Floor(magnitude * power); below < math.Pow10(faithfulDigits-1) {
			// The number nearest to a tie prints as that tie.
			rounded := below + float64(kernel.Bit(magnitude >= (below+0.5)/power))
			return kernel.Widen(int64(math.Copysign(rounded, x))), true
		}
	}
	if x != 0 && !(1e-6 < magnitude && magnitude < 1e15) {
		return kernel.Int128{}, false
	}
	var buffer [32]byte
	mantissa, exponentText, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], magnitude, 'e', -1, 64), []byte("e"))
	exponent, _ := strconv.Atoi(string(exponentText))
	var digits int64
	count := 0
	for _, c := range mantissa {
		if c != '.' {
			digits, count = 10*digits+int64(c-'0'), count+1
		}
	}
	if x < 0 {
		digits = -digits
	}
	shift := scale + exponent + 1 - count
	unscaled, fits := Rescale(kernel.Widen(digits), shift, MaxPrecision)
	return unscaled, fits && count <= faithfulDigits
}
