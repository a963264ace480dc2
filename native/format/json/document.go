package json

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// A Kind is the kind of a token.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	False
	True
	Integer
	Fraction // a number with a point or an exponent
	String
	Escaped // a string with a backslash
	Array
	Object
)

// A token is a value, or the name of an object's member, which comes just before its value.
type token struct {
	head uint32 // where the text starts, above the kind's byte
	end  uint32 // where the text ends; for an array or object, the token after all that it holds
}

const tokenSize = 8

func newToken(kind Kind, start, end int) token {
	return token{uint32(start)<<8 | uint32(kind), uint32(end)}
}

func (t token) kind() Kind { return Kind(t.head) }

// A Document is a scanned text. Its values are numbered as their tokens are, and the outermost is 0. What an array
// or object holds starts with the next number:
//
//	for element := array + 1; element < d.After(array); element = d.After(element)
//	for name := object + 1; name < d.After(object); name = d.After(name + 1)
type Document struct {
	Status Status
	text   []byte
	tokens []token
}

// Kind returns a value's kind.
func (d *Document) Kind(value int) Kind { return d.tokens[value].kind() }

// After returns the number that follows a value and all that it holds.
func (d *Document) After(value int) int {
	if t := d.tokens[value]; t.kind() >= Array {
		return int(t.end)
	}
	return value + 1
}

// Text returns how a value that is no array or object is spelled, without its quotes.
func (d *Document) Text(value int) []byte {
	t := d.tokens[value]
	return d.text[t.head>>8 : t.end]
}

// Len returns how many elements an array has, or how many members an object has.
func (d *Document) Len(value int) (n int) {
	for at, end := value+1, d.After(value); at < end; at = d.After(at) {
		n++
	}
	if d.Kind(value) == Object {
		return n / 2
	}
	return n
}

// Member returns the value of an object's next member that has a name and is not null, or 0. It looks at those after
// the value of another, or at all if that is the object itself. The name must be valid UTF-8.
func (d *Document) Member(object, after int, name []byte) int {
	at := object + 1
	if after != object {
		at = d.After(after)
	}
	for end := d.After(object); at < end; at = d.After(at + 1) {
		t := d.tokens[at]
		if t.kind() == String && int(t.end-t.head>>8) != len(name) {
			continue
		}
		if d.Kind(at+1) != Null && d.equals(at, name) {
			return at + 1
		}
	}
	return 0
}

func (d *Document) equals(value int, name []byte) bool {
	text := d.Text(value)
	if d.Kind(value) == String {
		return bytes.Equal(text, name)
	}
	for len(text) > 0 && len(name) > 0 {
		have, size := decode(text)
		want, wantSize := utf8.DecodeRune(name)
		if have != want {
			return false
		}
		text, name = text[size:], name[wantSize:]
	}
	return len(text) == 0 && len(name) == 0
}

// escapes has what the letter after a backslash stands for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// decode returns the first character of a scanned string, which is a surrogate if that has no partner.
func decode(text []byte) (character rune, size int) {
	switch {
	case text[0] != '\\':
		return utf8.DecodeRune(text)
	case text[1] != 'u':
		return rune(escapes[text[1]]), 2
	}
	character = codeUnit(text[2:])
	if utf16.IsSurrogate(character) && len(text) >= 12 && text[6] == '\\' && text[7] == 'u' {
		if pair := utf16.DecodeRune(character, codeUnit(text[8:])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return character, 6
}

func codeUnit(digits []byte) rune {
	return hexValue(digits[0])<<12 | hexValue(digits[1])<<8 | hexValue(digits[2])<<4 | hexValue(digits[3])
}

// hexValue is negative for a byte that is no hexadecimal digit.
func hexValue(c byte) rune {
	switch {
	case c-'0' <= 9:
		return rune(c - '0')
	case (c|0x20)-'a' <= 5:
		return rune((c|0x20)-'a') + 10
	default:
		return -1
	}
}
