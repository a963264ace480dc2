package javaregex

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

const (
	maxPositions = 1024
	maxStates    = 256
	maxSymbols   = 64

	// The first two states, after which the rest of a text does not matter.
	failed   = 0
	accepted = 1
)

func defiesAutomaton(n *node) bool {
	return n.kind >= reference || n.possessive || n.kind == assertion && n.place > lastLineEnd
}

// An automaton says whether a pattern matches, at one table look-up for each character.
type automaton struct {
	// Characters that no class tells apart share a symbol. symbols[i] is that of those from edges[i] on.
	edges   []rune
	symbols []uint8
	ascii   [utf8.RuneSelf]uint8
	// A state is the offset of its row in moves, which is its number times maxSymbols.
	moves        []uint16
	start        int
	acceptsAtEnd []bool
}

// reads reports whether the text has one start and one end, as far as the pattern's anchors can tell.
func (a *automaton) reads(text []byte) bool { return len(text) > 0 && !endsLine(text[len(text)-1]) }

func (a *automaton) matches(text []byte) bool {
	state, moves := a.start, a.moves
	for at := 0; at < len(text) && state > accepted*maxSymbols; {
		if b := text[at]; b < utf8.RuneSelf {
			state, at = int(moves[state+int(a.ascii[b])]), at+1
		} else {
			r, width := utf8.DecodeRune(text[at:])
			state, at = int(moves[state+int(a.symbolOf(r))]), at+width
		}
	}
	return a.acceptsAtEnd[state/maxSymbols]
}

func (a *automaton) symbolOf(r rune) uint8 {
	i, isEdge := slices.BinarySearch(a.edges, r)
	if !isEdge {
		i--
	}
	return a.symbols[i]
}

// A position is a place in the pattern. It has a character or an assertion to pass, or else only ways on.
// Position 0 is the pattern's end.
type position struct {
	test *node
	next []int
}

type positions []position

func (ps *positions) add(test *node, next ...int) int {
	*ps = append(*ps, position{test, next})
	return len(*ps) - 1
}

// link returns the position before a node, given the one after it.
func (ps *positions) link(n *node, after int) int {
	if len(*ps) > maxPositions {
		return after
	}
	switch n.kind {
	case character, assertion:
		return ps.add(n, after)
	case choice:
		var branches []int
		for _, branch := range n.parts {
			branches = append(branches, ps.link(branch, after))
		}
		return ps.add(nil, branches...)
	case repeat:
		before := after
		if n.most == unbounded {
			before = ps.add(nil)
			body := ps.link(n.parts[0], before)
			(*ps)[before].next = []int{body, after}
		}
		for turn := n.least; n.most != unbounded && turn < n.most && len(*ps) <= maxPositions; turn++ {
			before = ps.add(nil, ps.link(n.parts[0], before), after)
		}
		for turn := 0; turn < n.least && len(*ps) <= maxPositions; turn++ {
			before = ps.link(n.parts[0], before)
		}
		return before
	default:
		for _, part := range slices.Backward(n.parts) {
			after = ps.link(part, after)
		}
		return after
	}
}

// closure returns, ascending, the positions that some lead to and that wait for a character or for the text's end.
func (ps positions) closure(pending []int, isStart, isEnd bool) (waiting []int) {
	seen := make([]bool, len(ps))
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[i] {
			continue
		}
		seen[i] = true
		switch test := ps[i].test; {
		case test != nil && test.kind == assertion && test.place == textStart:
			if isStart {
				pending = append(pending, ps[i].next...)
			}
		case i == 0 || test != nil && (test.kind == character || !isEnd):
			waiting = append(waiting, i)
		default:
			pending = append(pending, ps[i].next...)
		}
	}
	slices.Sort(waiting)
	return waiting
}

// newAutomaton returns nil if the automaton would be too large.
func newAutomaton(root *node) *automaton {
	ps := positions{{}}
	first := ps.link(root, 0)
	if len(ps) > maxPositions {
		return nil
	}
	a := &automaton{acceptsAtEnd: []bool{failed: false, accepted: true}, moves: make([]uint16, 2*maxSymbols)}
	samples := a.assignSymbols(ps)
	if samples == nil {
		return nil
	}
	sets, numbers := [][]int{nil, {0}}, map[string]int{"": failed}
	stateOf := func(set []int) int {
		if len(set) > 0 && set[0] == 0 {
			return accepted * maxSymbols
		}
		var key []byte
		for _, i := range set {
			key = binary.AppendUvarint(key, uint64(i))
		}
		if _, isKnown := numbers[string(key)]; !isKnown {
			numbers[string(key)], sets = len(sets), append(sets, set)
		}
		return numbers[string(key)] * maxSymbols
	}
	a.start = stateOf(ps.closure([]int{first}, true, false))
	for number := accepted + 1; number < len(sets); number++ {
		var row [maxSymbols]uint16
		for symbol, r := range samples {
			moved := []int{first}
			for _, i := range sets[number] {
				if test := ps[i].test; test.kind == character && test.class.has(r) {
					moved = append(moved, ps[i].next...)
				}
			}
			row[symbol] = uint16(stateOf(ps.closure(moved, false, false)))
		}
		if len(sets) > maxStates {
			return nil
		}
		a.moves = append(a.moves, row[:]...)
		a.acceptsAtEnd = append(a.acceptsAtEnd, slices.Contains(ps.closure(slices.Clone(sets[number]), false, true), 0))
	}
	return a
}

// assignSymbols returns a character of each symbol, or nil if there are too many.
func (a *automaton) assignSymbols(ps positions) (samples []rune) {
	var classes []*class
	a.edges = []rune{0}
	for _, p := range ps {
		if p.test != nil && p.test.kind == character && !slices.Contains(classes, p.test.class) {
			classes = append(classes, p.test.class)
			for _, r := range p.test.class.runes {
				a.edges = append(a.edges, r.first, r.last+1)
			}
		}
	}
	slices.Sort(a.edges)
	a.edges = slices.Compact(a.edges)
	symbols, memberships := map[string]int{}, make([]byte, len(classes))
	for _, r := range a.edges {
		for i, c := range classes {
			if memberships[i] = 0; c.has(r) {
				memberships[i] = 1
			}
		}
		if _, isKnown := symbols[string(memberships)]; !isKnown {
			symbols[string(memberships)], samples = len(samples), append(samples, r)
		}
		if a.symbols = append(a.symbols, uint8(symbols[string(memberships)])); len(samples) > maxSymbols {
			return nil
		}
	}
	for r := range a.ascii {
		a.ascii[r] = a.symbolOf(rune(r))
	}
	return samples
}
