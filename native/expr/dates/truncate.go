package dates

import (
	"strings"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
)

func truncations() []expr.Function {
	return []expr.Function{
		expr.Define("TruncDate", bindTruncDate, date, literalText).Deferring(overflows),
		expr.Define("TruncTimestamp", inZone(1, bindTruncTimestamp), literalText, stamp).Reading(ZoneOption).Deferring(overflows),
		ofDate("LastDay", lastDay),
		expr.Define("NextDay", bindNextDay, date, literalText).Reading("failOnError"),
	}
}

var (
	weekStart    = tabulate(func(days int32) int32 { return nextDay(days-7, 0) })
	monthStart   = tabulate(func(days int32) int32 { return days - dayOfMonth(days) + 1 })
	yearStart    = tabulate(func(days int32) int32 { return days - datetime.DayOfYear(days) + 1 })
	quarterStart = tabulate(func(days int32) int32 {
		year, month, _ := datetime.Civil(days)
		return datetime.Days(year, month-(month-1)%3, 1)
	})
	periodStarts = map[string]*dateFunction{
		"WEEK": weekStart, "MON": monthStart, "MONTH": monthStart, "MM": monthStart,
		"QUARTER": quarterStart, "YEAR": yearStart, "YYYY": yearStart, "YY": yearStart,
	}
)

func bindTruncDate(site *expr.Site) expr.Kernel {
	period, known := keyword(site.Args[1])
	start := periodStarts[period]
	// Spark lets the other periods wrap around.
	switch site.NeverDefers = start != quarterStart; {
	case !known:
		return nil
	case start == nil:
		return allNull
	case start != quarterStart:
		return start.kernel
	}
	return func(c *expr.Call) {
		dates := expr.Values[int32](c, 0)
		for row, first := range start.apply(expr.Results[int32](c), dates) {
			if first > dates[row] {
				c.Defer(row)
			}
		}
	}
}

func bindTruncTimestamp(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	period, known := keyword(site.Args[0])
	if !known {
		return nil
	}
	switch period {
	case "MINUTE":
		return truncateClock(zone, 60)
	case "HOUR":
		return truncateClock(zone, 3600)
	case "DAY", "DD":
		return truncateClock(zone, datetime.SecondsPerDay)
	}
	if start := periodStarts[period]; start != nil {
		return truncateCalendar(zone, start)
	}
	site.NeverDefers = true
	unit := map[string]int64{"MICROSECOND": 1, "MILLISECOND": datetime.MicrosPerMilli, "SECOND": datetime.MicrosPerSecond}[period]
	if unit == 0 {
		return allNull
	}
	return func(c *expr.Call) {
		each(expr.Results[int64](c), expr.Values[int64](c, 1), func(micros int64) int64 {
			_, fraction := datetime.Seconds(micros)
			return micros - int64(uint32(fraction)%uint32(unit))
		})
	}
}

func truncateClock(zone *datetime.Zone, unitSeconds uint32) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Results[int64](c)
		for row, micros := range expr.Values[int64](c, 1) {
			seconds, _ := datetime.Seconds(micros)
			offset := zone.Offset(seconds)
			start := seconds + offset - int64(secondOfDay(seconds+offset)%unitSeconds)
			var ok bool
			if out[row], ok = datetime.Micros(zone.InstantKeeping(start, offset), 0); !ok {
				c.Defer(row)
			}
		}
	}
}

func truncateCalendar(zone *datetime.Zone, start *dateFunction) expr.Kernel {
	return func(c *expr.Call) {
		dates, out := localDates(expr.Scratch[int32](c), c, 1, zone), expr.Results[int64](c)
		for row, days := range start.apply(dates, dates) {
			var ok bool
			if out[row], ok = zone.Midnight(days); !ok {
				c.Defer(row)
			}
		}
	}
}

func lastDay(days int32) int32 {
	year, month, day := datetime.Civil(days)
	return days - day + datetime.MonthLength(year, month)
}

// nextDay takes 0 for Monday, and wraps around where Spark does.
func nextDay(days, weekday int32) int32 {
	const thursday = 3
	return days + 1 + (((weekday+7-thursday)%7-1-days)%7+7)%7
}

var nextDays = func() (functions [7]*dateFunction) {
	for weekday := range int32(7) {
		functions[weekday] = tabulate(func(days int32) int32 { return nextDay(days, weekday) })
	}
	return functions
}()

func bindNextDay(site *expr.Site) expr.Kernel {
	word, known := keyword(site.Args[1])
	for weekday, name := range datetime.DayNames {
		if known && (len(word) == 2 || len(word) == 3 || len(word) == len(name)) && strings.EqualFold(word, name[:len(word)]) {
			return nextDays[weekday].kernel
		}
	}
	if !known || failsOnError(site) {
		return nil
	}
	return allNull
}
