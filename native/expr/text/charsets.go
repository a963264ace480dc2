package text

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	byteOrderMark = 0xFEFF
	reversedMark  = 0xFFFE
)

var encoders = map[string]expr.Kernel{
	"utf-8":      keepingValid((*expr.Call).Defer),
	"us-ascii":   keeping(kernel.AllASCII, (*expr.Call).Defer),
	"iso-8859-1": converting(1, encodeLatin),
	"utf-16be":   converting(2, bigEndian.encode),
	"utf-16le":   converting(2, littleEndian.encode),
	"utf-16": converting(2, func(room, text []byte) ([]byte, bool) {
		if len(text) > 0 {
			room = bigEndian.append(room, byteOrderMark)
		}
		return bigEndian.encode(room, text)
	}),
}

var decoders = map[string]expr.Kernel{
	"utf-8":      encoders["utf-8"],
	"us-ascii":   encoders["us-ascii"],
	"iso-8859-1": converting(2, decodeLatin),
	"utf-16be":   converting(2, bigEndian.decode),
	"utf-16le":   converting(2, littleEndian.decode),
	"utf-16": converting(2, func(room, text []byte) ([]byte, bool) {
		for _, order := range [...]byteOrder{bigEndian, littleEndian} {
			if len(text) >= 2 && order.first(text) == byteOrderMark {
				return order.decode(room, text[2:])
			}
		}
		return bigEndian.decode(room, text)
	}),
}

func bindCharset(kernels map[string]expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		name, _ := site.Args[1].Value.(string)
		if len(name) != utf8.RuneCountInString(name) {
			return nil
		}
		return kernels[strings.ToLower(name)]
	}
}

// keeping returns the kernel that gives its argument back, and refuses the rows that fail a test.
func keeping(passes func([]byte) bool, refuse func(*expr.Call, int)) expr.Kernel {
	return func(c *expr.Call) {
		texts, out := views(c, 0), expr.Results[vector.View](c)
		for row := range out {
			if out[row] = texts[row]; !passes(texts[row].Bytes()) {
				refuse(c, row)
			}
		}
	}
}

func keepingValid(refuse func(*expr.Call, int)) expr.Kernel { return keeping(kernel.AllUTF8, refuse) }

func isValid(text []byte) (valid, decided bool) { return kernel.AllUTF8(text), true }

// makeValid replaces each longest run of bytes that is only the start of a character, or else each byte.
func makeValid(c *expr.Call) {
	const growth = len(string(utf8.RuneError))
	texts, out := views(c, 0), expr.NewTexts(c)
	for row := range texts {
		text := texts[row].Bytes()
		if out.Views[row] = texts[row]; kernel.AllUTF8(text) {
			continue
		}
		if growth*len(text) > maxBytes {
			c.Defer(row)
			continue
		}
		room, ok := out.Room(growth * len(text))
		if !ok {
			return
		}
		for len(text) > 0 {
			r, width := utf8.DecodeRune(text)
			for width < len(text) && !utf8.FullRune(text[:width+1]) {
				width++
			}
			room, text = utf8.AppendRune(room, r), text[width:]
		}
		out.Keep(row, room)
	}
}

func encodeLatin(room, text []byte) ([]byte, bool) {
	if kernel.AllASCII(text) {
		return kernel.AppendShort(room, text), true
	}
	for _, r := range string(text) {
		if r > 0xFF {
			return nil, false
		}
		room = append(room, byte(r))
	}
	return room, true
}

func decodeLatin(room, text []byte) ([]byte, bool) {
	if kernel.AllASCII(text) {
		return kernel.AppendShort(room, text), true
	}
	for _, b := range text {
		room = utf8.AppendRune(room, rune(b))
	}
	return room, true
}

// A byteOrder is how far UTF-16's units are turned from little-endian ones.
type byteOrder int

const (
	littleEndian byteOrder = 0
	bigEndian    byteOrder = 8
)

func (o byteOrder) append(room []byte, unit rune) []byte {
	return binary.LittleEndian.AppendUint16(room, bits.RotateLeft16(uint16(unit), int(o)))
}

func (o byteOrder) first(text []byte) rune {
	return rune(bits.RotateLeft16(binary.LittleEndian.Uint16(text), int(o)))
}

func (o byteOrder) encode(room, text []byte) ([]byte, bool) {
	for _, r := range string(text) {
		if r > 0xFFFF {
			high, low := utf16.EncodeRune(r)
			room, r = o.append(room, high), low
		}
		room = o.append(room, r)
	}
	return room, kernel.AllUTF8(text)
}

func (o byteOrder) decode(room, text []byte) ([]byte, bool) {
	for ; len(text) >= 2; text = text[2:] {
		r := o.first(text)
		if utf16.IsSurrogate(r) && len(text) >= 4 {
			text = text[2:]
			if r = utf16.DecodeRune(r, o.first(text)); r == utf8.RuneError {
				return nil, false
			}
		}
		if r == reversedMark || utf16.IsSurrogate(r) { // Some JDKs refuse the first.
			return nil, false
		}
		room = utf8.AppendRune(room, r)
	}
	return room, len(text) == 0
}
