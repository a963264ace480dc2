package datetime

import (
	"math"
	"strconv"
	"strings"
)

// A unit is one field of an interval.
type unit struct {
	name string
	// size is in months or microseconds.
	size int64
	// A field that comes first has at most so many digits. Any other follows its separator, and is below limit.
	digits    int
	separator byte
	limit     int64
}

var (
	yearMonthUnits = []unit{{"YEAR", 12, 10, 0, 0}, {"MONTH", 1, 10, '-', 12}}
	dayTimeUnits   = []unit{
		{"DAY", MicrosPerDay, 9, 0, 0}, {"HOUR", MicrosPerHour, 10, ' ', 24},
		{"MINUTE", MicrosPerMinute, 12, ':', 60}, {"SECOND", MicrosPerSecond, 13, ':', 60},
	}
)

// An IntervalType is the fields of a year-month or day-time interval, whose values are months or microseconds.
type IntervalType struct {
	units []unit
	// suffix is what follows the value in a literal.
	suffix      string
	isYearMonth bool
}

// IntervalTypeOf takes Spark's name of a type, such as "interval day to second", with or without the quotes of JSON.
// It returns nil for any other.
func IntervalTypeOf(name string) *IntervalType {
	fields, isInterval := strings.CutPrefix(strings.ToUpper(strings.Trim(name, `"`)), "INTERVAL ")
	for family, units := range [][]unit{yearMonthUnits, dayTimeUnits} {
		for first := range units {
			for last := first; isInterval && last < len(units); last++ {
				if last == first && fields == units[first].name || last > first && fields == units[first].name+" TO "+units[last].name {
					return &IntervalType{units: units[first : last+1], suffix: "' " + fields, isYearMonth: family == 0}
				}
			}
		}
	}
	return nil
}

// Unit returns the months or microseconds of the last field.
func (t *IntervalType) Unit() int64 { return t.units[len(t.units)-1].size }

// HasSeconds reports whether the last field is the second, which alone has a fraction.
func (t *IntervalType) HasSeconds() bool { return t.Unit() == MicrosPerSecond }

const intervalPrefix = "INTERVAL '"

// Append writes an interval as a cast does.
func (t *IntervalType) Append(dst []byte, value int64) []byte {
	dst = append(dst, intervalPrefix...)
	rest := uint64(value)
	if value < 0 {
		rest = -rest
		// Spark writes the sign of a count of years even if it is zero.
		dst = append(dst, '-')
	}
	for i, u := range t.units {
		n := rest / uint64(u.size)
		if rest -= n * uint64(u.size); i > 0 {
			dst = append(dst, u.separator)
		}
		if t.isYearMonth || u.size == MicrosPerDay {
			dst = strconv.AppendUint(dst, n, 10)
		} else {
			dst = appendPadded(dst, n, 2)
		}
	}
	if t.HasSeconds() {
		dst = appendFraction(dst, uint32(rest))
	}
	return append(dst, t.suffix...)
}

// Parse reads an interval as a cast does. It decides bare values, what Append writes, and texts that start as neither.
func (t *IntervalType) Parse(text []byte) (value int64, outcome Outcome) {
	text = trimmed(text)
	if end := len(text) - len(t.suffix); end > len(intervalPrefix) && startsWith(text, intervalPrefix) && startsWith(text[end:], t.suffix) {
		text = text[len(intervalPrefix):end]
	} else if len(text) == 0 || !isDigit(text[0]) && strings.IndexByte("+-|Ii", text[0]) < 0 {
		return 0, Invalid
	}
	s := scanner{rest: text}
	sign := s.sign()
	value, fits := Product(s.number(1, t.units[0].digits), t.units[0].size)
	var lesser int64
	for _, u := range t.units[1:] {
		s.expect(u.separator)
		n := s.number(1, 2)
		lesser, s.failed = lesser+n*u.size, s.failed || n >= u.limit
	}
	if t.HasSeconds() && s.take('.') {
		fraction, digits := s.fraction()
		// Spark loses the sign of a lone field of less than a second.
		losesSign := len(t.units) == 1 && sign < 0 && value == 0
		lesser, s.failed = lesser+fraction, s.failed || digits < 1 || digits > 9 || losesSign
	}
	value, added := Sum(value, lesser)
	if s.failed || len(s.rest) > 0 || !fits || !added || t.isYearMonth && value > math.MaxInt32 {
		return 0, Undecided
	}
	return sign * value, Valid
}
