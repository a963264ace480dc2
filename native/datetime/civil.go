// Package datetime owns the calendar, which is Spark's proleptic Gregorian one, the rules of time zones, and the
// text of dates, timestamps and intervals. It imports kernel.
//
// A date counts days from 1970-01-01, and a timestamp microseconds. A local time is what a zone's clocks show,
// counted as if that were UTC. Zones work in seconds, so that no timestamp overflows on the way.
package datetime

import "github.com/gluten-go/gluten-go/native/kernel"

// Years here start in March, so that the leap day comes last.
const (
	daysPerEra = 146_097 // 400 years
	// originEras puts the origin before the earliest date, and epochDay is 1970-01-01 from there.
	originEras = 14_700
	epochDay   = 719_468 + originEras*daysPerEra
	// january is the day on which it starts, in a year from March.
	january = 306
	// The years of the least and the greatest date.
	minYear, maxYear = -5_877_641, 5_881_580
)

// fromMarch returns the year that started on the last first of March, and the days since.
func fromMarch(days int64) (year int32, ofYear uint32) {
	quarterDays := 4*uint64(days+epochDay) + 3
	ofCentury := uint32(quarterDays%daysPerEra) | 3
	return int32(100*uint32(quarterDays/daysPerEra)+ofCentury/1461) - 400*originEras, ofCentury % 1461 / 4
}

// Civil returns the date that is so many days after 1970-01-01. Months and days count from 1.
func Civil(days int32) (year, month, day int32) {
	year, ofYear := fromMarch(int64(days))
	// Five months from March take 153 days, and the pattern repeats.
	fifths, late := 5*ofYear+2, int32(kernel.Bit(ofYear >= january))
	return year + late, int32(fifths/153) + 3 - 12*late, int32(fifths%153/5 + 1)
}

// Days is the inverse of Civil. A day past the month's end runs into the next month.
func Days(year, month, day int32) int32 { return int32(monthStart(monthNumber(year, month))) + day - 1 }

// monthNumber counts from the origin.
func monthNumber(year, month int32) uint32 { return uint32(12*(year+400*originEras) + month - 3) }

func monthStart(number uint32) int64 {
	years := number / 12
	return int64(365*uint64(years)+uint64(years/4-years/100+years/400+(153*(number%12)+2)/5)) - epochDay
}

// MakeDate is Days for fields that may be out of range.
func MakeDate(year, month, day int64) (days int32, ok bool) {
	if year < minYear || year > maxYear || uint64(month-1) >= 12 || day < 1 {
		return 0, false
	}
	wide := monthStart(monthNumber(int32(year), int32(month))) + day - 1
	return int32(wide), day <= int64(MonthLength(int32(year), int32(month))) && wide == int64(int32(wide))
}

// leapDays is 1 in a leap year, and otherwise 0.
func leapDays(year int32) int32 {
	// A multiple of 100 is one of 25, and one of 400 is also one of 16.
	return int32(kernel.Bit(year&(3+12*int32(kernel.Bit(year%25 == 0))) == 0))
}

// MonthLength returns the days of a month from 1 to 12.
func MonthLength(year, month int32) int32 {
	const beyond28 = 0x3BBEECC // two bits for each month
	return 28 + beyond28>>(2*uint32(month)&31)&3 + leapDays(year)&int32(kernel.Bit(month == 2))
}

// Year is the first result of Civil.
func Year(days int32) int32 {
	year, ofYear := fromMarch(int64(days))
	return year + int32(kernel.Bit(ofYear >= january))
}

// DayOfYear counts from 1.
func DayOfYear(days int32) int32 {
	_, day := ordinalDate(int64(days))
	return day
}

func ordinalDate(days int64) (year, day int32) {
	year, ofYear := fromMarch(days)
	late := int32(kernel.Bit(ofYear >= january))
	return year + late, int32(ofYear) - january + 1 + (1-late)*(365+leapDays(year))
}

// Weekday returns 0 for Monday, up to 6 for Sunday.
func Weekday(days int32) int32 { return int32(uint64(int64(days)+7<<31+3) % 7) }

// Week returns the ISO week and its year, which is that of its Thursday.
func Week(days int32) (year, week int32) {
	year, day := ordinalDate(int64(days) + int64(3-Weekday(days)))
	return year, (day + 6) / 7
}

// AddMonths stops at the end of a month that is too short. It returns false if the result is no date.
func AddMonths(days, months int32) (int32, bool) {
	year, ofYear := fromMarch(int64(days))
	fifths := 5*ofYear + 2
	number := 12*(int64(year)+400*originEras) + int64(fifths/153) + int64(months)
	if uint64(number) >= 1<<30 {
		return 0, false
	}
	sum := monthStart(uint32(number)) + int64(fifths%153/5)
	if fifths%153/5 >= 28 {
		sum = min(sum, monthStart(uint32(number)+1)-1)
	}
	return int32(sum), sum == int64(int32(sum))
}

// The names of Locale.US. The short form of each is its first three letters.
var (
	MonthNames = []string{
		"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
	}
	DayNames = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
)
