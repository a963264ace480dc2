package kernel

import "math/bits"

// A ByteSet is a set of bytes, laid out for a byte shuffle: a byte's top bit and low half choose an element,
// and its other three bits a bit of that.
type ByteSet [32]byte

// Has reports whether b is in the set.
func (s *ByteSet) Has(b byte) bool { return s[b&15|b>>3&16]>>(b>>4&7)&1 != 0 }

// Add puts in the bytes from first to last.
func (s *ByteSet) Add(first, last byte) {
	for b := int(first); b <= int(last); b++ {
		s[b&15|b>>3&16] |= 1 << (b >> 4 & 7)
	}
}

// Union returns the bytes of either set.
func (s ByteSet) Union(other ByteSet) ByteSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Without returns the bytes that other lacks.
func (s ByteSet) Without(other ByteSet) ByteSet {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// Span returns the first offset from at whose byte is not in the set, or the text's length. It may read 64 bytes
// past the end of text.
func (s *ByteSet) Span(text []byte, at int) int { return new(Cursor).Span(s, text, at) }

// Find is Span for the first byte that is in the set.
func (s *ByteSet) Find(text []byte, at int) int { return new(Cursor).Find(s, text, at) }

// A Cursor makes repeated searches of one text for one set cheap, by keeping the answers for the last 64 bytes that
// it looked at. Its zero value has none.
type Cursor struct {
	end     int
	members uint64
}

// Span is that of the set.
func (c *Cursor) Span(s *ByteSet, text []byte, at int) int { return c.seek(s, text, at, ^uint64(0)) }

// Find is that of the set.
func (c *Cursor) Find(s *ByteSet, text []byte, at int) int { return c.seek(s, text, at, 0) }

// known returns the first offset from at that the cursor knows to be a stop, or else the first that it does not know.
func (c *Cursor) known(at int, flip uint64) (offset int, isStop bool) {
	after := uint(c.end - at - 1)
	if after >= 64 {
		return at, false
	}
	if stops := (c.members ^ flip) >> (63 - after); stops != 0 {
		return at + bits.TrailingZeros64(stops), true
	}
	return c.end, false
}

func (c *Cursor) seek(s *ByteSet, text []byte, at int, flip uint64) int {
	at, isStop := c.known(at, flip)
	switch {
	case isStop || at >= len(text):
	case active == Portable:
		for at < len(text) && s.Has(text[at]) == (flip != 0) {
			at++
		}
	default:
		c.end, c.members = seekAVX2(s, &text[0], at, len(text), flip)
		at = c.end - 64 + bits.TrailingZeros64(c.members^flip)
	}
	return min(at, len(text))
}

// FindTriple is Find for three bytes in a row that are each in their set. It takes the bytes past the end of text as
// they come. No search may start before an earlier one.
func (c *Cursor) FindTriple(sets *[3]ByteSet, text []byte, at int) int {
	at, isStop := c.known(at, 0)
	switch {
	case isStop || at >= len(text):
	case active == Portable:
		for ; at < len(text); at++ {
			if word := *wordAt(text, at); sets[0].Has(byte(word)) && sets[1].Has(byte(word>>8)) && sets[2].Has(byte(word>>16)) {
				break
			}
		}
	default:
		c.end, c.members = findTripleAVX2(sets, &text[0], at, len(text))
		at = c.end - 64 + bits.TrailingZeros64(c.members)
	}
	return min(at, len(text))
}

// A Searcher finds a word in a text again and again, which for a word of one byte is quicker than Index.
type Searcher struct {
	text, word []byte
	set        ByteSet
	cursor     Cursor
}

// Reset starts on a text, of which it may read 64 bytes past the end.
func (s *Searcher) Reset(text, word []byte) {
	if s.text, s.word, s.cursor = text, word, (Cursor{}); len(word) == 1 && !s.set.Has(word[0]) {
		s.set = ByteSet{}
		s.set.Add(word[0], word[0])
	}
}

// Next returns the first offset from at where the word starts, or -1.
func (s *Searcher) Next(at int) int {
	if len(s.word) == 1 {
		if at = s.cursor.Find(&s.set, s.text, at); at < len(s.text) {
			return at
		}
	} else if found := Index(s.text[at:], s.word); found >= 0 {
		return at + found
	}
	return -1
}
