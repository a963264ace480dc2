package javaregex

import (
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/codepoint"
	"github.com/gluten-go/gluten-go/native/kernel"
)

const (
	// A text may take baseSteps and stepsPerByte for each byte. Java would need as many, so giving up costs little.
	baseSteps    = 1 << 20
	stepsPerByte = 64
)

// rareLineEnds are the line terminators besides \n and \r.
var rareLineEnds = [][]byte{[]byte("\u0085"), []byte("\u2028"), []byte("\u2029")}

// A Matcher finds the matches of a program in a text, one after the other. Its zero value is ready for Reset.
type Matcher struct {
	program *Program
	text    []byte
	// slots has the start and the end of each saved group, or -1.
	slots [2 * (MaxGroup + 1)]int32
	stack []frame
	// starts looks for where a match may start, and each of runs for the bytes of one of the program's sets.
	starts kernel.Cursor
	runs   [maxSets]kernel.Cursor
	// steps is what is left of the text's allowance, and negative once the text is undecided.
	steps              int
	behindEnd          int
	isASCII, hasLooked bool
}

// Reset starts on a text, which must be followed by memory.Slack readable bytes.
func (m *Matcher) Reset(program *Program, text []byte) {
	m.program, m.text, m.hasLooked, m.starts = program, text, false, kernel.Cursor{}
	for i := range program.sets {
		m.runs[i] = kernel.Cursor{}
	}
	m.steps = baseSteps + stepsPerByte*len(text)
	if m.isASCII = kernel.AllASCII(text); !m.isASCII && !program.decides(text) {
		m.giveUp()
	}
}

func (p *Program) decides(text []byte) bool {
	if !utf8.Valid(text) {
		return false
	}
	if p.seesLines && rareLineLeads.Find(text, 0) < len(text) {
		for _, lineEnd := range rareLineEnds {
			if kernel.Index(text, lineEnd) >= 0 {
				return false
			}
		}
	}
	if p.readsUnicode {
		settled := codepoint.Settled()
		for _, r := range string(text) {
			if !settled.Has(r) {
				return false
			}
		}
	}
	return !p.splitsPairs || pairLeads.Find(text, 0) == len(text)
}

var rareLineLeads, pairLeads = func() (rare, pairs kernel.ByteSet) {
	for _, lineEnd := range rareLineEnds {
		rare.Add(lineEnd[0], lineEnd[0])
	}
	pairs.Add(0xF0, 0xFF)
	return rare, pairs
}()

func (m *Matcher) giveUp() { m.steps = -1 }

// Undecided reports whether only Java can match the text. All that the matcher has said of it is then void.
func (m *Matcher) Undecided() bool { return m.steps < 0 }

// Start returns the offset of the match.
func (m *Matcher) Start() int { return int(m.slots[0]) }

// End returns the offset after the match.
func (m *Matcher) End() int { return int(m.slots[1]) }

// Group returns the text of a saved group, which is empty if the group took no part in the match.
func (m *Matcher) Group(number int) []byte {
	if start := m.slots[2*number]; start >= 0 {
		return m.text[start:m.slots[2*number+1]]
	}
	return m.text[:0]
}

// Next is Java's find. Once it returns false, it must not be called again before Reset.
func (m *Matcher) Next() bool {
	p, text, at := m.program, m.text, 0
	switch {
	case m.Undecided():
		return false
	case !m.hasLooked:
		if m.hasLooked = true; p.required != nil && kernel.Index(text, p.required) < 0 {
			return false
		}
	case p.isAnchored || m.End() == len(text) && m.Start() == len(text):
		return false
	case m.Start() < m.End():
		at = m.End()
	case pairLeads.Has(text[m.End()]):
		// After an empty match Java moves on by one UTF-16 unit.
		m.giveUp()
		return false
	default:
		at = m.End() + widthOf(text[m.End()])
	}
	switch {
	case p.lone != nil:
		if at = m.starts.Find(&p.lone.bytes, text, at); at == len(text) {
			return false
		}
		after := at + widthOf(text[at])
		if p.isRun {
			after = m.starts.Span(&p.lone.bytes, text, after)
		}
		return m.found(at, after)
	case p.isLiteral:
		at = p.nextStart(&m.starts, text, at)
		return at >= 0 && m.found(at, at+len(p.prefix))
	default:
		return m.seek(at)
	}
}

func (m *Matcher) found(start, after int) bool {
	m.slots[0], m.slots[1] = int32(start), int32(after)
	return true
}

func (m *Matcher) seek(at int) bool {
	p, text := m.program, m.text
	if p.saved&p.optional != 0 {
		for slot := 2; slot < 2*(p.groups+1); slot++ {
			m.slots[slot] = -1
		}
	}
	m.stack = m.stack[:0]
	for {
		if !p.isAnchored {
			if at = p.nextStart(&m.starts, text, at); at < 0 {
				return false
			}
		}
		if after := m.run(0, at); after >= 0 {
			return m.found(at, after)
		}
		if p.isAnchored || at == len(text) || m.Undecided() {
			return false
		}
		next := at + widthOf(text[at])
		if p.leading != nil {
			next = max(next, m.runs[p.leadingSet].Span(&p.leading.bytes, text, at))
		}
		at = next
	}
}

// Matches is Reset and Next, for a caller that asks nothing about the match. Backtracking skips through most texts
// faster than an automaton can read them, so that takes over only where backtracking drags.
func (m *Matcher) Matches(program *Program, text []byte) bool {
	m.Reset(program, text)
	if program.automaton == nil || m.Undecided() {
		return m.Next()
	}
	allowance := m.steps
	m.steps = 16 + len(text)/4
	if found := m.Next(); !m.Undecided() {
		return found
	}
	m.steps, m.hasLooked, m.starts = allowance, false, kernel.Cursor{}
	if a := program.automaton(); a != nil && a.reads(text) {
		return a.matches(text)
	}
	return m.Next()
}
