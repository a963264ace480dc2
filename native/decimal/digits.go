package decimal

import (
	"encoding/binary"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
)

const (
	eightDigits = 100_000_000
	asciiZeros  = 0x3030303030303030
)

// spread returns the eight digits of n, a byte each, the first one lowest. It halves all parts at once, three times.
func spread(n uint64) uint64 {
	parts := n/10_000 | n%10_000<<32
	high := parts * 10486 >> 20 & 0x0000007F0000007F
	parts = high | (parts-100*high)<<16
	high = parts * 103 >> 10 & 0x000F000F000F000F
	return high | (parts-10*high)<<8
}

// EightDigits returns the ASCII digits of n, which is below 10^8, with leading zeros and the first one lowest.
func EightDigits(n uint64) uint64 { return spread(n) | asciiZeros }

// AppendUnsigned appends the digits of n. It may overwrite seven bytes of dst's capacity after them.
func AppendUnsigned(dst []byte, n uint64) []byte {
	if n >= eightDigits {
		return binary.LittleEndian.AppendUint64(AppendUnsigned(dst, n/eightDigits), EightDigits(n%eightDigits))
	}
	digits := spread(n)
	zeros := bits.TrailingZeros64(digits|1<<56) >> 3
	return binary.LittleEndian.AppendUint64(dst, (digits|asciiZeros)>>(8*zeros&63))[:len(dst)+8-zeros]
}

// AppendDigits is AppendUnsigned for x's magnitude.
func AppendDigits(dst []byte, x kernel.Int128) []byte {
	const sixteenDigits = eightDigits * eightDigits
	if x = Abs(x); x.Hi == 0 {
		return AppendUnsigned(dst, x.Lo)
	}
	high, low := bits.Div64(uint64(x.Hi)%sixteenDigits, x.Lo, sixteenDigits)
	dst = AppendDigits(dst, kernel.Int128{Lo: high, Hi: int64(uint64(x.Hi) / sixteenDigits)})
	dst = binary.LittleEndian.AppendUint64(dst, EightDigits(low/eightDigits))
	return binary.LittleEndian.AppendUint64(dst, EightDigits(low%eightDigits))
}

// PushDigit returns 10*x + digit, for an x of at most 37 digits that is not negative.
func PushDigit(x kernel.Int128, digit uint64) kernel.Int128 {
	carry, low := bits.Mul64(x.Lo, 10)
	return kernel.Int128{Lo: low, Hi: 10*x.Hi + int64(carry)}.Add(kernel.Int128{Lo: digit})
}
