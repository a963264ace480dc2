// Package javaregex owns regular expressions with the meaning of java.util.regex, matched on UTF-8. It imports
// codepoint and kernel.
//
// It gives Java's answer or none. Parse refuses a pattern that is invalid, or whose meaning rests on how Java's matcher
// happens to be built. A Matcher leaves a text undecided where JDKs differ on it, or where the work grows too large.
package javaregex

import "math"

const unbounded = math.MaxInt32

type kind uint8

const (
	character kind = iota // one of class
	sequence
	choice
	repeat
	capture
	assertion
	reference // to the group of that number
	atomic
	ahead
	behind
)

// A place is what an assertion asks of a position.
type place uint8

const (
	textStart place = iota
	textEnd
	lastLineEnd // the end, or before a line terminator that ends the text
	lineStart
	lineEnd
	wordEdge
	notWordEdge
)

// A node is a part of a parsed pattern.
type node struct {
	kind        kind
	parts       []*node
	class       *class
	place       place
	number      int
	least, most int
	lazy        bool
	// possessive is set only on the repeat of a character. Other possessive repeats are atomic nodes.
	possessive bool
	// loops is false for the quantifier "?", which Java treats as a choice.
	loops   bool
	negated bool
	// shortest and longest bound the bytes of a match.
	shortest, longest int
}

// contains reports whether the node or one below it passes a test.
func (n *node) contains(test func(*node) bool) bool {
	for _, part := range n.parts {
		if part.contains(test) {
			return true
		}
	}
	return test(n)
}

// isFixed reports whether the node offers no choice of how much to match.
func (n *node) isFixed() bool {
	if n.kind == ahead || n.kind == behind {
		return true
	}
	for _, part := range n.parts {
		if !part.isFixed() {
			return false
		}
	}
	return n.kind != choice && n.least == n.most
}

// Groups is a set of capturing groups, with a bit for each number.
type Groups uint64

// MaxGroup is the highest number that a group may have.
const MaxGroup = 63

// Has reports whether a number is that of a group in the set.
func (g Groups) Has(number int) bool { return uint(number) <= MaxGroup && g>>number&1 != 0 }

// A Pattern is a parsed regular expression. It never changes.
type Pattern struct {
	root   *node
	groups int
	names  map[string]int
	// known are the groups whose text is that of their last turn in the match. Java does not undo a capture made in
	// an atomic group, a look-around or a loop of fixed length, so others may hold the text of a failed attempt.
	known Groups
	// optional are the groups that a match may skip or repeat, and referenced those that the pattern itself reads.
	optional, referenced Groups
	// readsUnicode says that the pattern's meaning depends on Unicode's tables.
	readsUnicode bool
	// seesLines says that it tells line terminators from other characters.
	seesLines bool
}

// Known returns the groups whose text a Matcher can give. Group 0 is the whole match.
func (p *Pattern) Known() Groups { return p.known }

type surroundings struct{ inLoop, optional, hidden bool }

func (p *Pattern) classifyGroups(n *node, around surroundings) {
	switch n.kind {
	case capture:
		p.classify(n, around)
	case choice:
		around.optional = true
	case atomic, ahead, behind:
		around.hidden = true
	case repeat:
		around.optional = true
		if body := n.parts[0]; n.loops && body.isFixed() {
			// Java keeps such a loop's own group right, unless a loop around it runs it again.
			if body.kind == capture && !around.inLoop {
				p.classify(body, around)
			}
			around.hidden = true
		}
		around.inLoop = around.inLoop || n.loops
	}
	for _, part := range n.parts {
		p.classifyGroups(part, around)
	}
}

func (p *Pattern) classify(group *node, around surroundings) {
	if !around.hidden {
		p.known |= 1 << group.number
	}
	if around.optional {
		p.optional |= 1 << group.number
	}
}
