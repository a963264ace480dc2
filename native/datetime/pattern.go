package datetime

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPatternLen bounds the depth of optional sections, and the length of a result.
const maxPatternLen = 256

// A field is a part of a time that a pattern's letter stands for.
type field uint8

const (
	yearField field = iota
	monthField
	dayField
	hourField
	minuteField
	secondField
	fractionField // in nanoseconds
	dayOfYearField
	halfDayField
	offsetField
	parsedFields
	weekdayField
	quarterField
)

type stepKind uint8

const (
	literalStep stepKind = iota
	numberStep
	fractionStep
	nameStep
	offsetStep
	zoneStep
	optionalStep
)

// A step is one printer or parser of a java.time.format.DateTimeFormatter.
type step struct {
	kind  stepKind
	field field
	// letter is the pattern's, and count how often it came.
	letter byte
	count  int
	// A number has from count to most digits, and leaves those that the numbers right after it need.
	most, reserved int
	// text is a literal, or what stands for an offset of zero.
	text string
	// names has the text of each value from first on.
	names []string
	first int64
	// An offset is written with colons or without, and to the second or the minute.
	colons, seconds bool
	optional        []step
}

// anyDigits is the most that Java reads for a number whose width is open.
const anyDigits = 19

func (s *step) isShortYear() bool { return s.letter == 'y' && s.count == 2 }

// A compiler reads a pattern in Spark's dialect. It accepts only what it can reproduce, and only what Spark accepts.
type compiler struct {
	rest    string
	parsing bool
	failed  bool
	// hourLetter is the letter of the pattern's hours.
	hourLetter byte
}

func compile(pattern string, parsing bool) (steps []step, hourLetter byte, ok bool) {
	// Spark splits such a pattern at its quotes by other rules than Java's.
	splitsOddly := parsing && strings.Contains(pattern, "S") && strings.Contains(pattern, "''")
	if len(pattern) > maxPatternLen || !utf8.ValidString(pattern) || splitsOddly || parsing && strings.ContainsFunc(pattern, mayHaveCase) {
		return nil, 0, false
	}
	c := compiler{rest: pattern, parsing: parsing}
	steps = c.section(false)
	return steps, c.hourLetter, !c.failed
}

// mayHaveCase holds for what a parser cannot match by bytes, or by ASCII's cases.
func mayHaveCase(r rune) bool {
	return r < ' ' || r >= utf8.RuneSelf && !unicode.In(r, unicode.Han, unicode.Hangul, unicode.P, unicode.Zs)
}

func (c *compiler) section(optional bool) (steps []step) {
	// base is the number that starts the present run of numbers, if one does.
	base := -1
	for c.rest != "" && !c.failed {
		first, next := c.rest[0], step{text: c.rest[:1]}
		c.rest = c.rest[1:]
		switch {
		case isLetter(first):
			after := strings.TrimLeft(c.rest, next.text)
			next, c.rest = c.letters(first, 1+len(c.rest)-len(after)), after
		case first == '\'':
			next.text = c.quoted()
		case first == '[':
			next = step{kind: optionalStep, optional: c.section(true)}
		case first == ']' && optional:
			return steps
		case strings.IndexByte("]{}#", first) >= 0:
			c.failed = true
		}
		switch last := len(steps) - 1; {
		case next.kind == literalStep && last >= 0 && steps[last].kind == literalStep:
			steps[last].text += next.text
			continue
		case next.kind != numberStep && (next.kind != fractionStep || next.count > 1):
			base = -1
		case base >= 0 && next.count == next.most:
			steps[base].reserved += next.most
		default:
			if base >= 0 {
				steps[base].reserved = 0
			}
			base = len(steps)
		}
		steps = append(steps, next)
	}
	return steps
}

// quoted reads to the closing quote. Two quotes stand for one.
func (c *compiler) quoted() string {
	for end := 0; end < len(c.rest); end++ {
		if strings.HasPrefix(c.rest[end:], "''") {
			end++
		} else if c.rest[end] == '\'' {
			text := strings.ReplaceAll(c.rest[:end], "''", "'")
			if c.rest = c.rest[end+1:]; text == "" {
				return "'"
			}
			return text
		}
	}
	c.failed = true
	return ""
}

var numberFields = map[byte]field{
	'M': monthField, 'L': monthField, 'd': dayField, 'H': hourField, 'k': hourField, 'K': hourField, 'h': hourField,
	'm': minuteField, 's': secondField, 'Q': quarterField, 'q': quarterField,
}

func (c *compiler) letters(letter byte, count int) step {
	s := step{kind: numberStep, letter: letter, count: count, most: anyDigits}
	switch numeric, isNumber := numberFields[letter]; {
	case letter == 'y' && count <= 6:
		if count == 2 {
			s.most = 2
		}
	case isNumber && count <= 2:
		if s.field = numeric; count == 2 {
			s.most = 2
		}
	case letter == 'D' && count <= 3:
		if s.field = dayOfYearField; count > 1 {
			s.most = 3
		}
	case letter == 'S' && count <= 9:
		s.kind, s.field, s.most = fractionStep, fractionField, count
	case numeric == monthField && count <= 4:
		s.name(monthField, 1, MonthNames, count == 3)
	case numeric == quarterField && count == 3:
		s.name(quarterField, 1, []string{"Q1", "Q2", "Q3", "Q4"}, false)
	case numeric == quarterField && count == 4:
		s.name(quarterField, 1, []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}, false)
	case letter == 'E' && count <= 4:
		s.name(weekdayField, 0, DayNames, count <= 3)
	case letter == 'a' && count == 1:
		s.name(halfDayField, 0, []string{"AM", "PM"}, false)
	case letter == 'Z' && count <= 3:
		s.offset(2, "+0000")
	case letter == 'Z' && count == 5, letter == 'X' && count <= 5:
		s.offset(count, "Z")
	case letter == 'x' && count <= 5:
		s.offset(count, [...]string{1: "+00", "+0000", "+00:00", "+0000", "+00:00"}[count])
	case letter == 'V' && count == 2 && !c.parsing:
		s.kind, s.field = zoneStep, offsetField
	default:
		c.failed = true
	}
	if c.parsing && s.field == hourField {
		c.failed, c.hourLetter = c.failed || c.hourLetter != 0 && c.hourLetter != letter, letter
	}
	c.failed = c.failed || c.parsing && s.field > parsedFields
	return s
}

func (s *step) name(f field, first int64, names []string, short bool) {
	s.kind, s.field, s.first = nameStep, f, first
	for _, name := range names {
		if short {
			name = name[:3]
		}
		s.names = append(s.names, name)
	}
}

// offset takes the form that so many letters X have. With one, minutes of zero are left out.
func (s *step) offset(form int, zero string) {
	s.kind, s.field, s.count, s.text = offsetStep, offsetField, form, zero
	s.colons, s.seconds = form == 3 || form == 5, form >= 4
}

// A layout is the start of a pattern whose parts all have fixed places, in the years 0 to 9999.
type layout struct {
	// template has a 0 for each digit.
	template []byte
	// at has the place of each field, or -1.
	at             [fractionField + 1]int
	fractionDigits int
}

// layoutOf returns the layout of the first steps, and the steps after it.
func layoutOf(steps []step) (l layout, rest []step) {
	for f := range l.at {
		l.at[f] = -1
	}
	for i := range steps {
		s := &steps[i]
		if s.kind == literalStep && !strings.Contains(s.text, "0") {
			l.template = append(l.template, s.text...)
			continue
		}
		fixed := s.kind == fractionStep || s.kind == numberStep &&
			(s.letter == 'y' && s.count == 4 || s.count == 2 && strings.IndexByte("MdHms", s.letter) >= 0)
		if !fixed || l.at[s.field] >= 0 {
			return l, steps[i:]
		}
		if l.at[s.field] = len(l.template); s.kind == fractionStep {
			l.fractionDigits = s.count
		}
		l.template = append(l.template, "000000000"[:s.count]...)
	}
	return l, nil
}
