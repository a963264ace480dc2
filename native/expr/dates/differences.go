package dates

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

func differences() []expr.Function {
	return []expr.Function{
		expr.Define("DateDiff", expr.Always(combineDays(kernel.Subtract[int32])), date, date).Cheap(),
		expr.Define("SubtractDates", expr.Always(expr.Binary(subtractDates)), date, date).Returning(dayTime).Deferring(overflows),
		expr.Define("SubtractTimestamps", inZone(0, bindSubtractTimestamps), stamps, stamps).
			Returning(dayTime).Reading(ZoneOption).Deferring(overflows),
		expr.Define("TimestampDiff", inZone(1, bindTimestampDiff), stamps, stamps).Reading(ZoneOption, "unit").Deferring(overflows),
		expr.Define("MonthsBetween", inZone(0, bindMonthsBetween), stamp, stamp, capability.Bool).Reading(ZoneOption).Deferring(overflows),
	}
}

func subtractDates(end, start int32) (int64, bool) {
	return datetime.Product(int64(end)-int64(start), datetime.MicrosPerDay)
}

// localDifference is in microseconds on the zone's clocks.
func localDifference(zone *datetime.Zone, end, start int64) (int64, bool) {
	end, endFits := zone.ToLocal(end)
	start, startFits := zone.ToLocal(start)
	difference := end - start
	return difference, endFits && startFits && (end^start)&(end^difference) >= 0
}

func bindSubtractTimestamps(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return expr.Binary(func(end, start int64) (int64, bool) { return localDifference(zone, end, start) })
}

func bindTimestampDiff(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	u, known := units[unitName(site)]
	switch {
	case !known:
		return nil
	case u.months != 0:
		return expr.Binary(func(start, end int64) (int64, bool) {
			start, startFits := zone.ToLocal(start)
			end, endFits := zone.ToLocal(end)
			return wholeMonths(start, end) / u.months, startFits && endFits
		})
	}
	size := u.days*datetime.MicrosPerDay + u.micros
	return expr.Binary(func(start, end int64) (int64, bool) {
		difference, ok := localDifference(zone, end, start)
		return difference / size, ok
	})
}

// wholeMonths counts from one local time to another, as LocalDateTime.until does.
func wholeMonths(start, end int64) int64 {
	startDate, startTime := datetime.FloorDivide(start, datetime.MicrosPerDay)
	endDate, endTime := datetime.FloorDivide(end, datetime.MicrosPerDay)
	later, earlier := kernel.Bit(endDate > startDate), kernel.Bit(endDate < startDate)
	endDate += int64(earlier&kernel.Bit(endTime > startTime) - later&kernel.Bit(endTime < startTime))
	position := func(days int64) int64 {
		year, month, day := datetime.Civil(int32(days))
		return 32*int64(12*year+month) + int64(day)
	}
	return (position(endDate) - position(startDate)) / 32
}

// A monthPlace is where a timestamp lies in its month.
type monthPlace struct {
	months, day int32
	isLastDay   bool
	// seconds have passed since the day began.
	seconds int64
}

func placeInMonth(zone *datetime.Zone, micros int64) (place monthPlace, ok bool) {
	days := zone.Date(micros)
	year, month, day := datetime.Civil(days)
	midnight, ok := zone.Midnight(days)
	return monthPlace{12*year + month, day, day == datetime.MonthLength(year, month), (micros - midnight) / datetime.MicrosPerSecond}, ok
}

func bindMonthsBetween(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return func(c *expr.Call) {
		ends, starts, rounds, out := expr.Values[int64](c, 0), expr.Values[int64](c, 1), expr.Values[bool](c, 2), expr.Results[float64](c)
		for row := range out {
			end, endFits := placeInMonth(zone, ends[row])
			start, startFits := placeInMonth(zone, starts[row])
			if out[row] = monthsBetween(end, start, rounds[row]); !endFits || !startFits {
				c.Defer(row)
			}
		}
	}
}

func monthsBetween(end, start monthPlace, round bool) float64 {
	months := float64(end.months - start.months)
	if end.day == start.day || end.isLastDay && start.isLastDay {
		return months
	}
	months += float64(int64(end.day-start.day)*datetime.SecondsPerDay+end.seconds-start.seconds) / (31 * datetime.SecondsPerDay)
	if !round {
		return months
	}
	// Java's Math.round takes a half upwards. The conversion forbids a fused multiplication.
	scaled := float64(months * 1e8)
	floor := math.Floor(scaled)
	return float64(int64(floor)+int64(kernel.Bit(scaled-floor >= 0.5))) / 1e8
}
