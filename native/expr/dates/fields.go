package dates

import (
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func fields() []expr.Function {
	ofClock := func(name string, bind func(*expr.Site, *datetime.Zone) expr.Kernel) expr.Function {
		return expr.Define(name, inZone(0, bind), stamps).Reading(ZoneOption)
	}
	return []expr.Function{
		ofDate("Year", datetime.Year),
		ofDate("Quarter", func(days int32) int32 { return (month(days) + 2) / 3 }),
		ofDate("Month", month),
		ofDate("DayOfMonth", dayOfMonth),
		ofDate("DayOfYear", datetime.DayOfYear),
		ofDate("WeekDay", datetime.Weekday),
		ofDate("DayOfWeek", func(days int32) int32 { return int32(uint32(datetime.Weekday(days)+1)%7) + 1 }),
		ofDate("WeekOfYear", func(days int32) int32 { _, week := datetime.Week(days); return week }),
		ofDate("YearOfWeek", func(days int32) int32 { year, _ := datetime.Week(days); return year }),
		expr.Define("DayName", bindName(datetime.DayNames, datetime.Weekday), date),
		expr.Define("MonthName", bindName(datetime.MonthNames, func(days int32) int32 { return month(days) - 1 }), date),

		ofClock("Hour", bindHour),
		ofClock("Minute", bindMinute),
		ofClock("Second", bindSecond),
		ofClock("SecondWithFraction", bindSecondWithFraction),

		expr.Define("UnixDate", expr.Always(retype), date).Cheap(),
		expr.Define("UnixMicros", expr.Always(retype), stamp).Cheap(),
		expr.Define("UnixMillis", expr.Always(unixMillis), stamp).Cheap(),
		expr.Define("UnixSeconds", expr.Always(unixSeconds), stamp).Cheap(),
		expr.Define("CastTimestampNTZToLong", expr.Always(unixSeconds), local).Cheap(),
		expr.Define("PreciseTimestampConversion", expr.Always(retype), stamps|long).Returning(stamps | long).Cheap(),
	}
}

func month(days int32) int32 {
	_, month, _ := datetime.Civil(days)
	return month
}

func dayOfMonth(days int32) int32 {
	_, _, day := datetime.Civil(days)
	return day
}

func bindName(names []string, index func(days int32) int32) func(*expr.Site) expr.Kernel {
	views := make([]vector.View, len(names))
	for i, name := range names {
		views[i] = vector.CopyView(nil, []byte(name[:3]))
	}
	indices := tabulate(index)
	return expr.Always(func(c *expr.Call) {
		kernel.Gather(expr.Results[vector.View](c), views, indices.apply(expr.Scratch[int32](c), expr.Values[int32](c, 0)))
	})
}

func secondOfDay(local int64) uint32 {
	_, ofDay := datetime.SplitDay(local)
	return uint32(ofDay)
}

func bindHour(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return func(c *expr.Call) {
		each(expr.Results[uint32](c), localSeconds(c, 0, zone), func(local int64) uint32 { return secondOfDay(local) / 3600 })
	}
}

func bindMinute(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return func(c *expr.Call) {
		each(expr.Results[uint32](c), localSeconds(c, 0, zone), func(local int64) uint32 { return secondOfDay(local) / 60 % 60 })
	}
}

func bindSecond(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return func(c *expr.Call) {
		each(expr.Results[uint32](c), localSeconds(c, 0, zone), func(local int64) uint32 { return secondOfDay(local) % 60 })
	}
}

func bindSecondWithFraction(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return func(c *expr.Call) {
		locals, out := localSeconds(c, 0, zone), expr.Results[int64](c)
		for row, micros := range expr.Values[int64](c, 0) {
			_, fraction := datetime.Seconds(micros)
			out[row] = int64(secondOfDay(locals[row])%60)*datetime.MicrosPerSecond + fraction
		}
	}
}

func unixMillis(c *expr.Call) {
	each(expr.Results[int64](c), expr.Values[int64](c, 0), func(micros int64) int64 {
		millis, _ := datetime.FloorDivide(micros, datetime.MicrosPerMilli)
		return millis
	})
}

func unixSeconds(c *expr.Call) {
	each(expr.Results[int64](c), expr.Values[int64](c, 0), func(micros int64) int64 {
		seconds, _ := datetime.Seconds(micros)
		return seconds
	})
}
