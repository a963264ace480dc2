// Package number owns Java's text of numbers, both ways. It imports decimal and kernel.
//
// Nothing here allocates, given a buffer with room for MaxText more bytes. All of that room may be overwritten.
package number

import (
	"math"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// MaxText is the most room that appending one number takes.
const MaxText = 64

// AppendInteger appends what Long.toString gives.
func AppendInteger(dst []byte, value int64) []byte {
	if value < 0 {
		return decimal.AppendUnsigned(append(dst, '-'), uint64(-value))
	}
	return decimal.AppendUnsigned(dst, uint64(value))
}

// AppendPlainDecimal appends what BigDecimal.toPlainString gives, for a scale from 0 to 38.
func AppendPlainDecimal(dst []byte, unscaled kernel.Int128, scale int) []byte {
	if unscaled.Hi < 0 {
		dst = append(dst, '-')
	}
	return placePoint(decimal.AppendDigits(dst, unscaled), len(dst), scale)
}

// AppendDecimal appends what BigDecimal.toString gives, which has an exponent below a millionth.
func AppendDecimal(dst []byte, unscaled kernel.Int128, scale int) []byte {
	const plainPlaces = 6
	if unscaled.Hi < 0 {
		dst = append(dst, '-')
	}
	start := len(dst)
	dst = decimal.AppendDigits(dst, unscaled)
	following := len(dst) - start - 1
	if scale-following <= plainPlaces {
		return placePoint(dst, start, scale)
	}
	return AppendInteger(append(placePoint(dst, start, following), 'E'), int64(following-scale))
}

// placePoint puts a point before the last places of the digits text[start:], and zeros before too few digits.
func placePoint(text []byte, start, places int) []byte {
	if places == 0 {
		return text
	}
	count := len(text) - start
	if count <= places {
		const zeros = "0.00000000000000000000000000000000000000"
		prefix := zeros[:2+places-count]
		text = append(text, prefix...)
		copy(text[start+len(prefix):], text[start:start+count])
		copy(text[start:], prefix)
		return text
	}
	text = append(text, 0)
	fraction := text[len(text)-1-places:]
	for i := places; i > 0; i-- {
		fraction[i] = fraction[i-1]
	}
	fraction[0] = '.'
	return text
}

// AppendDouble appends what Double.toString gives. It appends nothing and returns false where Java's versions
// may differ, as decimal.Printed says.
func AppendDouble(dst []byte, value float64) (text []byte, ok bool) {
	return appendFloating(dst, value, 64)
}

// AppendFloat is AppendDouble for Float.toString.
func AppendFloat(dst []byte, value float32) (text []byte, ok bool) {
	return appendFloating(dst, float64(value), 32)
}

func appendFloating(dst []byte, value float64, size int) ([]byte, bool) {
	switch {
	case math.IsNaN(value):
		return append(dst, "NaN"...), true
	case math.IsInf(value, 1):
		return append(dst, "Infinity"...), true
	case math.IsInf(value, -1):
		return append(dst, "-Infinity"...), true
	}
	digits, exponent, ok := decimal.Printed(value, size)
	if !ok {
		return dst, false
	}
	if math.Signbit(value) {
		dst = append(dst, '-')
	}
	start := len(dst)
	dst = decimal.AppendUnsigned(dst, digits)
	following := len(dst) - start - 1
	switch magnitude := exponent + following; {
	case magnitude < -3 || magnitude >= 7:
		if dst = placePoint(dst, start, following); following == 0 {
			dst = append(dst, ".0"...)
		}
		return AppendInteger(append(dst, 'E'), int64(magnitude)), true
	case exponent < 0:
		return placePoint(dst, start, -exponent), true
	default:
		const ending = "000000.0"
		return append(dst, ending[len(ending)-2-exponent:]...), true
	}
}
