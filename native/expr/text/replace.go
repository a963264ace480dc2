package text

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/codepoint"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

func replace(c *expr.Call) {
	// Up to this size, room for the most occurrences that could be costs less than counting them.
	const smallBound = 4 << 10
	texts, words, substitutes, nulls, out := views(c, 0), views(c, 1), views(c, 2), nullRows(c), expr.NewTexts(c)
	var search kernel.Searcher
	for row := range texts {
		text, word, substitute := texts[row].Bytes(), words[row].Bytes(), substitutes[row].Bytes()
		search.Reset(text, word)
		at, from := search.Next(0), 0
		if at < 0 || len(word) == 0 || nulls[row] {
			out.Views[row] = texts[row]
			continue
		}
		growth := max(len(substitute)-len(word), 0)
		bound := len(text) + len(text)*growth
		if growth > 0 && bound > smallBound {
			bound = len(text) + bytes.Count(text, word)*growth
		}
		if bound > maxBytes {
			c.Defer(row)
			continue
		}
		room, ok := out.Room(bound)
		if !ok {
			return
		}
		for ; at >= 0; at = search.Next(from) {
			room, from = kernel.AppendShort(kernel.AppendShort(room, text[from:at]), substitute), at+len(word)
		}
		out.Keep(row, kernel.AppendShort(room, text[from:]))
	}
}

// The results of a character mapping that are not characters.
const (
	dropped rune = -1 - iota
	unmasked
)

// mapping returns the kernel that maps each character. If others is nil, the characters beyond ASCII stay.
func mapping(ascii *[utf8.RuneSelf]rune, others func(room []byte, r rune) ([]byte, bool)) expr.Kernel {
	byteMap, staysASCII := kernel.NewByteMap(), slices.Max(ascii[:]) < utf8.RuneSelf
	for b, to := range ascii {
		if byteMap.Set(byte(b), byte(to)); to == dropped {
			byteMap.Drop(byte(b))
		}
	}
	if staysASCII && others == nil {
		return converting(1, func(room, text []byte) ([]byte, bool) { return byteMap.Append(room, text), kernel.AllUTF8(text) })
	}
	return converting(utf8.UTFMax, func(room, text []byte) ([]byte, bool) {
		if staysASCII && kernel.AllASCII(text) {
			return byteMap.Append(room, text), true
		}
		ok := utf8.Valid(text)
		for at := 0; ok && at < len(text); {
			r, width := utf8.DecodeRune(text[at:])
			switch at += width; {
			case r < utf8.RuneSelf:
				room = appendMapped(room, ascii[r])
			case others == nil:
				room = utf8.AppendRune(room, r)
			default:
				room, ok = others(room, r)
			}
		}
		return room, ok
	})
}

func appendMapped(room []byte, r rune) []byte {
	if r == dropped {
		return room
	}
	return utf8.AppendRune(room, r)
}

func bindTranslate(site *expr.Site) expr.Kernel {
	matching, hasMatching := site.Args[1].Value.(string)
	replacing, hasReplacing := site.Args[2].Value.(string)
	if !hasMatching || !hasReplacing || !utf8.ValidString(matching) || !utf8.ValidString(replacing) {
		return nil
	}
	targets, substitutes := map[rune]rune{}, []rune(replacing)
	for i, r := range slices.Backward([]rune(matching)) {
		// Spark marks a deletion with NUL, so it cannot translate to that.
		if targets[r] = dropped; i < len(substitutes) && substitutes[i] != 0 {
			targets[r] = substitutes[i]
		}
	}
	translate := func(r rune) rune {
		if to, isMatched := targets[r]; isMatched {
			return to
		}
		return r
	}
	var ascii [utf8.RuneSelf]rune
	for r := range ascii {
		ascii[r] = translate(rune(r))
	}
	if len(matching) == utf8.RuneCountInString(matching) {
		return mapping(&ascii, nil)
	}
	return mapping(&ascii, func(room []byte, r rune) ([]byte, bool) { return appendMapped(room, translate(r)), true })
}

func bindMask(site *expr.Site) expr.Kernel {
	// The masks are for capitals, small letters, digits and the rest. One that is null leaves its characters.
	var masks [4]rune
	for i := range masks {
		masks[i] = unmasked
		if mask, isGiven := site.Args[i+1].Value.(string); isGiven {
			if masks[i], _ = utf8.DecodeRuneInString(mask); masks[i] == utf8.RuneError || masks[i] > 0xFFFF {
				return nil
			}
		}
	}
	masked := func(r rune) rune {
		if mask := masks[maskKinds()[r]]; mask != unmasked {
			return mask
		}
		return r
	}
	var ascii [utf8.RuneSelf]rune
	for r := range ascii {
		ascii[r] = masked(rune(r))
	}
	settled, other := codepoint.Settled(), masks[len(masks)-1]
	compute := mapping(&ascii, func(room []byte, r rune) ([]byte, bool) {
		switch {
		case r <= 0xFFFF:
			return utf8.AppendRune(room, masked(r)), settled.Has(r)
		case other == unmasked:
			return utf8.AppendRune(room, r), true
		default: // Spark masks each half of a pair of surrogates.
			return utf8.AppendRune(utf8.AppendRune(room, other), other), true
		}
	})
	return func(c *expr.Call) {
		compute(c)
		copyNulls(c)
	}
}

// maskKinds gives each character of the first plane the number of its mask.
var maskKinds = sync.OnceValue(func() *[1 << 16]uint8 {
	kinds := new([1 << 16]uint8)
	kernel.Fill(kinds[:], 3)
	for kind, table := range []*unicode.RangeTable{unicode.Lu, unicode.Ll, unicode.Nd} {
		for _, span := range table.R16 {
			for r := int(span.Lo); r <= int(span.Hi); r += int(span.Stride) {
				kinds[r] = uint8(kind)
			}
		}
	}
	return kinds
})

func appendReversed(room, text []byte) ([]byte, bool) {
	room = room[:len(text)]
	for at := 0; at < len(text); {
		end := len(text) - at
		if eight := kernel.EightBytes(text, at); end >= 8 && eight&kernel.TopBits == 0 {
			binary.LittleEndian.PutUint64(room[end-8:], bits.ReverseBytes64(eight))
			at += 8
			continue
		}
		width := int(widths[text[at]])
		if width > end {
			return nil, false
		}
		for i := range width {
			room[end-width+i] = text[at+i]
		}
		at += width
	}
	return room, true
}

func appendQuoted(room, text []byte) ([]byte, bool) {
	decided := kernel.AllUTF8(text)
	room = append(room, '\'')
	for at := bytes.IndexByte(text, '\''); at >= 0; at = bytes.IndexByte(text, '\'') {
		room, text = append(kernel.AppendShort(room, text[:at]), '\\', '\''), text[at+1:]
	}
	return append(kernel.AppendShort(room, text), '\''), decided
}
