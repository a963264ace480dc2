package javaregex

import (
	"bytes"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/kernel"
)

const maxPieces = 1 << 10

// A piece is some text, or else the text of a group.
type piece struct {
	text  []byte
	group int
}

// A Replacement is the text that takes the place of each match, as Java's appendReplacement reads it.
type Replacement struct {
	pieces []piece
	// Groups are those that it quotes.
	Groups Groups
}

// Parse reports whether source is a valid replacement for a pattern, and keeps parts of it.
func (r *Replacement) Parse(source []byte, p *Pattern) bool {
	r.pieces, r.Groups = r.pieces[:0], 0
	if !utf8.Valid(source) {
		return false
	}
	for len(source) > 0 && len(r.pieces) < maxPieces {
		switch {
		case len(source) == 1 && (source[0] == '$' || source[0] == '\\'):
			return false
		case source[0] == '$':
			group, length := p.groupAt(source[1:])
			if length == 0 {
				return false
			}
			r.pieces, r.Groups, source = append(r.pieces, piece{group: group}), r.Groups|1<<group, source[1+length:]
		default:
			if source[0] == '\\' {
				source = source[1:]
			}
			length := 1
			for length < len(source) && source[length] != '$' && source[length] != '\\' {
				length++
			}
			r.pieces, source = append(r.pieces, piece{text: source[:length]}), source[length:]
		}
	}
	return len(source) == 0
}

// groupAt reads what follows a dollar sign. The length is 0 if that names no group.
func (p *Pattern) groupAt(source []byte) (group, length int) {
	if name, _, isClosed := bytes.Cut(source[1:], []byte{'}'}); source[0] == '{' && isClosed && p.names[string(name)] > 0 {
		return p.names[string(name)], len(name) + 2
	}
	for ; length < len(source) && isDigit(rune(source[length])); length++ {
		longer := 10*group + int(source[length]-'0')
		if longer > p.groups {
			break
		}
		group = longer
	}
	return group, length
}

// Len returns how many bytes replace the present match.
func (r *Replacement) Len(m *Matcher) (n int) {
	for i := range r.pieces {
		n += len(r.pieces[i].of(m))
	}
	return n
}

// Append appends what replaces the present match. The source must be followed by memory.Slack readable bytes.
func (r *Replacement) Append(dst []byte, m *Matcher) []byte {
	for i := range r.pieces {
		dst = kernel.AppendShort(dst, r.pieces[i].of(m))
	}
	return dst
}

func (p *piece) of(m *Matcher) []byte {
	if p.text != nil {
		return p.text
	}
	return m.Group(p.group)
}
