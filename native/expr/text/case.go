package text

import (
	"bytes"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/codepoint"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

type letterCase uint8

const (
	upper letterCase = iota
	lower
	title // upper after a space, and lower elsewhere
)

const (
	ones = 0x0101010101010101

	languageOption = "property:user.language"
	icuSetting     = "conf:spark.sql.icu.caseMappings.enabled"
)

// particularLanguages are those whose rules the JVM or ICU apply to strings beyond ASCII, as the JVM's default.
var particularLanguages = []string{"az", "el", "hy", "lt", "tr"}

// expanding are the letters whose capital is several characters, and some of their neighbours.
var expanding = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x00DF, Hi: 0x00DF, Stride: 1}, {Lo: 0x0149, Hi: 0x0149, Stride: 1}, {Lo: 0x01F0, Hi: 0x01F0, Stride: 1},
	{Lo: 0x0390, Hi: 0x03B0, Stride: 32}, {Lo: 0x0587, Hi: 0x0587, Stride: 1}, {Lo: 0x1E96, Hi: 0x1E9A, Stride: 1},
	{Lo: 0x1F50, Hi: 0x1F56, Stride: 2}, {Lo: 0x1F80, Hi: 0x1FFC, Stride: 1}, {Lo: 0xFB00, Hi: 0xFB17, Stride: 1},
}}

// within has the bit 0x20 of each of eight ASCII bytes that is from first to last.
func within(eight uint64, first, last byte) uint64 {
	return ((eight + uint64(0x80-first)*ones) &^ (eight + uint64(0x7F-last)*ones) & kernel.TopBits) >> 2
}

// ofEight changes the case of eight ASCII bytes. For titles, afterSpace is 0x20 at the start and after a space.
func (to letterCase) ofEight(eight, afterSpace uint64) (changed, nextAfterSpace uint64) {
	if to == upper {
		return eight ^ within(eight, 'a', 'z'), 0
	}
	if eight |= within(eight, 'A', 'Z'); to == lower {
		return eight, 0
	}
	spaces := within(eight, ' ', ' ')
	return eight ^ within(eight, 'a', 'z')&(spaces<<8|afterSpace), spaces >> 56
}

func bindCase(to letterCase) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		isParticular, usesICU := slices.Contains(particularLanguages, site.Options[languageOption]), site.Options[icuSetting] == "true"
		return func(c *expr.Call) {
			texts, out := views(c, 0), expr.NewTexts(c)
			for row := range texts {
				if view := texts[row]; view.IsInline() && (view.Head|view.Tail)&kernel.TopBits == 0 {
					head, afterSpace := to.ofEight(view.Head&^0xFFFFFFFF, 0x20<<32)
					tail, _ := to.ofEight(view.Tail, afterSpace)
					out.Views[row] = vector.View{Head: head | uint64(view.Len()), Tail: tail}
					continue
				}
				text := texts[row].Bytes()
				isASCII := kernel.AllASCII(text)
				// No character grows by more than half.
				room, ok := out.Room(len(text) + len(text)/2*kernel.Bit(!isASCII) + spareBytes)
				if !ok {
					return
				}
				if isASCII {
					out.Keep(row, to.appendASCII(room, text))
				} else if result, decided := to.appendUnicode(room, text, usesICU); decided && !isParticular && len(result) <= maxBytes {
					out.Keep(row, result)
				} else {
					c.Defer(row)
				}
			}
		}
	}
}

// appendASCII may carry into the bytes past the text's end, but none of those into the text.
func (to letterCase) appendASCII(room, text []byte) []byte {
	var eight uint64
	for at, afterSpace := 0, uint64(0x20); at < len(text); at += 8 {
		eight, afterSpace = to.ofEight(kernel.EightBytes(text, at), afterSpace)
		kernel.PutEightBytes(room, at, eight)
	}
	return room[:len(text)]
}

// caseTables has each case of the first plane's characters, or 0 where that is not one character that all agree on.
var caseTables = sync.OnceValue(func() *[title + 1][1 << 16]uint16 {
	tables, settled := new([title + 1][1 << 16]uint16), codepoint.Settled()
	for r := range rune(1 << 16) {
		if !settled.Has(r) || r == utf8.RuneError {
			continue
		}
		if r != 'İ' && r != 'Σ' {
			tables[lower][r] = uint16(unicode.ToLower(r))
		}
		if !unicode.Is(expanding, r) && !unicode.Is(expanding, unicode.ToLower(r)) {
			tables[upper][r] = uint16(unicode.ToUpper(r))
			// Without ICU, Spark makes a title from the small letter.
			if unicode.ToTitle(r) == unicode.ToTitle(unicode.ToLower(r)) {
				tables[title][r] = uint16(unicode.ToTitle(r))
			}
		}
	}
	return tables
})

func (to letterCase) appendUnicode(room, text []byte, usesICU bool) ([]byte, bool) {
	tables := caseTables()
	for at := 0; at < len(text); {
		startsWord := at == 0 || text[at-1] == ' '
		if text[at] < utf8.RuneSelf {
			eight := kernel.EightBytes(text, at)
			n := min(leadingASCII(eight), len(text)-at)
			eight, _ = to.ofEight(eight, uint64(kernel.Bit(startsWord))<<5)
			kernel.PutEightBytes(room, len(room), eight)
			room, at = room[:len(room)+n], at+n
			continue
		}
		here := to
		if to == title && !startsWord {
			here = lower
		}
		r, width := utf8.DecodeRune(text[at:])
		switch {
		case r <= 0xFFFF && tables[here][r] != 0:
			room = utf8.AppendRune(room, rune(tables[here][r]))
		case r == utf8.RuneError && width > 1, r > 0xFFFF && codepoint.Settled().Has(r) && unicode.SimpleFold(r) == r:
			room = utf8.AppendRune(room, r)
		default:
			special := here.special(r, text[:at], text[at+width:], usesICU)
			if special == "" {
				return nil, false
			}
			room = append(room, special...)
		}
		at += width
	}
	return room, true
}

// special returns the common casings that no table has, and otherwise nothing.
func (to letterCase) special(r rune, before, after []byte, usesICU bool) string {
	switch {
	case r == 'ß' && to == upper:
		return "SS"
	case r == 'İ' && to == lower:
		return "i\u0307"
	case r == 'İ' && usesICU:
		return "İ"
	case r == 'İ':
		return "I\u0307"
	case r == 'Σ':
		return smallSigma(before, after)
	default:
		return ""
	}
}

// smallSigma decides only between plain letters and word ends: the JVM finds words otherwise than ICU does.
func smallSigma(before, after []byte) string {
	isLetter := func(r rune, _ int) bool {
		return r < 0x400 && codepoint.Settled().Has(r) && unicode.In(r, unicode.Lu, unicode.Ll)
	}
	if len(before) == 0 || before[len(before)-1] == ' ' || isLetter(utf8.DecodeRune(after)) {
		return "σ"
	}
	after = bytes.TrimPrefix(after, []byte{'.'})
	if isLetter(utf8.DecodeLastRune(before)) && (len(after) == 0 || bytes.ContainsAny(after[:1], " \t\r\n,;!?)")) {
		return "ς"
	}
	return ""
}
