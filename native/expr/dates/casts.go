package dates

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// microDigits is the decimal places of a second.
	microDigits = 6
	// The engine's types lack the fields of an interval, so they come as these options.
	fromType, toType = "child.dataType", "dataType"
	outOfRange       = "values out of range"
)

func cast(from, to capability.Kinds, bind func(*expr.Site) expr.Kernel, options ...string) expr.Function {
	return expr.Define("Cast", bind, from).Returning(to).Reading(options...)
}

func casts() []expr.Function {
	const (
		spans, integers = capability.Intervals, capability.Integers
		invalid         = "invalid text in ANSI mode"
		undecided       = invalid + ", times with no date, and the names of regions"
	)
	return []expr.Function{
		cast(text, date, bindTextToDate, "evalMode").Deferring(invalid),
		cast(text, stamp, inZone(0, bindTextToTimestamp), "evalMode", ZoneOption).Deferring(undecided),
		cast(text, local, bindTextToLocal, "evalMode").Deferring(undecided),
		cast(date, text, bindDateToText, PolicyOption),
		cast(stamps, text, inZone(0, bindTimestampToText), ZoneOption),
		cast(stamps, date, inZone(0, bindTimestampToDate), ZoneOption),
		cast(date, stamp, inSessionZone(func(_ *expr.Site, z *datetime.Zone) expr.Kernel { return expr.Unary(z.Midnight) }), ZoneOption).
			Deferring(outOfRange),
		cast(local, stamp, inSessionZone(func(_ *expr.Site, z *datetime.Zone) expr.Kernel { return expr.Unary(z.ToInstant) }), ZoneOption).
			Deferring(outOfRange),
		cast(stamp, local, inSessionZone(func(_ *expr.Site, z *datetime.Zone) expr.Kernel { return expr.Unary(z.ToLocal) }), ZoneOption).
			Deferring(outOfRange),
		cast(date, local, expr.Always(expr.Unary(datetime.UTC.Midnight))).Deferring(outOfRange),

		cast(date, capability.Numbers|capability.Bool, expr.Always(allNull)),
		cast(stamp, capability.Bool, total(func(micros int64) bool { return micros != 0 })),
		cast(stamp, capability.Of(vector.Float32), total(func(micros int64) float32 { return float32(floatSeconds(micros)) })),
		cast(stamp, capability.Float64, total(floatSeconds)),
		cast(stamp, long, expr.Always(unixSeconds)).Cheap(),
		cast(stamp, integers&^long, expr.Always(toIntegers(expr.Integers, wholeSeconds))).Deferring(outOfRange),
		cast(stamp, decimals, expr.Always(toDecimals(microDigits, exactAsDouble))).Deferring(outOfRange + ", and years before 1834 or after 2105"),
		cast(capability.Bool, stamp, bindScaled(1)),
		cast(integers, stamp, expr.Always(saturatedSeconds)),
		cast(capability.Floats, stamp, bindFloatSeconds).Deferring("NaN and " + outOfRange),
		cast(decimals, stamp, bindDecimalToTimestamp).Deferring(outOfRange),

		cast(spans, text, withFields(fromType, bindIntervalToText), fromType),
		cast(text, spans, withFields(toType, bindTextToInterval), "evalMode", toType).Deferring("invalid text, and unusual spellings"),
		cast(spans, spans, withFields(toType, bindIntervalToInterval), toType),
		cast(spans, integers|decimals, withFields(fromType, bindIntervalToNumber), fromType).Deferring(outOfRange),
		cast(integers|decimals, spans, withFields(toType, bindNumberToInterval), toType).
			Deferring(outOfRange + ", and decimals of more than 18 digits"),
	}
}

func bindTextToDate(site *expr.Site) expr.Kernel {
	site.NeverDefers = !site.IsANSI()
	return parsing(site.IsANSI(), datetime.ParseDate)
}

func bindTextToTimestamp(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	return parsing(site.IsANSI(), func(text []byte) (int64, datetime.Outcome) { return datetime.ParseTimestamp(text, zone) })
}

func bindTextToLocal(site *expr.Site) expr.Kernel {
	return parsing(site.IsANSI(), func(text []byte) (int64, datetime.Outcome) { return datetime.ParseLocal(text, true) })
}

func bindDateToText(site *expr.Site) expr.Kernel {
	if policy(site) == "LEGACY" {
		return nil
	}
	return spelling(datetime.MaxDateLen, func(room []byte, days int64) []byte { return datetime.AppendDate(room, int32(days)) })
}

func bindTimestampToText(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return spelling(datetime.MaxTimestampLen, func(room []byte, micros int64) []byte { return datetime.AppendTimestamp(room, micros, zone) })
}

func bindTimestampToDate(_ *expr.Site, zone *datetime.Zone) expr.Kernel {
	return func(c *expr.Call) { localDates(expr.Results[int32](c), c, 0, zone) }
}

func floatSeconds(micros int64) float64 { return float64(micros) / datetime.MicrosPerSecond }

func wholeSeconds(micros int64) (int64, bool) {
	seconds, _ := datetime.Seconds(micros)
	return seconds, true
}

// exactAsDouble holds where the seconds keep every microsecond as a double, which Spark 3.5 goes through.
func exactAsDouble(micros int64) (int64, bool) {
	const limit = datetime.MicrosPerSecond << 32
	return micros, -limit < micros && micros < limit
}

func saturatedSeconds(c *expr.Call) {
	each(expr.Results[int64](c), expr.Integers(c, 0), func(seconds int64) int64 {
		if micros, fits := datetime.Product(seconds, datetime.MicrosPerSecond); fits {
			return micros
		}
		return seconds>>63 ^ math.MaxInt64
	})
}

func bindDecimalToTimestamp(site *expr.Site) expr.Kernel {
	digits := microDigits - site.Args[0].Type.Scale
	return toIntegers(expr.WideDecimals, func(unscaled kernel.Int128) (int64, bool) {
		return shifted(decimal.Of(unscaled), digits, decimal.Down)
	})
}

// withFields binds a function of the interval type that an option names.
func withFields(option string, bind func(*expr.Site, *datetime.IntervalType) expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if fields := datetime.IntervalTypeOf(site.Options[option]); fields != nil {
			return bind(site, fields)
		}
		return nil
	}
}

func bindIntervalToText(_ *expr.Site, fields *datetime.IntervalType) expr.Kernel {
	return spelling(datetime.MaxIntervalLen, fields.Append)
}

func bindTextToInterval(site *expr.Site, fields *datetime.IntervalType) expr.Kernel {
	fails := site.Options["evalMode"] != "TRY"
	if site.Type.Kind == vector.DayTime {
		return parsing(fails, fields.Parse)
	}
	return parsing(fails, func(text []byte) (int32, datetime.Outcome) {
		months, outcome := fields.Parse(text)
		return int32(months), outcome
	})
}

func bindIntervalToInterval(_ *expr.Site, fields *datetime.IntervalType) expr.Kernel {
	unit := fields.Unit()
	if unit == 1 || fields.HasSeconds() {
		return retype
	}
	return toIntegers(expr.Integers, func(value int64) (int64, bool) { return value - value%unit, true })
}

func bindIntervalToNumber(site *expr.Site, fields *datetime.IntervalType) expr.Kernel {
	unit := fields.Unit()
	count := func(value int64) (int64, bool) { return value / unit, true }
	switch {
	case site.Type.Kind != vector.Decimal:
		return toIntegers(expr.Integers, count)
	case fields.HasSeconds():
		// Spark 3.5 fails on more than 18 digits.
		return toDecimals(microDigits, func(micros int64) (int64, bool) { return micros, -1e18 < micros && micros < 1e18 })
	default:
		return toDecimals(0, count)
	}
}

func bindNumberToInterval(site *expr.Site, fields *datetime.IntervalType) expr.Kernel {
	from, unit := site.Args[0].Type, fields.Unit()
	if from.Kind != vector.Decimal {
		return toIntegers(expr.Integers, func(count int64) (int64, bool) { return datetime.Product(count, unit) })
	}
	return toIntegers(expr.WideDecimals, func(unscaled kernel.Int128) (int64, bool) {
		value, ok := decimalProduct(unit, int64(unscaled.Lo), from.Scale)
		return value, ok && unscaled.IsInt64()
	})
}
