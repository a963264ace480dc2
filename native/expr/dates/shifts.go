package dates

import (
	"strconv"
	"strings"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// The engine has no type for a calendar interval, so a literal one comes as these options, and as no argument.
const (
	monthsOption = "interval.value.months"
	daysOption   = "interval.value.days"
	microsOption = "interval.value.microseconds"
)

func shifts() []expr.Function {
	const days = capability.Integers &^ long
	functions := []expr.Function{
		expr.Define("DateAdd", expr.Always(combineDays(kernel.Add[int32])), date, days).Cheap(),
		expr.Define("DateSub", expr.Always(combineDays(kernel.Subtract[int32])), date, days).Cheap(),
		expr.Define("AddMonths", expr.Always(expr.Binary(datetime.AddMonths)), date, integer).Deferring(overflows),
		expr.Define("DateAddYMInterval", expr.Always(expr.Binary(datetime.AddMonths)), date, yearMonth).Deferring(overflows),
		expr.Define("DateAddInterval", bindDatePlusCalendar, date).Reading(monthsOption, daysOption, microsOption).Deferring(overflows),
		expr.Define("TimestampAddYMInterval", inZone(0, bindPlusMonths), stamps, yearMonth).Reading(ZoneOption).Deferring(overflows),
		expr.Define("TimestampAdd", inZone(1, bindTimestampAdd), integer|long, stamps).Reading(ZoneOption, "unit").Deferring(overflows),
	}
	for _, name := range []string{"TimestampAddInterval", "TimeAdd"} { // in Spark 4.1 and 3.5
		functions = append(functions,
			expr.Define(name, inZone(0, bindPlusDayTime), stamps, dayTime).Reading(ZoneOption).Deferring(overflows),
			expr.Define(name, inZone(0, bindPlusCalendar), stamps).
				Reading(ZoneOption, monthsOption, daysOption, microsOption).Deferring(overflows))
	}
	return functions
}

// combineDays wraps around as Spark does, also in ANSI mode.
func combineDays(combine func(dst, a, b []int32)) expr.Kernel {
	return func(c *expr.Call) {
		var second []int32
		if c.Args[1].Type.Kind.Width() == 4 {
			second = expr.Values[int32](c, 1)
		} else {
			second = kernel.Convert(expr.Scratch[int32](c), expr.Integers(c, 1))
		}
		combine(expr.Results[int32](c), expr.Values[int32](c, 0), second)
	}
}

func bindPlusMonths(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return expr.Binary(func(micros int64, months int32) (int64, bool) { return zone.Add(micros, months, 0, 0) })
}

func bindPlusDayTime(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	if zone.IsUTC() {
		return expr.Binary(datetime.Sum)
	}
	return expr.Binary(func(micros, span int64) (int64, bool) {
		return zone.Add(micros, 0, int32(span/datetime.MicrosPerDay), span%datetime.MicrosPerDay)
	})
}

func calendarInterval(site *expr.Site) (months, days int32, micros int64, ok bool) {
	var parts [3]int64
	for i, option := range []string{monthsOption, daysOption, microsOption} {
		var err error
		if parts[i], err = strconv.ParseInt(site.Options[option], 10, 64); err != nil {
			return 0, 0, 0, false
		}
	}
	return int32(parts[0]), int32(parts[1]), parts[2], true
}

func bindPlusCalendar(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	months, days, elapsed, ok := calendarInterval(site)
	if !ok {
		return nil
	}
	return expr.Unary(func(micros int64) (int64, bool) { return zone.Add(micros, months, days, elapsed) })
}

func bindDatePlusCalendar(site *expr.Site) expr.Kernel {
	months, days, elapsed, ok := calendarInterval(site)
	if !ok || elapsed != 0 {
		return nil
	}
	return expr.Unary(func(start int32) (int32, bool) {
		moved, ok := datetime.AddMonths(start, months)
		return moved + days, ok && int64(moved+days) == int64(moved)+int64(days)
	})
}

// A unit of timestampadd and timestampdiff is so many months, days or microseconds.
type unit struct{ months, days, micros int64 }

var units = map[string]unit{
	"YEAR": {months: 12}, "QUARTER": {months: 3}, "MONTH": {months: 1}, "WEEK": {days: 7}, "DAY": {days: 1},
	"HOUR": {micros: datetime.MicrosPerHour}, "MINUTE": {micros: datetime.MicrosPerMinute},
	"SECOND": {micros: datetime.MicrosPerSecond}, "MILLISECOND": {micros: datetime.MicrosPerMilli}, "MICROSECOND": {micros: 1},
}

func unitName(site *expr.Site) string { return strings.ToUpper(site.Options["unit"]) }

func bindTimestampAdd(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	u, known := units[strings.Replace(unitName(site), "DAYOFYEAR", "DAY", 1)]
	if !known {
		return nil
	}
	return func(c *expr.Call) {
		quantities, out := expr.Integers(c, 0), expr.Results[int64](c)
		for row, micros := range expr.Values[int64](c, 1) {
			amount, fits := datetime.Product(quantities[row], u.months+u.days+u.micros)
			var ok bool
			switch {
			case u.micros != 0:
				out[row], ok = datetime.Sum(micros, amount)
			case u.days != 0:
				out[row], ok = zone.Add(micros, 0, int32(amount), 0)
			default:
				out[row], ok = zone.Add(micros, int32(amount), 0, 0)
			}
			if !fits || !ok || u.micros == 0 && amount != int64(int32(amount)) {
				c.Defer(row)
			}
		}
	}
}
