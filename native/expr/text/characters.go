package text

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// widths gives a character's bytes by its first. A byte that cannot start one counts as a character.
var widths = func() (table [256]uint8) {
	for first := range table {
		switch table[first] = 1; {
		case 0xC2 <= first && first <= 0xDF:
			table[first] = 2
		case 0xE0 <= first && first <= 0xEF:
			table[first] = 3
		case 0xF0 <= first && first <= 0xF4:
			table[first] = 4
		}
	}
	return table
}()

// leadingASCII returns how many of eight bytes come before the first that is not ASCII.
func leadingASCII(eight uint64) int { return bits.TrailingZeros64(eight&kernel.TopBits) / 8 }

// advance returns the offset so many characters after at, or the text's end and how many were missing.
// The offset is past the end if the last character is cut short.
func advance(text []byte, at, count int) (end, missing int) {
	for count > 0 && at < len(text) {
		if first := text[at]; first >= utf8.RuneSelf {
			at, count = at+int(widths[first]), count-1
		} else if eight := kernel.EightBytes(text, at); eight&kernel.TopBits == 0 && count >= 8 && at+8 <= len(text) {
			at, count = at+8, count-8
		} else {
			n := min(leadingASCII(eight), count, len(text)-at)
			at, count = at+n, count-n
		}
	}
	return at, count
}

func countCharacters(text []byte) int {
	if kernel.AllASCII(text) {
		return len(text)
	}
	_, missing := advance(text, 0, len(text))
	return len(text) - missing
}

// endsWhole reports whether the last character is sure to lie within the text. If not, Spark reads past the end.
func endsWhole(text []byte) bool {
	n := len(text)
	return (n < 1 || widths[text[n-1]] <= 1) && (n < 2 || widths[text[n-2]] <= 2) && (n < 3 || widths[text[n-3]] <= 3)
}

// A unit is what positions count: the characters of a string, or the bytes of a binary.
type unit bool

const inBytes unit = true

// inUnits binds a kernel that serves both strings and binaries.
func inUnits(compute func(*expr.Call, unit)) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		u := unit(site.Type.Kind == vector.Binary)
		return func(c *expr.Call) { compute(c, u) }
	}
}

func (u unit) count(text []byte) int {
	if u == inBytes {
		return len(text)
	}
	return countCharacters(text)
}

// slice is SQL's substring. It returns false where Spark's result is no part of the text.
func (u unit) slice(text []byte, position, length int32) ([]byte, bool) {
	first := max(int(position)-1, 0)
	if position < 0 {
		count := u.count(text)
		if first = count + int(position); count == len(text) && first >= 0 && length >= 0 && endsWhole(text) {
			return text[first:min(first+int(length), len(text))], true
		}
	}
	count := int(length) + min(first, 0)
	if u == inBytes {
		if len(text)-first > math.MaxInt32 || first+int(length) < math.MinInt32 { // Spark's sums overflow.
			return nil, false
		}
		start := min(max(first, 0), len(text))
		return text[start:min(start+max(count, 0), len(text))], true
	}
	start, _ := advance(text, 0, first)
	end := len(text)
	if count < end-start || !endsWhole(text) {
		end, _ = advance(text, start, count)
	}
	if end > len(text) {
		return nil, false
	}
	return text[start:end], true
}

func bindSize(unitsPerByte int32) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		texts, out := views(c, 0), expr.Results[int32](c)
		for row := range out {
			out[row] = int32(texts[row].Len()) * unitsPerByte
		}
	})
}

func firstCharacter(text []byte) (int32, bool) {
	r, width := utf8.DecodeRune(text)
	if width == 0 {
		return 0, true
	}
	return r, r != utf8.RuneError || width > 1
}

func character(code int64) (vector.View, bool) {
	switch b := uint64(code) & 0xFF; {
	case code < 0:
		return vector.View{}, true
	case b < utf8.RuneSelf:
		return vector.View{Head: 1 | b<<32}, true
	default:
		return vector.View{Head: 2 | (0xC0|b>>6)<<32 | (0x80|b&63)<<40}, true
	}
}
