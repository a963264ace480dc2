package javaregex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/kernel"
)

type runeRange struct{ first, last rune }

// runes is a set of characters. Its ranges ascend and do not touch, once it is normalized.
type runes []runeRange

// between takes the first and the last character of each range in turn.
func between(ends string) (set runes) {
	for pair := range slices.Chunk([]rune(ends), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return set
}

func (s runes) normalized() (merged runes) {
	for _, r := range slices.SortedFunc(slices.Values(s), func(a, b runeRange) int { return cmp.Compare(a.first, b.first) }) {
		if last := len(merged) - 1; last >= 0 && r.first <= merged[last].last+1 {
			merged[last].last = max(merged[last].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runes) complement() (others runes) {
	next := rune(0)
	for _, r := range append(s.normalized(), runeRange{first: unicode.MaxRune + 1}) {
		if r.first > next {
			others = append(others, runeRange{next, r.first - 1})
		}
		next = r.last + 1
	}
	return others
}

func (s runes) intersection(other runes) runes {
	return slices.Concat(s.complement(), other.complement()).complement()
}

// has needs a normalized set.
func (s runes) has(r rune) bool {
	low, high := 0, len(s)
	for low < high {
		if middle := (low + high) / 2; s[middle].last < r {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low < len(s) && s[low].first <= r
}

// inEitherCase returns a range and the characters that Java folds into it: ASCII letters, or those of all Unicode.
func inEitherCase(r runeRange, beyondASCII bool) runes {
	set, holds := runes{r}, func(c rune) bool { return r.first <= c && c <= r.last }
	for _, cased := range unicode.CaseRanges {
		if cased.Lo >= utf8.RuneSelf && !beyondASCII {
			break
		}
		for c := rune(cased.Lo); c <= rune(cased.Hi); c++ {
			if upper := unicode.ToUpper(c); holds(upper) || holds(unicode.ToLower(upper)) {
				set = append(set, runeRange{c, c})
			}
		}
	}
	return set
}

var escapedClasses = map[rune]string{
	'd': "09", 's': "\t\r  ", 'w': "09AZ__az", 'v': "\n\r\u0085\u0085\u2028\u2029",
	'h': "\t\t  \u00A0\u00A0\u1680\u1680\u180E\u180E\u2000\u200A\u202F\u202F\u205F\u205F\u3000\u3000",
}

var posixClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7F", "Alpha": "AZaz", "Digit": "09", "Alnum": "09AZaz", "Punct": "!/:@[`{~",
	"Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Cntrl": "\x00\x1F\x7F\x7F", "XDigit": "09AFaf", "Space": "\t\r  ",
}

// scripts are those whose characters are known to be the same in every JDK.
var scripts = []string{"Arabic", "Cyrillic", "Greek", "Han", "Hangul", "Hebrew", "Hiragana", "Katakana", "Latin", "Thai"}

// unicodeClass returns the characters of a general category or a script, or nil.
func unicodeClass(name string) (set runes) {
	short, hasPrefix := strings.CutPrefix(name, "Is")
	table := unicode.Categories[short]
	if hasPrefix && slices.Contains(scripts, short) {
		table = unicode.Scripts[short]
	}
	if table == nil {
		return nil
	}
	add := func(first, last, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return set
}

// A class is a set of characters, ready for matching.
type class struct {
	runes
	// bytes has the ASCII members. It has all other bytes too if every other character is a member.
	bytes kernel.ByteSet
	// leads has the first byte of every member.
	leads kernel.ByteSet
	// isASCII says that no other character is a member, and isMixed that some are, but not all.
	isASCII, isMixed bool
}

func newClass(members runes) *class {
	c := &class{runes: members.normalized(), isASCII: true}
	for _, r := range c.runes {
		if r.first < utf8.RuneSelf {
			c.bytes.Add(byte(r.first), byte(min(r.last, utf8.RuneSelf-1)))
		}
		if r.first <= utf8.RuneSelf && r.last == unicode.MaxRune {
			c.bytes.Add(utf8.RuneSelf, 0xFF)
		}
		c.isASCII = r.last < utf8.RuneSelf
	}
	c.isMixed = !c.isASCII && !c.bytes.Has(utf8.RuneSelf)
	c.visitBytes(func(_, position int, low, high byte) {
		if position == 0 {
			c.leads.Add(low, high)
		}
	})
	return c
}

// visitBytes tells which bytes the members of each width may have at each position of their UTF-8.
func (c *class) visitBytes(visit func(width, position int, low, high byte)) {
	firsts, marks := [...]rune{0, 0x80, 0x800, 0x10000, unicode.MaxRune + 1}, [...]byte{0, 0xC0, 0xE0, 0xF0}
	for _, r := range c.runes {
		for following, mark := range marks {
			first, last := max(r.first, firsts[following]), min(r.last, firsts[following+1]-1)
			for position := 0; first <= last && position <= following; position++ {
				switch low, high := first>>(6*(following-position)), last>>(6*(following-position)); {
				case position == 0:
					visit(following+1, position, mark|byte(low), mark|byte(high))
				case low>>6 == high>>6:
					visit(following+1, position, 0x80|byte(low&63), 0x80|byte(high&63))
				default:
					visit(following+1, position, 0x80, 0xBF)
				}
			}
		}
	}
}

// widthAt returns the bytes of the character at an offset of valid UTF-8, or 0 if that is not a member.
func (c *class) widthAt(text []byte, at int) int {
	switch {
	case at == len(text) || !c.leads.Has(text[at]):
		return 0
	case text[at] < utf8.RuneSelf || !c.isMixed:
		return widthOf(text[at])
	}
	if r, width := utf8.DecodeRune(text[at:]); c.has(r) {
		return width
	}
	return 0
}

// widthOf returns the bytes of a valid character by its first.
func widthOf(lead byte) int { return 1 + int(uint32(0xE5000000)>>(lead>>4*2)&3) }

// only returns the one member, if there is just one.
func (c *class) only() (r rune, ok bool) {
	if len(c.runes) != 1 || c.runes[0].first != c.runes[0].last || !utf8.ValidRune(c.runes[0].first) {
		return 0, false
	}
	return c.runes[0].first, true
}

// letter returns the small letter, if the members are an ASCII letter in both cases.
func (c *class) letter() (small byte, ok bool) {
	if len(c.runes) != 2 {
		return 0, false
	}
	r := c.runes[1].first
	return byte(r), 'a' <= r && r <= 'z' && c.runes[1].last == r && c.runes[0] == runeRange{r - 0x20, r - 0x20}
}

// isWide reports whether a member is beyond the first plane, or half of such a character in UTF-16.
func (c *class) isWide() bool {
	return slices.ContainsFunc(c.runes, func(r runeRange) bool { return r.last > 0xFFFF || r.first <= 0xDFFF && r.last >= 0xD800 })
}
