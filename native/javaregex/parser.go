package javaregex

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxSourceBytes = 8 << 10
	maxDepth       = 40
	maxCount       = 1 << 16
	maxBehindBytes = 1 << 10

	// quoted marks a character of the source that stood between \Q and \E, and end follows the last one.
	quoted = 1 << 30
	end    = -1
)

type flags uint8

// In the order of flagLetters.
const (
	ignoreCase flags = 1 << iota
	multiline
	dotAll
	unicodeCase
)

const flagLetters = "imsu"

type parser struct {
	Pattern
	source    []rune
	at, depth int
	flags     flags
	closed    map[int]*node
	// lineBreaks counts the uses of \R so far.
	lineBreaks int
	refused    bool
}

// Parse returns a pattern, or nil if only Java can say what the source means.
func Parse(source string) *Pattern {
	if len(source) > maxSourceBytes || !utf8.ValidString(source) {
		return nil
	}
	p := &parser{source: markQuoted([]rune(source)), closed: map[int]*node{}, Pattern: Pattern{names: map[string]int{}, known: 1}}
	if p.root = p.choice(); p.refused || p.peek() != end {
		return nil
	}
	if p.classifyGroups(p.root, surroundings{}); p.referenced&^p.known != 0 {
		return nil
	}
	pattern := p.Pattern
	return &pattern
}

func markQuoted(source []rune) (marked []rune) {
	for inQuote := false; len(source) > 0; {
		switch isEscape := len(source) > 1 && source[0] == '\\'; {
		case isEscape && (inQuote && source[1] == 'E' || !inQuote && source[1] == 'Q'):
			inQuote, source = !inQuote, source[2:]
		case inQuote:
			marked, source = append(marked, source[0]|quoted), source[1:]
		case isEscape:
			marked, source = append(marked, source[:2]...), source[2:]
		default:
			marked, source = append(marked, source[0]), source[1:]
		}
	}
	return marked
}

// refuse skips the rest of the source, which ends every loop.
func (p *parser) refuse() *node {
	p.refused, p.at = true, len(p.source)
	return &node{kind: sequence}
}

func (p *parser) peekAt(distance int) rune {
	if p.at+distance >= len(p.source) {
		return end
	}
	return p.source[p.at+distance]
}

func (p *parser) peek() rune { return p.peekAt(0) }

func (p *parser) next() rune {
	r := p.peek()
	p.at++
	return r
}

// take skips some characters if they come next.
func (p *parser) take(wanted string) bool {
	for i, r := range wanted {
		if p.peekAt(i) != r {
			return false
		}
	}
	p.at += len(wanted)
	return true
}

func (p *parser) expect(wanted string) {
	if !p.take(wanted) {
		p.refuse()
	}
}

func (p *parser) choice() *node {
	branches := []*node{p.sequence()}
	for p.take("|") {
		branches = append(branches, p.sequence())
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return choiceOf(branches...)
}

func (p *parser) sequence() *node {
	var parts []*node
	for r := p.peek(); r != end && r != '|' && r != ')'; r = p.peek() {
		lineBreaks, isLineBreak := p.lineBreaks, r == '\\' && p.peekAt(1) == 'R'
		part := p.atom()
		if part == nil {
			continue
		}
		if quantifier := p.peek(); quantifier == '?' || quantifier == '*' || quantifier == '+' || quantifier == '{' {
			// Java takes \R for a fixed length, and so may not go back into it.
			if isLineBreak {
				part = wrap(atomic, part)
			} else if p.lineBreaks > lineBreaks {
				return p.refuse()
			}
			part = p.quantified(part)
		}
		parts = append(parts, part)
	}
	return sequenceOf(parts...)
}

// atom returns nil for a group that only sets flags.
func (p *parser) atom() *node {
	switch r := p.next(); r {
	case '(':
		return p.group()
	case '[':
		return characterOf(p.bracketed())
	case '\\':
		return p.escape()
	case '.':
		if p.flags&dotAll != 0 {
			return characterOf(runes{}.complement())
		}
		// The rarer line terminators leave a text undecided.
		p.seesLines = true
		return characterOf(between("\n\n\r\r").complement())
	case '^':
		return p.anchor(textStart, lineStart)
	case '$':
		return p.anchor(lastLineEnd, lineEnd)
	case '?', '*', '+', '{':
		return p.refuse()
	default:
		return characterOf(p.literal(r &^ quoted))
	}
}

func (p *parser) anchor(ofText, ofLine place) *node {
	if p.flags&multiline != 0 {
		return p.assertion(ofLine)
	}
	return p.assertion(ofText)
}

func (p *parser) assertion(where place) *node {
	p.seesLines = p.seesLines || where == lastLineEnd || where == lineStart || where == lineEnd
	return &node{kind: assertion, place: where}
}

func (p *parser) quantified(body *node) *node {
	n := &node{kind: repeat, most: unbounded, loops: true}
	switch p.next() {
	case '?':
		n.most, n.loops = 1, false
	case '+':
		n.least = 1
	case '{':
		if n.least = p.count(); !p.take(",") {
			n.most = n.least
		} else if p.peek() != '}' {
			n.most = p.count()
		}
		p.expect("}")
	}
	// What a turn that matches nothing does depends on which kind of loop Java picks.
	if n.most < max(n.least, 1) || body.longest == 0 || n.loops && body.shortest == 0 {
		return p.refuse()
	}
	n.shortest, n.longest = min(n.least*body.shortest, unbounded), min(n.most*body.longest, unbounded)
	n.parts, n.lazy = []*node{body}, p.take("?")
	if n.lazy || !p.take("+") {
		return n
	}
	if n.possessive = body.kind == character; n.possessive {
		return n
	}
	n.parts[0] = wrap(atomic, body)
	return wrap(atomic, n)
}

func (p *parser) count() int {
	count, digits := p.number(10, 6)
	if digits == 0 || count > maxCount {
		p.refuse()
	}
	return count
}

// group starts after the parenthesis.
func (p *parser) group() *node {
	outside := p.flags
	var n *node
	switch {
	case !p.take("?"):
		n = p.capture()
	case p.take(">"):
		n = wrap(atomic, p.body())
	case p.peek() == '=' || p.peek() == '!':
		n = p.lookAround(ahead)
	case p.peek() == '<' && (p.peekAt(1) == '=' || p.peekAt(1) == '!'):
		p.at++
		if n = p.lookAround(behind); n.parts[0].longest > maxBehindBytes || n.parts[0].contains(confusesLookBehind) {
			p.refuse()
		}
	case p.take("<"):
		name := p.name()
		if p.names[name] != 0 {
			p.refuse()
		}
		p.names[name] = p.groups + 1
		n = p.capture()
	default:
		if p.flags |= p.flagList(); p.take("-") {
			p.flags &^= p.flagList()
		}
		if p.take(")") {
			return nil
		}
		p.expect(":")
		n = p.body()
	}
	p.flags = outside
	return n
}

// confusesLookBehind reports whether Java may refuse to work out a length for a node, or get it wrong.
func confusesLookBehind(n *node) bool {
	return n.kind >= reference || n.kind == repeat && n.loops && n.parts[0].kind != character
}

func (p *parser) body() *node {
	if p.depth++; p.depth > maxDepth {
		return p.refuse()
	}
	n := p.choice()
	p.depth--
	p.expect(")")
	return n
}

func (p *parser) capture() *node {
	if p.groups == MaxGroup {
		return p.refuse()
	}
	p.groups++
	number := p.groups
	n := wrap(capture, p.body())
	n.number, p.closed[number] = number, n
	return n
}

func (p *parser) lookAround(direction kind) *node {
	negated := p.next() == '!'
	return &node{kind: direction, negated: negated, parts: []*node{p.body()}}
}

func (p *parser) flagList() (set flags) {
	for ; strings.ContainsRune(flagLetters, p.peek()); p.at++ {
		set |= 1 << strings.IndexRune(flagLetters, p.peek())
	}
	return set
}

// name reads that of a group, and the bracket that ends it.
func (p *parser) name() string {
	var name []rune
	for isLetter(p.peek()) || len(name) > 0 && isDigit(p.peek()) {
		name = append(name, p.next())
	}
	if p.expect(">"); len(name) == 0 {
		p.refuse()
	}
	return string(name)
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

func characterOf(members runes) *node {
	n := &node{kind: character, class: newClass(members), shortest: 1, longest: utf8.UTFMax}
	if n.class.isASCII {
		n.longest = 1
	}
	return n
}

func wrap(k kind, body *node) *node {
	return &node{kind: k, parts: []*node{body}, shortest: body.shortest, longest: body.longest}
}

func sequenceOf(parts ...*node) *node {
	n := &node{kind: sequence, parts: slices.Clip(parts)}
	for _, part := range parts {
		n.shortest, n.longest = min(n.shortest+part.shortest, unbounded), min(n.longest+part.longest, unbounded)
	}
	return n
}

func choiceOf(branches ...*node) *node {
	n := &node{kind: choice, parts: branches, shortest: unbounded}
	for _, branch := range branches {
		n.shortest, n.longest = min(n.shortest, branch.shortest), max(n.longest, branch.longest)
	}
	return n
}
