package number

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// A Status says what became of a text. The value is zero unless it is Valid.
type Status uint8

// The statuses.
const (
	Valid Status = iota
	// Invalid is a text that Java refuses, or a number that the type cannot hold.
	Invalid
	// Undecided is a rare spelling that only Java can judge.
	Undecided
)

const (
	// wordDigits is how many digits always fit a uint64.
	wordDigits = 19
	// hugeExponent stands for itself and all greater ones.
	hugeExponent = 100_000
	// longestFloating bounds the texts whose conversion is left to strconv.
	longestFloating = 1000
)

// Trim removes what String.trim does: spaces and the characters below them.
func Trim(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func cutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// accumulate takes the digits from text[at:] into value, which wraps around, and returns where they end.
func accumulate(value uint64, text []byte, at int) (uint64, int) {
	for ; uint(at) < uint(len(text)) && text[at]-'0' <= 9; at++ {
		value = 10*value + uint64(text[at]-'0')
	}
	return value, at
}

// ParseInteger reads a sign and ASCII digits, with nothing around them. With truncate, a point and any digits may
// follow, and those before it may be missing, as in Spark's legacy cast.
func ParseInteger(text []byte, truncate bool) (value int64, ok bool) {
	text, negative := cutSign(text)
	magnitude, end := accumulate(0, text, 0)
	if end < len(text) {
		if _, last := accumulate(0, text, end+1); !truncate || text[end] != '.' || last < len(text) {
			return 0, false
		}
	}
	if len(text) == 0 || end > wordDigits && len(bytes.TrimLeft(text[:end], "0")) > wordDigits {
		return 0, false
	}
	switch {
	case magnitude > math.MaxInt64+uint64(kernel.Bit(negative)):
		return 0, false
	case negative:
		return -int64(magnitude), true
	default:
		return int64(magnitude), true
	}
}

// A numeral is the start of a text with no sign: digits, perhaps a point among them, and perhaps an exponent.
type numeral struct {
	// digits is right only if count is at most wordDigits.
	digits        uint64
	count, places int
	exponent      int
	// end is the first byte that does not belong.
	end        int
	isComplete bool
}

func (n *numeral) scan(text []byte) {
	n.digits, n.end = accumulate(0, text, 0)
	if n.count = n.end; n.end < len(text) && text[n.end] == '.' {
		n.digits, n.end = accumulate(n.digits, text, n.end+1)
		n.count, n.places = n.end-1, n.end-1-n.count
	}
	if n.isComplete = n.count > 0; !n.isComplete || n.end == len(text) || text[n.end]|0x20 != 'e' {
		return
	}
	rest, negative := cutSign(text[n.end+1:])
	first := len(text) - len(rest)
	for n.end = first; n.end < len(text) && text[n.end]-'0' <= 9; n.end++ {
		n.exponent = min(10*n.exponent+int(text[n.end]-'0'), hugeExponent)
	}
	if n.isComplete = n.end > first; negative {
		n.exponent = -n.exponent
	}
}

// ParseDouble is Double.parseDouble. It leaves hexadecimal numbers, and those of over 1,000 bytes, undecided.
func ParseDouble(text []byte) (float64, Status) { return parseFloating(text, 64) }

// ParseFloat is ParseDouble for Float.parseFloat.
func ParseFloat(text []byte) (float32, Status) {
	value, status := parseFloating(text, 32)
	return float32(value), status
}

// NaN returns Java's own, whose bits differ from those of math.NaN.
func NaN() float64 { return math.Float64frombits(0x7FF8000000000000) }

func parseFloating(text []byte, size int) (float64, Status) {
	text, negative := cutSign(Trim(text))
	var n numeral
	n.scan(text)
	var magnitude float64
	switch hasSuffix := n.end == len(text)-1 && (text[n.end]|0x20 == 'd' || text[n.end]|0x20 == 'f'); {
	case n.isComplete && (n.end == len(text) || hasSuffix):
		if n.end > longestFloating {
			return 0, Undecided
		}
		var isExact bool
		if magnitude, isExact = decimal.ExactQuotient(n.digits, n.places-n.exponent, size); !isExact || n.count > wordDigits {
			magnitude, _ = strconv.ParseFloat(string(text[:n.end]), size) // out of range is an infinity, as in Java
		}
	case string(text) == "NaN":
		return NaN(), Valid
	case string(text) == "Infinity":
		magnitude = math.Inf(1)
	case len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' && bytes.ContainsAny(text, "pP"):
		return 0, Undecided
	default:
		return 0, Invalid
	}
	if negative {
		return -magnitude, Valid
	}
	return magnitude, Valid
}

// ParseDecimal is new BigDecimal(text), rounded half up to a decimal type. It trims nothing. It leaves undecided
// digits that are not ASCII, exponents of six digits, and a zero with a positive exponent.
func ParseDecimal(text []byte, precision, scale int) (kernel.Int128, Status) {
	text, negative := cutSign(text)
	var n numeral
	n.scan(text)
	if !n.isComplete || n.end < len(text) {
		if r, _ := utf8.DecodeRune(text[n.end:]); r >= utf8.RuneSelf && unicode.IsDigit(r) {
			return kernel.Int128{}, Undecided
		}
		return kernel.Int128{}, Invalid
	}
	if max(n.exponent, -n.exponent) == hugeExponent {
		return kernel.Int128{}, Undecided
	}
	var unscaled kernel.Int128
	var fits bool
	if shift := scale + n.exponent - n.places; n.count <= wordDigits && max(shift, -shift) <= decimal.MaxPrecision {
		unscaled, fits = decimal.Rescale(kernel.Int128{Lo: n.digits}, shift, precision)
	} else {
		unscaled, fits = roundDigits(text, n.count, n.count+shift, precision)
	}
	switch {
	case !fits:
		return unscaled, Invalid
	case n.exponent > 0 && unscaled == kernel.Int128{}:
		return unscaled, Undecided
	case negative:
		return unscaled.Neg(), Valid
	default:
		return unscaled, Valid
	}
}

// roundDigits returns the first kept of a numeral's count digits, which zeros follow, rounded half up.
func roundDigits(text []byte, count, kept, precision int) (kernel.Int128, bool) {
	var value kernel.Int128
	for i := 0; i <= kept; i++ {
		var digit uint64
		if i < count {
			if text[0] == '.' {
				text = text[1:]
			}
			digit, text = uint64(text[0]-'0'), text[1:]
		} else if value == (kernel.Int128{}) {
			break
		}
		switch {
		case i == kept:
			value = value.Add(kernel.Int128{Lo: digit / 5})
		case value.Less(decimal.PowerOfTen(precision - 1)):
			value = decimal.PushDigit(value, digit)
		default:
			return kernel.Int128{}, false
		}
	}
	if !decimal.Fits(value, precision) {
		return kernel.Int128{}, false
	}
	return value, true
}
