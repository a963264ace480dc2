package javaregex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/codepoint"
)

var (
	escapedPlaces   = map[rune]place{'A': textStart, 'z': textEnd, 'Z': lastLineEnd, 'b': wordEdge, 'B': notWordEdge}
	escapedControls = map[rune]rune{'a': '\a', 'e': 0x1B, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
	// casedClasses take in the other case too where case is ignored.
	casedClasses = []string{"Lower", "Upper", "Ll", "Lu", "Lt", "IsLl", "IsLu", "IsLt"}
)

// escape starts after a backslash that is outside brackets.
func (p *parser) escape() *node {
	if where, isPlace := escapedPlaces[p.peek()]; isPlace {
		p.at++
		return p.assertion(where)
	}
	switch r := p.peek(); {
	case isDigit(r) && r != '0':
		number := int(p.next() - '0')
		for isDigit(p.peek()) && 10*number+int(p.peek()-'0') <= p.groups {
			number = 10*number + int(p.next()-'0')
		}
		return p.reference(number)
	case p.take("k<"):
		return p.reference(p.names[p.name()])
	case p.take("R"):
		p.lineBreaks++
		return choiceOf(sequenceOf(characterOf(between("\r\r")), characterOf(between("\n\n"))), characterOf(between(escapedClasses['v'])))
	}
	if members := p.escapedClass(); members != nil {
		return characterOf(members)
	}
	return characterOf(p.literal(p.escapedCharacter()))
}

func (p *parser) reference(number int) *node {
	group := p.closed[number]
	if group == nil || p.flags&ignoreCase != 0 {
		return p.refuse()
	}
	p.referenced |= 1 << number
	return &node{kind: reference, number: number, shortest: group.shortest, longest: group.longest}
}

// escapedClass reads what follows a backslash if that is a class, and otherwise returns nil.
func (p *parser) escapedClass() (members runes) {
	letter := p.peek()
	switch ends := escapedClasses[letter|0x20]; {
	case ends != "":
		p.at++
		members = between(ends)
	case letter|0x20 == 'p':
		p.at++
		members = p.property()
	default:
		return nil
	}
	if letter < 'a' {
		return members.complement()
	}
	return members
}

func (p *parser) property() runes {
	var letters []rune
	if p.take("{") {
		for isLetter(p.peek()) {
			letters = append(letters, p.next())
		}
		p.expect("}")
	} else {
		letters = append(letters, p.next())
	}
	name := string(letters)
	members := between(posixClasses[name])
	if members == nil {
		members, p.readsUnicode = unicodeClass(name), true
	}
	if members == nil || p.flags&ignoreCase != 0 && slices.Contains(casedClasses, name) {
		p.refuse()
	}
	return members
}

// escapedCharacter starts after a backslash.
func (p *parser) escapedCharacter() rune {
	r := p.next()
	value, digits, needed := int(r), 0, 0
	switch {
	case escapedControls[r] != 0:
		return escapedControls[r]
	case r == '0':
		needed = 1
		if value, digits = p.number(8, 3); value > 0xFF {
			value, p.at = value/8, p.at-1
		}
	case r == 'x' && p.take("{"):
		needed = 1
		value, digits = p.number(16, 6)
		p.expect("}")
	case r == 'x':
		needed = 2
		value, digits = p.number(16, needed)
	case r == 'u':
		needed = 4
		if value, digits = p.number(16, needed); utf16.IsSurrogate(rune(value)) && p.take(`\u`) {
			low, _ := p.number(16, needed)
			if value = int(utf16.DecodeRune(rune(value), rune(low))); value == utf8.RuneError {
				p.refuse()
			}
		}
	case isLetter(r) || isDigit(r):
		p.refuse()
	}
	if digits < needed || !utf8.ValidRune(rune(value)) {
		p.refuse()
		return 0
	}
	return rune(value)
}

func (p *parser) number(base, mostDigits int) (value, digits int) {
	for ; digits < mostDigits && p.peek() < utf8.RuneSelf; digits++ {
		digit := strings.IndexRune("0123456789abcdef"[:base], unicode.ToLower(p.peek()))
		if digit < 0 {
			break
		}
		value, p.at = value*base+digit, p.at+1
	}
	return value, digits
}

// literal returns the characters that one matches under the flags.
func (p *parser) literal(r rune) runes {
	if p.flags&ignoreCase != 0 && p.flags&unicodeCase != 0 {
		// Whether the sharp s matches its capital depends on the characters beside it.
		if !codepoint.Settled().Has(r) || unicode.ToLower(r) == 'ß' {
			p.refuse()
			return nil
		}
		r = unicode.ToLower(unicode.ToUpper(r))
	}
	return p.literals(runeRange{r, r})
}

func (p *parser) literals(r runeRange) runes {
	if p.flags&ignoreCase == 0 {
		return runes{r}
	}
	beyondASCII := p.flags&unicodeCase != 0
	p.readsUnicode = p.readsUnicode || beyondASCII
	return inEitherCase(r, beyondASCII)
}

// bracketed starts after the opening bracket. It takes an intersection only as [...&&[...]].
func (p *parser) bracketed() (members runes) {
	if p.depth++; p.depth > maxDepth {
		p.refuse()
	}
	negated := p.take("^")
	for isFirst := true; isFirst || !p.take("]"); isFirst = false {
		switch {
		case p.peek() == end:
			p.refuse()
			return nil
		case p.take("["):
			members = append(members, p.bracketed()...)
		case p.take("&&"):
			p.expect("[")
			if members = members.intersection(p.bracketed()); isFirst || p.peek() != ']' {
				p.refuse()
			}
		default:
			members = append(members, p.member()...)
		}
	}
	if p.depth--; negated {
		return members.complement()
	}
	return members.normalized()
}

// member reads a character, a range or an escaped class between brackets.
func (p *parser) member() runes {
	first := p.next()
	if first == '\\' {
		if p.peek() == 'v' && p.peekAt(1) == '-' { // Java reads this \v as one character.
			p.refuse()
		}
		if members := p.escapedClass(); members != nil {
			return members
		}
		first = p.escapedCharacter()
	}
	if first &^= quoted; p.peek() != '-' || p.peekAt(1) == '[' || p.peekAt(1) == ']' {
		return p.literal(first)
	}
	p.at++
	last := p.next()
	if last == '\\' {
		last = p.escapedCharacter()
	}
	if last &^= quoted; last < first {
		p.refuse()
		return nil
	}
	return p.literals(runeRange{first, last})
}
