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
		expr.Define("LastDay", total(lastDay), date),
		expr.Define("NextDay", bindNextDay, date, literalText).Reading("failOnError"),
	}
}

// startOf returns the function that gives the first day of a period, or nil if the word names none.
func startOf(period string) func(days int32) int32 {
	switch period {
	case "WEEK":
		return func(days int32) int32 { return nextDay(days-7, 0) }
	case "MON", "MONTH", "MM":
		return func(days int32) int32 { return days - dayOfMonth(days) + 1 }
	case "QUARTER":
		return func(days int32) int32 {
			year, month, _ := datetime.Civil(days)
			return datetime.Days(year, month-(month-1)%3, 1)
		}
	case "YEAR", "YYYY", "YY":
		return func(days int32) int32 { return days - datetime.DayOfYear(days) + 1 }
	default:
		return nil
	}
}

func bindTruncDate(site *expr.Site) expr.Kernel {
	period, known := keyword(site.Args[1])
	start := startOf(period)
	// Spark lets the other periods wrap around.
	checked := period == "QUARTER"
	switch site.NeverDefers = !checked; {
	case !known:
		return nil
	case start == nil:
		return allNull
	}
	return func(c *expr.Call) {
		out := expr.Results[int32](c)
		for row, days := range expr.Values[int32](c, 0) {
			if out[row] = start(days); checked && out[row] > days {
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
	if start := startOf(period); start != nil {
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

func truncateCalendar(zone *datetime.Zone, start func(days int32) int32) expr.Kernel {
	return func(c *expr.Call) {
		// Short passes let the processor overlap rows.
		dates, out := expr.Scratch[int32](c), expr.Results[int64](c)
		each(dates, localSeconds(c, 1, zone), func(local int64) int32 {
			days, _ := datetime.SplitDay(local)
			return start(days)
		})
		for row, days := range dates {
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

func bindNextDay(site *expr.Site) expr.Kernel {
	word, known := keyword(site.Args[1])
	for weekday, name := range datetime.DayNames {
		if known && (len(word) == 2 || len(word) == 3 || len(word) == len(name)) && strings.EqualFold(word, name[:len(word)]) {
			return func(c *expr.Call) {
				wanted := int32(weekday)
				each(expr.Results[int32](c), expr.Values[int32](c, 0), func(days int32) int32 { return nextDay(days, wanted) })
			}
		}
	}
	if !known || failsOnError(site) {
		return nil
	}
	return allNull
}
