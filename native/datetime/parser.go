package datetime

import "bytes"

// A Parser reads times by one of Spark's patterns, strictly and in Locale.US. It is safe for concurrent use.
type Parser struct {
	steps      []step
	hourLetter byte
	// A text that fits the shapes, one for every eight bytes, is read by the layout. There may be none.
	shapes []shape
	layout layout
}

// NewParser returns nil for a pattern that is invalid, or has eras, the names of zones or localized offsets.
// It does not hold where spark.sql.legacy.timeParserPolicy is LEGACY.
func NewParser(pattern string) *Parser {
	steps, hourLetter, ok := compile(pattern, true)
	if !ok {
		return nil
	}
	p := &Parser{steps: steps, hourLetter: hourLetter}
	l, rest := layoutOf(steps)
	// Java cannot read some fixed widths, such as yyyyMMddHHmmssSSS. One text of the shape tells for all.
	_, outcome := p.Parse(bytes.ReplaceAll(l.template, []byte("0"), []byte("1")))
	if n := len(l.template); rest == nil && n >= 8 && outcome == Valid {
		p.layout = l
		for at := 0; at < n; at += 8 {
			p.shapes = append(p.shapes, shapeOf(l.template[min(at, n-8):]))
		}
	}
	return p
}

// Parse is DateTimeFormatter.parse, with Spark's defaults for missing fields. A valid reading never overflows.
// Where spark.sql.legacy.timeParserPolicy is EXCEPTION, Spark may raise an error for an invalid text.
func (p *Parser) Parse(text []byte) (Reading, Outcome) {
	if p.fitsLayout(text) {
		return p.layout.read(text)
	}
	var f fields
	rest, outcome := f.read(p.steps, text)
	switch {
	case outcome == Valid && len(rest) == 0:
		return f.resolve(p.hourLetter)
	case outcome == Undecided || mayFoldToASCII(text):
		return Reading{}, Undecided
	default:
		return Reading{}, Invalid
	}
}

// mayFoldToASCII looks for the letters that Java takes for i, k or s when it ignores case.
func mayFoldToASCII(text []byte) bool { return bytes.ContainsAny(text, "\u0130\u0131\u017F\u212A") }

func (p *Parser) fitsLayout(text []byte) bool {
	if p.shapes == nil || len(text) != len(p.layout.template) {
		return false
	}
	for i, s := range p.shapes {
		if _, ok := s.digits(text[min(8*i, len(text)-8):]); !ok {
			return false
		}
	}
	return true
}

func pairAt(text []byte, at int, absent int64) int64 {
	if at < 0 {
		return absent
	}
	return int64(10*(text[at]&15) + text[at+1]&15)
}

func (l *layout) read(text []byte) (r Reading, outcome Outcome) {
	year := int64(1970)
	if at := l.at[yearField]; at >= 0 {
		year = 100*pairAt(text, at, 0) + pairAt(text, at+2, 0)
	}
	days, isDate := MakeDate(year, pairAt(text, l.at[monthField], 1), pairAt(text, l.at[dayField], 1))
	local, isTime := localSeconds(days,
		pairAt(text, l.at[hourField], 0), pairAt(text, l.at[minuteField], 0), pairAt(text, l.at[secondField], 0))
	if at := l.at[fractionField]; at >= 0 {
		s := scanner{rest: text[at : at+l.fractionDigits]}
		fraction, _ := s.fraction()
		r.fraction = int32(fraction)
	}
	r.local = local
	return r, validIf(isDate && isTime)
}

// fields holds what a text has said so far.
type fields struct {
	values [parsedFields]int64
	seen   uint16
}

func (f *fields) has(which field) bool { return f.seen>>which&1 != 0 }

func (f *fields) or(which field, absent int64) int64 {
	if f.has(which) {
		return f.values[which]
	}
	return absent
}

func (f *fields) read(steps []step, text []byte) (rest []byte, outcome Outcome) {
	for i := range steps {
		var value int64
		s, n := &steps[i], 0
		switch s.kind {
		case literalStep:
			if !startsWith(text, s.text) {
				return nil, Invalid
			}
			text = text[len(s.text):]
			continue
		case optionalStep:
			before := *f
			if rest, outcome = f.read(s.optional, text); outcome == Undecided {
				return nil, Undecided
			} else if outcome == Valid {
				text = rest
			} else {
				*f = before
			}
			continue
		case numberStep:
			value, n, outcome = s.readNumber(text)
		case fractionStep:
			value, n = readDigits(text, s.most)
			value, outcome = value*powersOfTen[9-n], validIf(n > 0)
		case nameStep:
			value, n, outcome = s.readName(text)
		default:
			value, n, outcome = s.readOffset(text)
		}
		if outcome != Valid {
			return nil, outcome
		}
		if f.or(s.field, value) != value {
			return nil, Invalid
		}
		f.values[s.field], f.seen, text = value, f.seen|1<<s.field, text[n:]
	}
	return text, Valid
}

// startsWith ignores the case of ASCII letters.
func startsWith(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if difference := text[i] ^ prefix[i]; difference != 0 && (difference != 0x20 || !isLetter(prefix[i])) {
			return false
		}
	}
	return true
}

func readDigits(text []byte, most int) (value int64, n int) {
	for most = min(most, len(text)); n < most && isDigit(text[n]); n++ {
		value = 10*value + int64(text[n]-'0')
	}
	return value, n
}

func (s *step) readNumber(text []byte) (value int64, n int, outcome Outcome) {
	// A year of four letters or more has a plus sign exactly if it has more digits than that.
	padded, signs := s.letter == 'y' && s.count >= 4, 0
	if len(text) > 0 && s.most == anyDigits && (text[0] == '-' || text[0] == '+' && padded) {
		signs = 1
	}
	value, n = readDigits(text[signs:], s.most+s.reserved)
	if n < s.count {
		return 0, 0, Invalid
	}
	if s.reserved > 0 {
		value, n = readDigits(text[signs:], max(s.count, n-s.reserved))
	}
	switch {
	case n >= anyDigits:
		return 0, 0, Undecided
	case signs == 1 && text[0] == '-':
		return -value, n + 1, validIf(value != 0)
	case s.isShortYear():
		return 2000 + value, n, Valid
	default:
		return value, n + signs, validIf(!padded || (n > s.count) == (signs == 1))
	}
}

func (s *step) readName(text []byte) (value int64, n int, outcome Outcome) {
	for i, name := range s.names {
		if startsWith(text, name) {
			return s.first + int64(i), len(name), Valid
		}
	}
	return 0, 0, Invalid
}

func (s *step) readOffset(text []byte) (value int64, n int, outcome Outcome) {
	if startsWith(text, s.text) {
		return 0, len(s.text), Valid
	}
	if len(text) == 0 || text[0] != '+' && text[0] != '-' {
		return 0, 0, Invalid
	}
	hours, n, hasHours := readOffsetPart(text, 1, false)
	minutes, n, hasMinutes := readOffsetPart(text, n, s.colons)
	if !hasHours || !hasMinutes && s.count > 1 {
		return 0, 0, Invalid
	}
	if s.seconds {
		value, n, _ = readOffsetPart(text, n, s.colons)
	}
	if value += 3600*hours + 60*minutes; value > maxOffset {
		return 0, 0, Undecided
	}
	if text[0] == '-' {
		value = -value
	}
	return value, n, Valid
}

// readOffsetPart reads two digits, or stays where it is.
func readOffsetPart(text []byte, at int, colon bool) (value int64, end int, ok bool) {
	s := scanner{rest: text[at:]}
	if colon {
		s.expect(':')
	}
	value, n := readDigits(s.rest, 2)
	if s.failed || n < 2 || value > 59 {
		return 0, at, false
	}
	return value, len(text) - len(s.rest) + 2, true
}

func (f *fields) resolve(hourLetter byte) (r Reading, outcome Outcome) {
	year := f.or(yearField, 1970)
	if max(year, -year) > SafeYears {
		return r, Undecided
	}
	days, isDate := f.date(year)
	hour, outcome := f.hour(hourLetter)
	local, isTime := localSeconds(days, hour, f.values[minuteField], f.values[secondField])
	if !isDate || !isTime {
		return r, Invalid
	}
	return Reading{local, int32(f.values[fractionField] / 1000), int32(f.values[offsetField]), f.has(offsetField)}, outcome
}

func (f *fields) date(year int64) (days int32, ok bool) {
	if !f.has(dayOfYearField) {
		return MakeDate(year, f.or(monthField, 1), f.or(dayField, 1))
	}
	ordinal := f.values[dayOfYearField]
	if ordinal < 1 || ordinal > int64(365+leapDays(int32(year))) {
		return 0, false
	}
	days = Days(int32(year), 1, int32(ordinal))
	_, month, day := Civil(days)
	return days, f.or(monthField, int64(month)) == int64(month) && f.or(dayField, int64(day)) == int64(day)
}

func (f *fields) hour(letter byte) (hour int64, outcome Outcome) {
	hour, half := f.values[hourField], f.values[halfDayField]
	switch {
	case !f.has(hourField):
		return 12 * half, Valid
	case letter == 'h':
		return hour%12 + 12*half, validIf(1 <= hour && hour <= 12)
	case letter == 'K':
		return hour + 12*half, validIf(0 <= hour && hour < 12)
	case letter == 'k':
		if hour < 1 || hour > 24 {
			return 0, Invalid
		}
		hour %= 24
	}
	if f.or(halfDayField, hour/12) == hour/12 {
		return hour, Valid
	}
	// Java notices the conflict only if no field is missing between the hour and the finest one.
	if f.has(minuteField) && (f.has(secondField) || !f.has(fractionField)) {
		return 0, Invalid
	}
	return 0, Undecided
}
