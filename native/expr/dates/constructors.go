package dates

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func constructors() []expr.Function {
	const invalid = "years beyond 290,000, and invalid fields in ANSI mode"
	return []expr.Function{
		expr.Define("MakeDate", bindMakeDate, integer, integer, integer).Reading("failOnError").Deferring(invalid),
		expr.Define("MakeTimestamp", bindMakeTimestamp, integer, integer, integer, integer, integer, decimals).
			Reading(ZoneOption, "failOnError").Deferring(invalid),
		expr.Define("MakeTimestamp", bindMakeTimestamp, integer, integer, integer, integer, integer, decimals, text).
			Reading(madeZoneOption, "failOnError").Deferring(invalid + "; " + regionsInColumns),

		expr.Define("DateFromUnixDate", expr.Always(retype), integer).Cheap(),
		expr.Define("MicrosToTimestamp", bindScaled(1), capability.Integers).Cheap(),
		expr.Define("MillisToTimestamp", bindScaled(datetime.MicrosPerMilli), capability.Integers).Deferring(overflows),
		expr.Define("SecondsToTimestamp", bindScaled(datetime.MicrosPerSecond), capability.Integers).Deferring(overflows),
		expr.Define("SecondsToTimestamp", bindFloatSeconds, capability.Floats).Deferring("NaN and overflows"),
		expr.Define("SecondsToTimestamp", bindExactSeconds, decimals).Deferring("overflows, and parts of a microsecond"),
	}
}

const madeZoneOption = "zone:timezone"

func isSafeYear(year int32) bool { return -datetime.SafeYears <= year && year <= datetime.SafeYears }

func bindMakeDate(site *expr.Site) expr.Kernel {
	fails := failsOnError(site)
	return func(c *expr.Call) {
		years, months, days, out := expr.Values[int32](c, 0), expr.Values[int32](c, 1), expr.Values[int32](c, 2), expr.Results[int32](c)
		for row, year := range years {
			var ok bool
			if out[row], ok = datetime.MakeDate(int64(year), int64(months[row]), int64(days[row])); !ok {
				reject(c, row, fails || !isSafeYear(year))
			}
		}
	}
}

func bindMakeTimestamp(site *expr.Site) expr.Kernel {
	const zonePosition = 6
	fails, zones := failsOnError(site), zoneArgument{constant: datetime.UTC}
	switch named := len(site.Args) > zonePosition; {
	case site.Type.Kind == vector.TimestampNTZ:
	case named:
		zones = newZoneArgument(site, zonePosition, madeZoneOption)
	default:
		if zones.constant = datetime.ZoneOf(site.Options[ZoneOption]); zones.constant == nil {
			return nil
		}
	}
	if site.Args[5].Type.MayBeWide() {
		return nil
	}
	return func(c *expr.Call) {
		years, months, days := expr.Values[int32](c, 0), expr.Values[int32](c, 1), expr.Values[int32](c, 2)
		hours, minutes, micros := expr.Values[int32](c, 3), expr.Values[int32](c, 4), expr.Values[int64](c, 5)
		zones, out := zones.open(c), expr.Results[int64](c)
		for row, year := range years {
			day, isDate := datetime.MakeDate(int64(year), int64(months[row]), int64(days[row]))
			// Exactly 60 seconds are the next minute.
			isTime := uint32(hours[row]) < 24 && uint32(minutes[row]) < 60 && uint64(micros[row]) <= datetime.MicrosPerMinute
			// Spark cuts the seconds to 32 bits.
			zone, wraps := zones.at(row), max(micros[row], -micros[row]) >= datetime.MicrosPerSecond<<31
			if out[row] = 0; zone == nil || !isSafeYear(year) || wraps {
				c.Defer(row)
			} else if !isDate || !isTime {
				reject(c, row, fails)
			} else {
				out[row], _ = zone.ToInstant(((int64(day)*24+int64(hours[row]))*60+int64(minutes[row]))*datetime.MicrosPerMinute + micros[row])
			}
		}
	}
}

// bindScaled binds the product of an integer and a factor.
func bindScaled(factor int64) func(*expr.Site) expr.Kernel {
	return func(*expr.Site) expr.Kernel {
		return func(c *expr.Call) {
			out := expr.Results[int64](c)
			for row, value := range expr.Integers(c, 0) {
				var ok bool
				if out[row], ok = datetime.Product(value, factor); !ok {
					c.Defer(row)
				}
			}
		}
	}
}

func bindExactSeconds(site *expr.Site) expr.Kernel {
	digits := microDigits - site.Args[0].Type.Scale
	return toIntegers(expr.WideDecimals, func(unscaled kernel.Int128) (int64, bool) {
		micros, fits := shifted(decimal.Of(unscaled), digits, decimal.Down)
		if digits >= 0 {
			return micros, fits
		}
		back, _ := decimal.Rescale(kernel.Widen(micros), -digits, decimal.MaxPrecision)
		return micros, fits && back == unscaled
	})
}
