package javaregex

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/kernel"
)

const (
	maxInstructions = 4096
	maxSets         = 64
)

type operation uint8

const (
	opLiteral   operation = iota // up to eight bytes
	opCharacter                  // one of class
	opRun                        // from least to most of class, as many as there are
	opSkip                       // all the bytes of a set
	opSplit                      // go on at next, and failing that at target
	opJump
	opSave
	opAssert
	opReference
	opEnclosed // what follows, up to its own opAccept, is the body of node; then go on at target
	opBehindEnd
	opAccept
)

type instruction struct {
	op operation
	// undone says that a later failure comes back to a run for a shorter one, or to a save for the old value.
	undone       bool
	next, target int
	// A literal of so many bytes matches where (bytes|fold)&mask is word.
	size             int
	word, fold, mask uint64
	// slot is that of a save or a reference, or the number of the set that a run or a skip looks for.
	slot        int
	least, most int
	class       *class
	node        *node
	// preferred is what can come next at next, and other at target or after a run.
	preferred, other outlook
}

// An outlook holds all that can come next where a part of a pattern is to succeed.
type outlook struct {
	bytes kernel.ByteSet
	isEnd bool
}

// anything leaves out only the bytes inside a character.
var anything = func() (o outlook) {
	o.bytes.Add(0, 0x7F)
	o.bytes.Add(0xC0, 0xFF)
	o.isEnd = true
	return o
}()

func (o outlook) union(other outlook) outlook {
	return outlook{o.bytes.Union(other.bytes), o.isEnd || other.isEnd}
}

func (o *outlook) admits(text []byte, at int) bool {
	if at < len(text) {
		return o.bytes.Has(text[at])
	}
	return o.isEnd
}

// outlookOf returns that of a node, given the outlook after it.
func outlookOf(n *node, after outlook) (o outlook) {
	switch n.kind {
	case character:
		return outlook{bytes: n.class.leads}
	case choice:
		for _, branch := range n.parts {
			o = o.union(outlookOf(branch, after))
		}
		return o
	case repeat:
		if o = outlookOf(n.parts[0], after); n.least == 0 {
			return o.union(after)
		}
		return o
	case reference:
		return anything
	case assertion:
		if n.place == textEnd || n.place == lastLineEnd || n.place == lineEnd {
			o.bytes.Add('\n', '\r')
			return outlook{o.bytes, true}
		}
	case sequence, capture, atomic:
		for i := len(n.parts) - 1; i >= 0; i-- {
			after = outlookOf(n.parts[i], after)
		}
	}
	return after
}

// A Program is a pattern compiled to find some of its groups. It is safe for concurrent use.
type Program struct {
	*Pattern
	code  []instruction
	saved Groups
	// sets are those that the program spans. Equal ones are one, so they share what a matcher has learned of its text.
	sets       []kernel.ByteSet
	leadingSet int
	search
	// automaton is nil if the pattern is too rich for one, and gives nil if it is too large.
	automaton func() *automaton
}

// Compile returns a program that gives the text of some groups, or nil if one is not Known or the program too large.
func (p *Pattern) Compile(wanted Groups) *Program {
	if wanted&^p.known != 0 {
		return nil
	}
	program := &Program{Pattern: p, saved: wanted | p.referenced | 1}
	program.compile(p.root, anything)
	program.emit(instruction{op: opAccept})
	if program.search = planSearch(p.root, program.saved == 1); program.leading != nil {
		program.leadingSet = program.numberOf(program.leading.bytes)
	}
	if program.isTooLarge() {
		return nil
	}
	if !p.root.contains(defiesAutomaton) {
		program.automaton = sync.OnceValue(func() *automaton { return newAutomaton(p.root) })
	}
	return program
}

// Saved returns the groups whose text the program gives.
func (p *Program) Saved() Groups { return p.saved }

// Size is roughly proportional to the program's memory.
func (p *Program) Size() int { return len(p.code) }

func (p *Program) isTooLarge() bool { return len(p.code) > maxInstructions || len(p.sets) > maxSets }

func (p *Program) numberOf(set kernel.ByteSet) int {
	if !slices.Contains(p.sets, set) {
		p.sets = append(p.sets, set)
	}
	return slices.Index(p.sets, set)
}

func (p *Program) emit(in instruction) (position int) {
	p.code = append(p.code, in)
	return len(p.code) - 1
}

func (p *Program) compile(n *node, after outlook) {
	if p.isTooLarge() {
		return
	}
	switch n.kind {
	case character:
		p.compileSequence([]*node{n}, after)
	case sequence:
		p.compileSequence(n.parts, after)
	case choice:
		p.compileChoice(n.parts, after)
	case repeat:
		p.compileRepeat(n, after)
	case capture:
		p.save(n.number, 0)
		p.compile(n.parts[0], after)
		p.save(n.number, 1)
	case assertion:
		p.emit(instruction{op: opAssert, node: n})
	case reference:
		p.emit(instruction{op: opReference, slot: 2 * n.number})
	case atomic, ahead, behind:
		start := p.emit(instruction{op: opEnclosed, node: n})
		if p.compile(n.parts[0], anything); n.kind == behind {
			p.emit(instruction{op: opBehindEnd})
		}
		after := p.emit(instruction{op: opAccept}) + 1
		p.code[start].target = after
	}
}

func (p *Program) save(group, side int) {
	if p.saved.Has(group) {
		p.emit(instruction{op: opSave, slot: 2*group + side, undone: p.optional.Has(group)})
	}
}

func (p *Program) compileSequence(parts []*node, after outlook) {
	afterEach := make([]outlook, len(parts))
	for i := len(parts) - 1; i >= 0; i-- {
		afterEach[i], after = after, outlookOf(parts[i], after)
	}
	literal := -1 // the instruction that the next byte can join
	addByte := func(b, fold byte) {
		if literal != len(p.code)-1 || literal < 0 || p.code[literal].size == 8 {
			literal = p.emit(instruction{op: opLiteral})
		}
		in := &p.code[literal]
		shift := 8 * in.size
		in.size, in.word, in.fold, in.mask = in.size+1, in.word|uint64(b)<<shift, in.fold|uint64(fold)<<shift, in.mask|0xFF<<shift
	}
	for i, part := range parts {
		if part.kind != character {
			p.compile(part, afterEach[i])
		} else if r, isOnly := part.class.only(); isOnly {
			for _, b := range utf8.AppendRune(nil, r) {
				addByte(b, 0)
			}
		} else if small, isLetter := part.class.letter(); isLetter {
			addByte(small, 0x20)
		} else {
			p.emit(instruction{op: opCharacter, class: part.class})
		}
	}
}

func (p *Program) compileChoice(branches []*node, after outlook) {
	last := len(branches) - 1
	rest := make([]outlook, last+2)
	for i := last; i >= 0; i-- {
		rest[i] = rest[i+1].union(outlookOf(branches[i], after))
	}
	var exits []int
	for i, branch := range branches[:last] {
		split := p.emit(instruction{op: opSplit, next: len(p.code) + 1, preferred: outlookOf(branch, after), other: rest[i+1]})
		p.compile(branch, after)
		exits = append(exits, p.emit(instruction{op: opJump}))
		p.code[split].target = len(p.code)
	}
	p.compile(branches[last], after)
	for _, exit := range exits {
		p.code[exit].target = len(p.code)
	}
}

func (p *Program) compileRepeat(n *node, after outlook) {
	body := n.parts[0]
	if body.kind == character && (!n.lazy || n.least == n.most) {
		// A shorter run helps only if what follows can start with one of the run's characters.
		overlaps := after.bytes.Without(body.class.leads) != after.bytes
		p.emit(instruction{op: opRun, class: body.class, slot: p.numberOf(body.class.bytes), least: n.least, most: n.most, other: after,
			undone: overlaps && n.least < n.most && !n.possessive})
		return
	}
	again := outlookOf(body, after)
	either := again.union(after)
	for turn := 0; turn < n.least && !p.isTooLarge(); turn++ {
		p.compile(body, either)
	}
	top := len(p.code)
	if body.kind == character && n.most == unbounded {
		p.emit(instruction{op: opSkip, slot: p.numberOf(body.class.bytes.Without(after.bytes))})
	}
	var splits []int
	for turn := n.least; turn < n.most && !p.isTooLarge(); turn++ {
		splits = append(splits, p.emit(instruction{op: opSplit}))
		if p.compile(body, either); n.most == unbounded {
			p.emit(instruction{op: opJump, target: top})
			break
		}
	}
	for _, split := range splits {
		in := &p.code[split]
		if in.next, in.preferred, in.target, in.other = split+1, again, len(p.code), after; n.lazy {
			in.next, in.preferred, in.target, in.other = in.target, after, in.next, again
		}
	}
}
