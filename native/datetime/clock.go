package datetime

import (
	"math"
	"math/bits"
)

// Lengths of time.
const (
	SecondsPerDay   = 86_400
	MicrosPerMilli  = 1000
	MicrosPerSecond = 1000 * MicrosPerMilli
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// SafeYears bounds the years, before and after 0, in which every local time is a timestamp in every zone.
const SafeYears = 290_000

// FloorDivide returns a quotient that is rounded down, and its remainder. The divisor is positive.
func FloorDivide(x, divisor int64) (quotient, remainder int64) {
	quotient, remainder = x/divisor, x%divisor
	return quotient + remainder>>63, remainder + divisor&(remainder>>63)
}

// Seconds splits a timestamp into whole seconds and the microseconds after them.
func Seconds(micros int64) (seconds, fraction int64) { return FloorDivide(micros, MicrosPerSecond) }

// Micros is the inverse of Seconds. It returns false if that overflows.
func Micros(seconds, fraction int64) (micros int64, ok bool) {
	const most = math.MaxInt64 / MicrosPerSecond
	micros = seconds*MicrosPerSecond + fraction
	return micros, uint64(seconds+most+1) <= 2*most+1 && micros^seconds >= 0
}

// SplitDay splits a local time, in seconds, into its date and the seconds since midnight.
func SplitDay(local int64) (days int32, ofDay int64) {
	fromFirstDate := uint64(local + SecondsPerDay<<31)
	return int32(fromFirstDate/SecondsPerDay - 1<<31), int64(fromFirstDate % SecondsPerDay)
}

// Sum returns a + b, and false if that overflows.
func Sum(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// Product returns a * b, and false if that overflows.
func Product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-(a>>63)&b-(b>>63)&a == int64(low)>>63
}

// Date returns the date that the zone has at a timestamp.
func (z *Zone) Date(micros int64) int32 {
	seconds, _ := Seconds(micros)
	days, _ := SplitDay(seconds + z.Offset(seconds))
	return days
}

// ToLocal returns the local time at a timestamp. Like the methods below, it returns false on overflow.
func (z *Zone) ToLocal(micros int64) (int64, bool) {
	seconds, _ := Seconds(micros)
	return Sum(micros, z.Offset(seconds)*MicrosPerSecond)
}

// ToInstant returns the timestamp of a local time, as Instant chooses it.
func (z *Zone) ToInstant(local int64) (int64, bool) {
	seconds, fraction := Seconds(local)
	return Micros(z.Instant(seconds), fraction)
}

// Midnight returns the first timestamp of a date.
func (z *Zone) Midnight(days int32) (int64, bool) { return Micros(z.startOfDay(days), 0) }

// Add moves a timestamp by months and then days of the calendar, and then by elapsed microseconds.
func (z *Zone) Add(micros int64, months, days int32, elapsed int64) (int64, bool) {
	if months|days == 0 {
		return Sum(micros, elapsed)
	}
	seconds, fraction := Seconds(micros)
	if months != 0 {
		offset := z.Offset(seconds)
		date, ofDay := SplitDay(seconds + offset)
		date, ok := AddMonths(date, months)
		if !ok {
			return 0, false
		}
		seconds = z.InstantKeeping(int64(date)*SecondsPerDay+ofDay, offset)
	}
	if days != 0 {
		offset := z.Offset(seconds)
		seconds = z.InstantKeeping(seconds+offset+int64(days)*SecondsPerDay, offset)
	}
	micros, moved := Micros(seconds, fraction)
	micros, added := Sum(micros, elapsed)
	return micros, moved && added
}
