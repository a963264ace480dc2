package javaregex

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// maxFrames is far more than fit on a Java thread's stack.
const maxFrames = 1 << 16

// A frame is a way back to an instruction. That of a split has the offset to go on from. That of a run has its present
// end and, in floor, the least. That of a save has the slot's old value.
type frame struct{ instruction, at, floor int32 }

func (m *Matcher) push(instruction, at, floor int) {
	if len(m.stack) == maxFrames {
		m.giveUp()
		return
	}
	m.stack = append(m.stack, frame{int32(instruction), int32(at), int32(floor)})
}

// run returns where the first match from an instruction and an offset ends, in Java's order of preference, or -1.
func (m *Matcher) run(next, at int) int {
	code, text, base := m.program.code, m.text, len(m.stack)
	for {
		in := &code[next]
		next++
		switch in.op {
		case opLiteral:
			if at+in.size <= len(text) && (kernel.EightBytes(text, at)|in.fold)&in.mask == in.word {
				at += in.size
				continue
			}
		case opCharacter:
			if at < len(text) && text[at] < utf8.RuneSelf && in.class.bytes.Has(text[at]) {
				at++
				continue
			}
			if width := in.class.widthAt(text, at); width > 0 {
				at += width
				continue
			}
		case opRun:
			floor, after := at+in.least, 0
			if m.isASCII || in.class.isASCII {
				after = m.runs[in.slot].Span(&in.class.bytes, text[:min(at+in.most, len(text))], at)
			} else {
				floor, after = m.spanCharacters(in, at)
			}
			if m.steps -= 1 + (after-at)>>5; after >= floor {
				if at = after; in.undone && after > floor {
					m.push(next-1, after, floor)
				}
				continue
			}
		case opSkip:
			after := m.runs[in.slot].Span(&m.program.sets[in.slot], text, at)
			at, m.steps = after, m.steps-(after-at)>>5
			continue
		case opSplit:
			m.steps--
			preferred, other := in.preferred.admits(text, at), in.other.admits(text, at)
			if preferred && other {
				m.push(next-1, at, 0)
			}
			if next = in.target; preferred {
				next = in.next
			}
			if (preferred || other) && !m.Undecided() {
				continue
			}
		case opJump:
			next = in.target
			continue
		case opSave:
			if in.undone {
				m.push(next-1, int(m.slots[in.slot]), 0)
			}
			m.slots[in.slot] = int32(at)
			continue
		case opAssert:
			if m.isAt(in.node.place, at) {
				continue
			}
		case opReference:
			earlier := m.Group(in.slot / 2)
			if m.steps -= len(earlier) >> 5; m.slots[in.slot] >= 0 && bytes.HasPrefix(text[at:], earlier) {
				at += len(earlier)
				continue
			}
		case opEnclosed:
			if at = m.enclosed(in.node, next, at); at >= 0 {
				next = in.target
				continue
			}
		case opBehindEnd:
			if at == m.behindEnd {
				continue
			}
		case opAccept:
			m.stack = m.stack[:base]
			return at
		}
		if next, at = m.goBack(base); next < 0 {
			return -1
		}
	}
}

// goBack returns the latest choice that is still open above the stack's base, or -1.
func (m *Matcher) goBack(base int) (next, at int) {
	for m.steps -= 2; len(m.stack) > base && !m.Undecided(); {
		top := len(m.stack) - 1
		f := &m.stack[top]
		switch in := &m.program.code[f.instruction]; in.op {
		case opSplit:
			m.stack = m.stack[:top]
			return in.target, int(f.at)
		case opSave:
			m.slots[in.slot] = f.at
		default:
			shorter := f.at - 1
			for shorter >= f.floor && !in.other.bytes.Has(m.text[shorter]) {
				shorter--
			}
			if m.steps -= int(f.at-shorter) >> 2; shorter >= f.floor {
				f.at = shorter
				return int(f.instruction) + 1, int(shorter)
			}
		}
		m.stack = m.stack[:top]
	}
	return -1, 0
}

// spanCharacters returns where the shortest and the longest run end. The first is the greater if there is no run.
func (m *Matcher) spanCharacters(in *instruction, at int) (floor, after int) {
	text, count := m.text, 0
	for ; count < in.least; count++ {
		width := in.class.widthAt(text, at)
		if width == 0 {
			return at + 1, at
		}
		at += width
	}
	floor = at
	for ; count < in.most; count++ {
		if in.most == unbounded && at < len(text) && in.class.bytes.Has(text[at]) {
			at = m.runs[in.slot].Span(&in.class.bytes, text, at)
		}
		width := in.class.widthAt(text, at)
		if width == 0 {
			break
		}
		at += width
	}
	return floor, at
}

// enclosed matches an atomic group or a look-around, and returns the offset to go on from, or -1.
func (m *Matcher) enclosed(n *node, body, at int) int {
	m.steps--
	holds := false
	switch n.kind {
	case atomic:
		return m.run(body, at)
	case ahead:
		holds = m.run(body, at) >= 0
	default:
		m.behindEnd = at
		for from := at - n.parts[0].shortest; !holds && from >= max(at-n.parts[0].longest, 0); from-- {
			holds = anything.admits(m.text, from) && m.run(body, from) >= 0
		}
	}
	if holds == n.negated {
		return -1
	}
	return at
}

func (m *Matcher) isAt(where place, at int) bool {
	before, rest := m.text[:at], m.text[at:]
	switch where {
	case textStart:
		return at == 0
	case textEnd:
		return len(rest) == 0
	case wordEdge, notWordEdge:
		left, _ := utf8.DecodeLastRune(before)
		right, _ := utf8.DecodeRune(rest)
		return (at > 0 && m.isWord(left)) != (len(rest) > 0 && m.isWord(right)) == (where == wordEdge)
	}
	if len(rest) == 0 {
		return where != lineStart
	}
	if at > 0 && before[at-1] == '\r' && rest[0] == '\n' {
		return false
	}
	if where == lineStart {
		return at == 0 || endsLine(before[at-1])
	}
	return endsLine(rest[0]) && (where == lineEnd || len(rest) == 1 || string(rest) == "\r\n")
}

func endsLine(b byte) bool { return b == '\n' || b == '\r' }

// isWord gives up on the letters, digits and marks beyond ASCII, which are parts of words only before JDK 19.
func (m *Matcher) isWord(r rune) bool {
	if r >= utf8.RuneSelf && !unicode.In(r, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf) {
		m.giveUp()
	}
	return isLetter(r) || isDigit(r) || r == '_'
}
