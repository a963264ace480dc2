package datetime

import (
	"bytes"
	"encoding/binary"
)

// An Outcome is what a parser makes of a text.
type Outcome uint8

// The outcomes.
const (
	Valid Outcome = iota
	// Invalid is a text that Spark's parser rejects too.
	Invalid
	// Undecided is a text that only Spark can judge.
	Undecided
)

func validIf(ok bool) Outcome {
	if ok {
		return Valid
	}
	return Invalid
}

// A Reading is the local time that a text gives, and the offset if it has one.
type Reading struct {
	local            int64 // in seconds
	fraction, offset int32
	// HasZone says that the text named a zone or an offset.
	HasZone bool
}

// Date returns the date as it was written.
func (r Reading) Date() int32 {
	days, _ := SplitDay(r.local)
	return days
}

// Local returns the timestamp without a zone, ignoring any in the text, or false on overflow.
func (r Reading) Local() (int64, bool) { return Micros(r.local, int64(r.fraction)) }

// In returns the timestamp, taking a zone unless the text had one, or false on overflow.
func (r Reading) In(zone *Zone) (int64, bool) {
	if r.HasZone {
		return Micros(r.local-int64(r.offset), int64(r.fraction))
	}
	return Micros(zone.Instant(r.local), int64(r.fraction))
}

func localSeconds(days int32, hour, minute, second int64) (int64, bool) {
	return int64(days)*SecondsPerDay + 3600*hour + 60*minute + second, uint64(hour) < 24 && uint64(minute) < 60 && uint64(second) < 60
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// trimmed is UTF8String.trimAll.
func trimmed(text []byte) []byte {
	for len(text) > 0 && (text[0] <= ' ' || text[0] == 0x7F) {
		text = text[1:]
	}
	for len(text) > 0 && (text[len(text)-1] <= ' ' || text[len(text)-1] == 0x7F) {
		text = text[:len(text)-1]
	}
	return text
}

// A scanner reads a text from the left, and remembers whether any step failed.
type scanner struct {
	rest   []byte
	failed bool
}

func (s *scanner) take(c byte) bool {
	if len(s.rest) == 0 || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) expect(c byte) { s.failed = !s.take(c) || s.failed }

func (s *scanner) sign() int64 {
	if s.take('-') {
		return -1
	}
	s.take('+')
	return 1
}

// number reads all the digits that come next, and fails unless there are from least to most.
func (s *scanner) number(least, most int) (value int64) {
	n := 0
	for ; n < len(s.rest) && isDigit(s.rest[n]); n++ {
		value = 10*value + int64(s.rest[n]-'0')
	}
	s.rest, s.failed = s.rest[n:], s.failed || n < least || n > most
	return value
}

// fraction reads all the digits that come next, and returns the first six as microseconds.
func (s *scanner) fraction() (micros int64, digits int) {
	for ; digits < len(s.rest) && isDigit(s.rest[digits]); digits++ {
		if digits < 6 {
			micros = 10*micros + int64(s.rest[digits]-'0')
		}
	}
	s.rest = s.rest[digits:]
	return micros * powersOfTen[6-min(digits, 6)], digits
}

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// date reads a year and perhaps a month and a day. Nothing may follow unless all three are there.
func (s *scanner) date(yearDigits int) int32 {
	if len(s.rest) >= 10 && (len(s.rest) == 10 || !isDigit(s.rest[10])) {
		first, firstOK := yearAndMonth.digits(s.rest)
		last, lastOK := monthAndDay.digits(s.rest[2:])
		if firstOK && lastOK {
			days, ok := MakeDate(100*pair(first, 0)+pair(first, 2), pair(first, 5), pair(last, 6))
			s.rest, s.failed = s.rest[10:], !ok
			return days
		}
	}
	sign := s.sign()
	year, month, day, whole := sign*s.number(4, yearDigits), int64(1), int64(1), false
	if s.take('-') {
		if month = s.number(1, 2); s.take('-') {
			day, whole = s.number(1, 2), true
		}
	}
	days, ok := MakeDate(year, month, day)
	s.failed = s.failed || !ok || !whole && len(s.rest) > 0
	return days
}

// clock reads an hour and perhaps a minute and a second. Nothing may follow unless all three are there.
func (s *scanner) clock() (hour, minute, second int64) {
	if len(s.rest) >= 8 && (len(s.rest) == 8 || !isDigit(s.rest[8])) {
		if word, ok := timeOfDay.digits(s.rest); ok {
			s.rest = s.rest[8:]
			return pair(word, 0), pair(word, 3), pair(word, 6)
		}
	}
	if hour = s.number(1, 2); s.take(':') {
		if minute = s.number(1, 2); s.take(':') {
			return hour, minute, s.number(1, 2)
		}
	}
	s.failed = s.failed || len(s.rest) > 0
	return hour, minute, 0
}

// A shape is eight bytes, each of which is either fixed or any digit.
type shape struct{ template, bias uint64 }

var yearAndMonth, monthAndDay, timeOfDay = shapeOf([]byte("0000-00-")), shapeOf([]byte("00-00-00")), shapeOf([]byte("00:00:00"))

// shapeOf takes a 0 for any digit.
func shapeOf(template []byte) shape {
	s := shape{template: binary.LittleEndian.Uint64(template)}
	for i, c := range template[:8] {
		bias := uint64(0x7F)
		if c == '0' {
			bias -= 9
		}
		s.bias |= bias << (8 * i)
	}
	return s
}

// digits returns the value of each of a text's first eight bytes, if they have the shape.
func (s shape) digits(text []byte) (word uint64, ok bool) {
	word = binary.LittleEndian.Uint64(text) ^ s.template
	// The bias carries a byte that is too large into its top bit.
	return word, (word|(word+s.bias))&0x8080808080808080 == 0
}

func pair(digits uint64, at int) int64 {
	return int64(10*uint8(digits>>(8*at)) + uint8(digits>>(8*at+8)))
}

// ParseDate is Spark's stringToDate. It decides every text.
func ParseDate(text []byte) (days int32, outcome Outcome) {
	s := scanner{rest: trimmed(text)}
	days = s.date(7)
	return days, validIf(!s.failed && (len(s.rest) == 0 || s.rest[0] == ' ' || s.rest[0] == 'T'))
}

// ParseTimestamp is Spark's stringToTimestamp. It leaves undecided the names of zones, and times with no date,
// which are today's.
func ParseTimestamp(text []byte, zone *Zone) (micros int64, outcome Outcome) {
	reading, outcome := Read(text)
	if outcome != Valid {
		return 0, outcome
	}
	micros, ok := reading.In(zone)
	return micros, validIf(ok)
}

// ParseLocal is Spark's stringToTimestampWithoutTimeZone. A zone in the text is ignored if it is allowed.
func ParseLocal(text []byte, allowZone bool) (micros int64, outcome Outcome) {
	reading, outcome := Read(text)
	if outcome != Valid {
		return 0, outcome
	}
	micros, ok := reading.Local()
	return micros, validIf(ok && (allowZone || !reading.HasZone))
}

// Read parses a timestamp as a cast does.
func Read(text []byte) (r Reading, outcome Outcome) {
	text = trimmed(text)
	s := scanner{rest: text}
	days := s.date(6)
	if s.failed {
		return r, judgeTimeAlone(text)
	}
	var hour, minute, second int64
	if len(s.rest) > 0 {
		if !s.take(' ') {
			s.expect('T')
		}
		hour, minute, second = s.clock()
	}
	local, ok := localSeconds(days, hour, minute, second)
	if s.failed || !ok {
		return r, Invalid
	}
	if r.local = local; s.take('.') {
		fraction, _ := s.fraction()
		r.fraction = int32(fraction)
	}
	if len(s.rest) == 0 {
		return r, Valid
	}
	for len(s.rest) > 1 && s.rest[0] <= ' ' {
		s.rest = s.rest[1:]
	}
	offset, outcome := ParseOffset(s.rest)
	r.offset, r.HasZone = int32(offset), true
	return r, outcome
}

func judgeTimeAlone(text []byte) Outcome {
	s := scanner{rest: text}
	marked := s.take('T')
	if s.number(1, 2); !s.failed && (marked || s.take(':')) {
		return Undecided
	}
	return Invalid
}

// ParseOffset is Spark's getZoneId for UTC and fixed offsets. What may name a region is undecided.
func ParseOffset(name []byte) (seconds int64, outcome Outcome) {
	rest := name
	if len(name) > 0 && name[0] > '9' {
		for _, prefix := range [...]string{"Z", "UTC", "GMT", "UT"} {
			if string(name) == prefix {
				return 0, Valid
			} else if prefix != "Z" && bytes.HasPrefix(name, []byte(prefix)) {
				rest = name[len(prefix):]
				break
			}
		}
	}
	if len(rest) == 0 || rest[0] != '+' && rest[0] != '-' {
		return 0, judgeRegion(name)
	}
	s := scanner{rest: rest}
	sign := s.sign()
	hours, minutes := s.number(1, 6), int64(0)
	switch digits := len(rest) - 1 - len(s.rest); {
	case digits == 4:
		hours, minutes = hours/100, hours%100
	case digits == 6:
		hours, minutes, seconds = hours/10_000, hours/100%100, hours%100
	case digits > 2:
		return 0, Invalid
	case s.take(':'):
		// A minute of one digit must come last.
		if minutes = s.number(min(len(s.rest), 2), 2); s.take(':') {
			seconds = s.number(2, 2)
		}
	}
	total := 3600*hours + 60*minutes + seconds
	ends := len(s.rest) == 0 && isDigit(rest[len(rest)-1])
	return sign * total, validIf(!s.failed && ends && minutes < 60 && seconds < 60 && total <= maxOffset)
}

func judgeRegion(name []byte) Outcome {
	if len(name) < 2 || !isLetter(name[0]) {
		return Invalid
	}
	for _, c := range name {
		if !isLetter(c) && !isDigit(c) && bytes.IndexByte([]byte("/~._+-"), c) < 0 {
			return Invalid
		}
	}
	return Undecided
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }
