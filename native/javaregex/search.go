package javaregex

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// search is what a pattern's shape says about where its matches can start.
type search struct {
	isAnchored, mayBeEmpty bool
	// prefix starts every match, and isLiteral says that it is all of it.
	prefix    []byte
	isLiteral bool
	// required is somewhere in every match.
	required []byte
	// starts has the bytes that a match can have at each of its first three offsets.
	starts [3]kernel.ByteSet
	// leading is the class of an unbounded run that begins the pattern. If a match fails, so would one that starts
	// further along that run, since it could end the run only where the first one could.
	leading *class
	// lone is the class of a pattern that is one character, or with isRun one or more, and needs no decoding.
	lone  *class
	isRun bool
	// splitsPairs says that Java, which can start in the middle of a pair of surrogates, might match there.
	splitsPairs bool
}

// planSearch can spare the matcher altogether only if isBare: no group's text is needed.
func planSearch(root *node, isBare bool) search {
	steps := flatten(root)
	s := search{isAnchored: isAnchored(root), mayBeEmpty: root.shortest == 0, splitsPairs: splitsPairs(root)}
	s.addLiterals(steps, isBare)
	s.leaveOpen(s.addStarts(root, 1))
	s.starts[0] = s.starts[0].Without(everyByte.Without(anything.bytes))
	if len(steps) == 0 {
		return s
	}
	first := steps[0]
	isRun := first.kind == repeat && first.most == unbounded && first.parts[0].kind == character
	if isRun && !root.contains(func(n *node) bool { return n.kind == reference }) {
		s.leading = first.parts[0].class
	}
	if s.isRun = isRun && first.least == 1 && !first.lazy; s.isRun {
		first = first.parts[0]
	}
	if isBare && len(steps) == 1 && first.kind == character && !first.class.isMixed {
		s.lone = first.class
	}
	return s
}

// Class returns the bytes of all matches, if the pattern is one class of characters or a run of them.
func (p *Program) Class() (members *kernel.ByteSet, ok bool) {
	if p.lone == nil {
		return nil, false
	}
	return &p.lone.bytes, true
}

// flatten returns the parts that every match goes through in turn.
func flatten(n *node) (steps []*node) {
	if n.kind != sequence && n.kind != capture {
		return []*node{n}
	}
	for _, part := range n.parts {
		steps = append(steps, flatten(part)...)
	}
	return steps
}

func isAnchored(n *node) bool {
	switch n.kind {
	case sequence, capture:
		return len(n.parts) > 0 && isAnchored(n.parts[0])
	case choice:
		return !slices.ContainsFunc(n.parts, func(branch *node) bool { return !isAnchored(branch) })
	default:
		return n.kind == assertion && n.place == textStart
	}
}

// splitsPairs relies on this: if a pattern that only consumes characters matches from a pair's second half, then it
// matches from the first, which Java tries earlier.
func splitsPairs(root *node) bool {
	isWide := func(n *node) bool { return n.kind == character && n.class.isWide() }
	looksAround := root.contains(func(n *node) bool {
		return n.kind == ahead || n.kind == behind || n.kind == reference || n.kind == assertion && n.place == notWordEdge
	})
	first := outlookOf(root, anything)
	return looksAround && (root.shortest == 0 || first.bytes.Has(0xED)) && !isAnchored(root) ||
		root.contains(func(n *node) bool { return n.kind == behind && n.contains(isWide) })
}

func (s *search) addLiterals(steps []*node, isBare bool) {
	var literal []byte
	isPrefix := true
	for _, step := range steps {
		r, isOnly := rune(0), false
		if step.kind == character {
			r, isOnly = step.class.only()
		}
		if !isOnly {
			literal, isPrefix = nil, false
			continue
		}
		if literal = utf8.AppendRune(literal, r); isPrefix {
			s.prefix = literal
		} else if len(literal) > len(s.required) {
			s.required = literal
		}
	}
	s.isLiteral = isBare && isPrefix && len(s.prefix) > 0
	if len(s.prefix) >= len(s.starts) || s.isAnchored {
		s.required = nil
	}
	if len(s.prefix) < len(s.starts) && !s.isLiteral {
		s.prefix = nil
	}
}

// offsets has a bit for each of the first three offsets in a match where a node can start or end.
type offsets uint8

var everyByte = func() (all kernel.ByteSet) {
	all.Add(0, 0xFF)
	return all
}()

func (s *search) addStarts(n *node, from offsets) (to offsets) {
	if from &= 1<<len(s.starts) - 1; from == 0 {
		return 0
	}
	switch n.kind {
	case character:
		n.class.visitBytes(func(width, position int, low, high byte) {
			to |= from << width
			for offset := position; offset < len(s.starts); offset++ {
				if from>>(offset-position)&1 != 0 {
					s.starts[offset].Add(low, high)
				}
			}
		})
	case choice:
		for _, branch := range n.parts {
			to |= s.addStarts(branch, from)
		}
	case repeat:
		for turn := 0; turn <= min(n.most, len(s.starts)); turn++ {
			if turn > 0 {
				from = s.addStarts(n.parts[0], from)
			}
			if turn >= n.least {
				to |= from
			}
		}
	case reference:
		s.leaveOpen(from)
	case sequence, capture, atomic:
		to = from
		for _, part := range n.parts {
			to = s.addStarts(part, to)
		}
	default:
		to = from
	}
	return to
}

// leaveOpen allows any byte from the least of some offsets on.
func (s *search) leaveOpen(from offsets) {
	for offset := bits.TrailingZeros8(uint8(from)); offset < len(s.starts); offset++ {
		s.starts[offset] = everyByte
	}
}

// nextStart returns the first offset from at where a match may start, or -1.
func (s *search) nextStart(cursor *kernel.Cursor, text []byte, at int) int {
	switch {
	case s.mayBeEmpty:
		return at
	case s.prefix != nil:
		if found := kernel.Index(text[at:], s.prefix); found >= 0 {
			return at + found
		}
	default:
		if at = cursor.FindTriple(&s.starts, text, at); at < len(text) {
			return at
		}
	}
	return -1
}
