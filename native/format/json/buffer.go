package json

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Buffer builds one value of any length, in memory that an account pays for. A method that returns false has met
// something that only Spark can write.
type Buffer struct {
	// Bytes may be appended to, as far as the last Reserve allows.
	Bytes   []byte
	account *memory.Account
}

// Open readies the buffer for a batch.
func (b *Buffer) Open(account *memory.Account) {
	b.account, b.Bytes = account, memory.Trim(account, b.Bytes)[:0]
}

// Reset empties the buffer.
func (b *Buffer) Reset() { b.Bytes = b.Bytes[:0] }

// Reserve makes room for n more bytes.
func (b *Buffer) Reserve(n int) {
	if n > cap(b.Bytes)-len(b.Bytes) {
		b.grow(n)
	}
}

//go:noinline
func (b *Buffer) grow(n int) {
	b.Bytes = memory.Grow(b.account, b.Bytes, len(b.Bytes)+n+256)[:len(b.Bytes)]
}

// Put appends a byte.
func (b *Buffer) Put(c byte) {
	if len(b.Bytes) == cap(b.Bytes) {
		b.grow(1)
	}
	b.Bytes = append(b.Bytes, c)
}

// Append appends bytes that are not the buffer's own.
func (b *Buffer) Append(text []byte) {
	b.Reserve(len(text))
	b.Bytes = append(b.Bytes, text...)
}

// AppendWord is Append for a constant.
func (b *Buffer) AppendWord(word string) {
	b.Reserve(len(word))
	b.Bytes = append(b.Bytes, word...)
}

// Quote appends a string, in quotes and with Jackson's escapes.
func (b *Buffer) Quote(text []byte) {
	b.Put('"')
	for {
		plain := skipPlain(text, 0)
		if b.Append(text[:plain]); plain == len(text) {
			break
		}
		b.escape(rune(text[plain]))
		text = text[plain+1:]
	}
	b.Put('"')
}

// QuoteBinary appends bytes as a string in Base64.
func (b *Buffer) QuoteBinary(data []byte) {
	b.Reserve(base64.StdEncoding.EncodedLen(len(data)) + 2)
	b.Bytes = append(base64.StdEncoding.AppendEncode(append(b.Bytes, '"'), data), '"')
}

var shortEscapes = [...]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// escape appends a character of a string.
func (b *Buffer) escape(character rune) {
	b.Reserve(len(`\u0000`))
	switch {
	case int(character) < len(shortEscapes) && shortEscapes[character] != 0:
		b.Bytes = append(b.Bytes, '\\', shortEscapes[character])
	case character < ' ':
		b.Bytes = appendCodeUnit(b.Bytes, character)
	default:
		b.Bytes = utf8.AppendRune(b.Bytes, character)
	}
}

func appendCodeUnit(dst []byte, unit rune) []byte {
	const digits = "0123456789ABCDEF"
	return append(dst, '\\', 'u', digits[unit>>12&15], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
}

// AppendFloat appends a number of so many bits, 32 or 64. One that is not finite becomes a string.
func (b *Buffer) AppendFloat(x float64, size int) (ok bool) {
	b.Reserve(number.MaxText + 1)
	isWord := math.IsNaN(x) || math.IsInf(x, 0)
	if isWord {
		b.Put('"')
	}
	var text []byte
	if size == 32 {
		text, ok = number.AppendFloat(b.Bytes, float32(x))
	} else {
		text, ok = number.AppendDouble(b.Bytes, x)
	}
	if !ok {
		return false
	}
	if b.Bytes = text; isWord {
		b.Put('"')
	}
	return true
}

// Unescape appends the characters of a document's string.
func (b *Buffer) Unescape(d *Document, value int) bool { return b.recode(d.Text(value), false) }

// recode appends a scanned string, with Jackson's escapes or with none.
func (b *Buffer) recode(text []byte, escaped bool) bool {
	for {
		plain := skipPlain(text, 0)
		if b.Append(text[:plain]); plain == len(text) {
			return true
		}
		character, size := decode(text[plain:])
		switch text = text[plain+size:]; {
		case utf16.IsSurrogate(character):
			return false
		case escaped:
			b.escape(character)
		default:
			b.Reserve(utf8.UTFMax)
			b.Bytes = utf8.AppendRune(b.Bytes, character)
		}
	}
}

// Characters returns those of a document's string. If it has escapes, they replace the buffer's contents.
func (b *Buffer) Characters(d *Document, value int) (text []byte, ok bool) {
	if d.Kind(value) == String {
		return d.Text(value), true
	}
	b.Reset()
	ok = b.Unescape(d, value)
	return b.Bytes, ok
}

// rewrite appends a value as Jackson copies it: with no white space, its own escapes, and fractions as doubles.
func (b *Buffer) rewrite(d *Document, value int) bool {
	switch kind := d.Kind(value); kind {
	case Array, Object:
		b.Put("[{"[kind-Array])
		separators := [...]string{",,", ",:"}[kind-Array]
		for at, end, n := value+1, d.After(value), 0; at < end; at, n = d.After(at), n+1 {
			if n > 0 {
				b.Put(separators[n&1])
			}
			if !b.rewrite(d, at) {
				return false
			}
		}
		b.Put("]}"[kind-Array])
	case String:
		t := d.tokens[value]
		b.Append(d.text[t.head>>8-1 : t.end+1])
	case Escaped:
		b.Put('"')
		ok := b.recode(d.Text(value), true)
		b.Put('"')
		return ok
	case Fraction:
		x, ok := d.Double(value)
		return ok && b.AppendFloat(x, 64)
	default:
		b.Append(d.canonical(value))
	}
	return true
}

// canonical is Text, but for the sign of an integer zero.
func (d *Document) canonical(value int) []byte {
	text := d.Text(value)
	if string(text) == "-0" && d.Kind(value) == Integer {
		return text[1:]
	}
	return text
}

// escapePairs rewrites, from a position on, the characters that take two UTF-16 units. Jackson escapes those when
// it writes bytes, and not when it writes characters.
func (b *Buffer) escapePairs(from int) {
	const lead, growth = 0xF0, len(`\uD800\uDC00`) - utf8.UTFMax
	for from+8 <= len(b.Bytes) && binary.LittleEndian.Uint64(b.Bytes[from:])&highs == 0 {
		from += 8
	}
	pairs := 0
	for _, c := range b.Bytes[from:] {
		if c >= lead {
			pairs++
		}
	}
	b.Reserve(pairs * growth)
	end := len(b.Bytes)
	b.Bytes = b.Bytes[:end+pairs*growth]
	for at := end - 1; pairs > 0; at-- {
		if b.Bytes[at] >= lead {
			character, _ := utf8.DecodeRune(b.Bytes[at:])
			copy(b.Bytes[at+utf8.UTFMax+pairs*growth:], b.Bytes[at+utf8.UTFMax:end])
			pairs, end = pairs-1, at
			high, low := utf16.EncodeRune(character)
			appendCodeUnit(appendCodeUnit(b.Bytes[:at+pairs*growth], high), low)
		}
	}
}

// View returns a value as Spark makes a string of it: a string's characters, or anything else as JSON. The result
// is a part of the document's text, or else is in arena. It replaces the buffer's contents.
func (b *Buffer) View(arena *memory.Arena, d *Document, value int) (view vector.View, ok bool) {
	switch b.Reset(); d.Kind(value) {
	case Escaped:
		ok = b.Unescape(d, value)
	case Fraction, Array, Object:
		if ok = b.rewrite(d, value); ok {
			b.escapePairs(0)
		}
	default:
		return vector.ViewOf(d.canonical(value)), true
	}
	return vector.CopyView(arena, b.Bytes), ok
}
