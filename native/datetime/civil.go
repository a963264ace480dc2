// Package datetime owns the calendar: Spark's proleptic Gregorian one. It imports no other engine package.
package datetime

// Years here start in March, so that the leap day comes last.
const (
	daysPerEra = 146_097 // 400 years
	// originEras puts the origin before the earliest date, and epochDay is 1970-01-01 from there.
	originEras = 14_700
	epochDay   = 719_468 + originEras*daysPerEra
)

// Civil returns the date that is so many days after 1970-01-01. Months and days count from 1.
func Civil(days int32) (year, month, day int32) {
	quarterDays := 4*uint64(int64(days)+epochDay) + 3
	century, ofCentury := quarterDays/daysPerEra, quarterDays%daysPerEra|3
	years, ofYear := 100*century+ofCentury/1461, ofCentury%1461/4
	// Five months from March take 153 days, and the pattern repeats.
	fifths := 5*ofYear + 2
	months := fifths/153 + 2
	return int32(int64(years+months/12) - 400*originEras), int32(months%12 + 1), int32(fifths%153/5 + 1)
}

// Days is the inverse of Civil. A day past the month's end runs into the next month.
func Days(year, month, day int32) int32 {
	months := 12*(int64(year)+400*originEras) + int64(month) - 3
	years := months / 12
	return int32(365*years + years/4 - years/100 + years/400 + (153*(months%12)+2)/5 + int64(day) - 1 - epochDay)
}
