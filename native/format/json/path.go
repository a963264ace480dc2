package json

import (
	"bytes"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Path is a path of get_json_object.
type Path struct {
	steps []step
	// isVoid says that the path finds nothing: it is invalid, or has a wildcard for names, which Spark never matches.
	isVoid bool
}

// A step is a name, or else an index.
type step struct {
	name  []byte
	index int
}

const (
	everyIndex = -1
	maxSteps   = 100
	// pathSpace is what Spark's grammar skips before its strings and patterns, but not before its single characters.
	pathSpace = " \t\n\v\f\r"
)

// Parse makes p the path that a text spells, and keeps parts of the text. It returns false if only Spark can tell.
func (p *Path) Parse(text []byte) bool {
	p.steps, p.isVoid = p.steps[:0], false
	if !utf8.Valid(text) {
		return false
	}
	rest, ok := bytes.CutPrefix(text, []byte("$"))
	for ok && len(p.steps) < maxSteps {
		var next step
		switch trimmed := trimSpace(rest); {
		case len(trimmed) == 0:
			return true
		case bytes.HasPrefix(trimmed, []byte(".*")):
			rest, p.isVoid = trimmed[len(".*"):], true
		case bytes.HasPrefix(trimmed, []byte("['*']")):
			rest, p.isVoid = trimmed[len("['*']"):], true
		case rest[0] == '.':
			rest = trimSpace(rest[1:])
			end := 0
			for end < len(rest) && rest[end] != '.' && rest[end] != '[' {
				end++
			}
			next.name, rest, ok = rest[:end], rest[end:], end > 0
		case bytes.HasPrefix(trimmed, []byte("['")):
			next.name, rest, _ = bytes.Cut(trimSpace(trimmed[2:]), []byte("'"))
			if bytes.IndexByte(next.name, '?') >= 0 {
				return false // Only Spark 4 allows it.
			}
			rest, ok = bytes.CutPrefix(rest, []byte("]"))
			ok = ok && len(next.name) > 0
		case bytes.HasPrefix(rest, []byte("[*]")):
			next.index, rest = everyIndex, rest[len("[*]"):]
		case rest[0] == '[':
			rest = trimSpace(rest[1:])
			end := skipDigits(rest, 0)
			if end > 18 {
				return false
			}
			for _, digit := range rest[:end] {
				next.index = 10*next.index + int(digit-'0')
			}
			rest, ok = bytes.CutPrefix(rest[end:], []byte("]"))
			ok = ok && end > 0
		default:
			ok = false
		}
		p.steps = append(p.steps, next)
	}
	p.isVoid = true
	return !ok
}

func trimSpace(text []byte) []byte {
	if len(text) > 0 && text[0] > ' ' {
		return text
	}
	return bytes.TrimLeft(text, pathSpace)
}

// Extract returns what a path finds in a document, as Buffer.View does, unless only Spark can decide.
func (b *Buffer) Extract(arena *memory.Arena, d *Document, p *Path) (view vector.View, found, decided bool) {
	if p.isVoid || d.Status != Valid {
		return view, false, p.isVoid || d.Status != Undecided
	}
	b.Reset()
	s := search{Buffer: b, document: d}
	switch found = s.follow(0, p.steps, lone); {
	case !found || s.isUndecided:
		return view, false, !s.isUndecided
	case len(b.Bytes) > 0:
		return vector.CopyView(arena, b.Bytes), true, true
	default:
		view, decided = b.View(arena, d, s.only)
		return view, true, decided
	}
}

// A style is how the wildcards so far make Spark write a match.
type style uint8

const (
	lone style = iota
	listed
	flattened
)

// A search writes the matches of a path with wildcards, and just notes the only match of any other.
type search struct {
	*Buffer
	document *Document
	only     int
	// lists is the number of open arrays, and gathering how many of them Spark builds as characters.
	lists, gathering int
	isUndecided      bool
}

// follow reports whether the steps match anything in a value.
func (s *search) follow(value int, steps []step, how style) bool {
	d := s.document
	if len(steps) == 0 {
		return s.match(value, how)
	}
	first, rest := steps[0], steps[1:]
	if first.name != nil {
		if d.Kind(value) != Object {
			return false
		}
		member := d.Member(value, value, first.name)
		for member != 0 && !s.follow(member, rest, how) {
			member = d.Member(value, member, first.name)
		}
		return member != 0
	}
	isBeforeWildcard := len(rest) > 0 && rest[0].index == everyIndex
	switch {
	case d.Kind(value) != Array:
		return false
	case first.index != everyIndex:
		element, end := value+1, d.After(value)
		for i := 0; i < first.index && element < end; i++ {
			element = d.After(element)
		}
		if isBeforeWildcard {
			how = listed
		}
		return element < end && s.follow(element, rest, how)
	case isBeforeWildcard:
		return s.list(value, rest[1:], flattened) > 0
	case how == listed:
		return s.list(value, rest, listed) > 0
	default:
		return s.gather(value, rest, max(how, listed))
	}
}

func (s *search) match(value int, how style) bool {
	switch {
	case how == lone:
		s.only = value
	case how == flattened && s.document.Kind(value) == Array:
		return s.followEach(value, nil, how) > 0
	default:
		start := s.separate()
		if !s.rewrite(s.document, value) {
			s.isUndecided = true
		} else if s.gathering == 0 {
			s.escapePairs(start)
		}
	}
	return true
}

// followEach returns how many of an array's elements have a match.
func (s *search) followEach(array int, steps []step, how style) (matches int) {
	for element, end := array+1, s.document.After(array); element < end; element = s.document.After(element) {
		if s.follow(element, steps, how) {
			matches++
		}
	}
	return matches
}

// list is followEach within brackets, which stay even if nothing matches.
func (s *search) list(array int, steps []step, how style) (matches int) {
	s.separate()
	s.Put('[')
	s.lists++
	matches = s.followEach(array, steps, how)
	s.lists--
	s.Put(']')
	return matches
}

// gather is list with no brackets around a single match, and nothing at all for none.
func (s *search) gather(array int, steps []step, how style) bool {
	before := len(s.Bytes)
	s.gathering++
	matches := s.list(array, steps, how)
	s.gathering--
	switch matches {
	case 0:
		s.Bytes = s.Bytes[:before]
	case 1:
		opening := before + bytes.IndexByte(s.Bytes[before:], '[')
		s.Bytes = append(s.Bytes[:opening], s.Bytes[opening+1:len(s.Bytes)-1]...)
	}
	return matches > 0
}

// separate starts a value, and returns its position.
func (s *search) separate() int {
	if n := len(s.Bytes); n > 0 && s.Bytes[n-1] != '[' {
		// A repeated name can make Spark write a second value outside any array.
		s.isUndecided = s.isUndecided || s.lists == 0
		s.Put(',')
	}
	return len(s.Bytes)
}
