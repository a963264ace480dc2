package datetime

import "encoding/binary"

// A Formatter writes times by one of Spark's patterns, in Locale.US. It is safe for concurrent use.
type Formatter struct {
	steps []step
	// The layout stands for the steps before afterLayout.
	layout      layout
	afterLayout []step
	// NeedsTime and NeedsZone say that the pattern asks for more than a date has, or a timestamp without a zone.
	// Spark does not format those as Append does.
	NeedsTime, NeedsZone bool
}

// NewFormatter returns nil for a pattern that is invalid, or has eras, the names of zones or localized offsets.
// It does not hold where spark.sql.legacy.timeParserPolicy is LEGACY.
func NewFormatter(pattern string) *Formatter {
	steps, _, ok := compile(pattern, false)
	if !ok {
		return nil
	}
	f := &Formatter{}
	f.add(steps)
	f.layout, f.afterLayout = layoutOf(f.steps)
	return f
}

// add opens optional sections, since a timestamp has all that they can ask for.
func (f *Formatter) add(steps []step) {
	for _, s := range steps {
		if s.kind == optionalStep {
			f.add(s.optional)
			continue
		}
		f.steps = append(f.steps, s)
		f.NeedsZone = f.NeedsZone || s.field == offsetField
		f.NeedsTime = f.NeedsTime || f.NeedsZone || s.field == halfDayField || hourField <= s.field && s.field <= fractionField
	}
}

// MaxLen bounds what Append and AppendDate write.
func (f *Formatter) MaxLen(zone *Zone) (n int) {
	for _, s := range f.steps {
		switch s.kind {
		case literalStep:
			n += len(s.text)
		case zoneStep:
			n += len(zone.id)
		default:
			n += len("1st quarter")
		}
	}
	return n
}

// A moment is what a pattern can ask of a time.
type moment struct {
	days, year, month, day int32
	ofDay, micros          uint32
	offset                 int64
	zone                   *Zone
}

// Append writes a timestamp as the zone shows it. One without a zone takes UTC.
func (f *Formatter) Append(dst []byte, micros int64, zone *Zone) []byte {
	seconds, fraction := Seconds(micros)
	offset := zone.Offset(seconds)
	days, ofDay := SplitDay(seconds + offset)
	return f.append(dst, &moment{days: days, ofDay: uint32(ofDay), micros: uint32(fraction), offset: offset, zone: zone})
}

// AppendDate writes a date.
func (f *Formatter) AppendDate(dst []byte, days int32) []byte {
	return f.append(dst, &moment{days: days, zone: UTC})
}

func (f *Formatter) append(dst []byte, m *moment) []byte {
	m.year, m.month, m.day = Civil(m.days)
	steps := f.steps
	if uint32(m.year) <= 9999 {
		start := len(dst)
		dst, steps = append(dst, f.layout.template...), f.afterLayout
		f.layout.fill(dst[start:], m)
	}
	for i := range steps {
		dst = steps[i].append(dst, m)
	}
	return dst
}

func putPair(text []byte, at int, n uint32) {
	if at >= 0 {
		binary.LittleEndian.PutUint16(text[at:], digitPair(n))
	}
}

func (l *layout) fill(text []byte, m *moment) {
	if at := l.at[yearField]; at >= 0 {
		putPair(text, at, uint32(m.year)/100)
		putPair(text, at+2, uint32(m.year)%100)
	}
	putPair(text, l.at[monthField], uint32(m.month))
	putPair(text, l.at[dayField], uint32(m.day))
	putPair(text, l.at[hourField], m.ofDay/3600)
	putPair(text, l.at[minuteField], m.ofDay/60%60)
	putPair(text, l.at[secondField], m.ofDay%60)
	if at := l.at[fractionField]; at >= 0 {
		putFraction(text[at:at+l.fractionDigits], m.micros)
	}
}

// putFraction writes the first digits of microseconds over zeros.
func putFraction(digits []byte, micros uint32) {
	for i := range min(len(digits), 6) {
		digits[i], micros = '0'+byte(micros/100_000), micros%100_000*10
	}
}

func (s *step) append(dst []byte, m *moment) []byte {
	switch s.kind {
	case literalStep:
		return append(dst, s.text...)
	case nameStep:
		return append(dst, s.names[int64(s.value(m))-s.first]...)
	case fractionStep:
		dst = append(dst, "000000000"[:s.count]...)
		putFraction(dst[len(dst)-s.count:], m.micros)
		return dst
	case offsetStep:
		return s.appendOffset(dst, m.offset)
	case zoneStep:
		return append(dst, m.zone.id...)
	}
	if s.field == yearField && !s.isShortYear() {
		return appendYear(dst, m.year, s.count)
	}
	return appendPadded(dst, uint64(s.value(m)), s.count)
}

func (s *step) value(m *moment) int32 {
	switch hour := int32(m.ofDay / 3600); s.letter {
	case 'y':
		return max(m.year, -m.year) % 100
	case 'M', 'L':
		return m.month
	case 'd':
		return m.day
	case 'D':
		return DayOfYear(m.days)
	case 'E':
		return Weekday(m.days)
	case 'Q', 'q':
		return (m.month + 2) / 3
	case 'a':
		return hour / 12
	case 'H':
		return hour
	case 'k':
		return (hour+23)%24 + 1
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'm':
		return int32(m.ofDay / 60 % 60)
	default:
		return int32(m.ofDay % 60)
	}
}

func (s *step) appendOffset(dst []byte, offset int64) []byte {
	size := uint64(max(offset, -offset))
	if !s.seconds {
		size -= size % 60
	}
	switch {
	case size == 0:
		return append(dst, s.text...)
	case offset < 0:
		dst = append(dst, '-')
	default:
		dst = append(dst, '+')
	}
	dst = appendPadded(dst, size/3600, 2)
	if s.count > 1 || size%3600 != 0 {
		dst = s.appendOffsetPart(dst, size/60%60)
	}
	if size%60 != 0 {
		dst = s.appendOffsetPart(dst, size%60)
	}
	return dst
}

func (s *step) appendOffsetPart(dst []byte, n uint64) []byte {
	if s.colons {
		dst = append(dst, ':')
	}
	return binary.LittleEndian.AppendUint16(dst, digitPair(n))
}
