package dates

import (
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

func patterns() []expr.Function {
	functions := []expr.Function{
		expr.Define("DateFormatClass", inZone(0, bindFormat(1)), stamp, literalText).Reading(ZoneOption, PolicyOption),
		expr.Define("FromUnixTime", inZone(0, bindFormat(datetime.MicrosPerSecond)), long, literalText).Reading(ZoneOption, PolicyOption),
	}
	for _, name := range []string{"GetTimestamp", "UnixTimestamp", "ToUnixTimestamp"} {
		functions = append(functions,
			expr.Define(name, inZone(0, bindParse), text, literalText).Reading(ZoneOption, PolicyOption, "failOnError").
				Deferring("invalid text in ANSI mode or under the parser policy EXCEPTION, and years beyond 290,000"),
			expr.Define(name, inZone(0, bindIgnoredPattern), date|stamps, literalText).Reading(ZoneOption).
				WithNulls(expr.KernelSeesNulls).Deferring(overflows))
	}
	return functions
}

// bindFormat binds the text of a time that counts in units of so many microseconds.
func bindFormat(unit int64) func(*expr.Site, *datetime.Zone) expr.Kernel {
	return func(site *expr.Site, zone *datetime.Zone) expr.Kernel {
		pattern, isText := site.Args[1].Value.(string)
		formatter := datetime.NewFormatter(pattern)
		if !isText || formatter == nil || policy(site) == "LEGACY" {
			return nil
		}
		// The product wraps around as Spark's does.
		return spelling(formatter.MaxLen(zone), func(room []byte, time int64) []byte {
			return formatter.Append(room, time*unit, zone)
		})
	}
}

func bindParse(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	pattern, isText := site.Args[1].Value.(string)
	parser, result, policy := datetime.NewParser(pattern), site.Type.Kind, policy(site)
	if !isText || parser == nil || policy == "LEGACY" && result != vector.TimestampNTZ {
		return nil
	}
	fails := failsOnError(site) || policy != "CORRECTED" && policy != "LEGACY"
	return parsing(fails, func(text []byte) (micros int64, outcome datetime.Outcome) {
		reading, outcome := parser.Parse(text)
		if result == vector.TimestampNTZ {
			micros, _ = reading.Local()
		} else if micros, _ = reading.In(zone); result == vector.Int64 {
			micros /= datetime.MicrosPerSecond
		}
		return micros, outcome
	})
}

// bindIgnoredPattern binds the parsing of what is no string. The pattern may even be null.
func bindIgnoredPattern(site *expr.Site, zone *datetime.Zone) expr.Kernel {
	isDate, inSeconds := site.Args[0].Type.Kind == vector.Date, site.Type.Kind == vector.Int64
	site.NeverDefers = !isDate
	return func(c *expr.Call) {
		times, out := expr.Integers(c, 0), expr.Results[int64](c)
		if isDate {
			dates := c.Arg(0)
			for row, days := range times {
				var ok bool
				if out[row], ok = zone.Midnight(int32(days)); !ok && !dates.IsNull(row) {
					c.Defer(row)
				}
			}
			times = out
		}
		if inSeconds {
			each(out, times, func(micros int64) int64 { return micros / datetime.MicrosPerSecond })
		} else {
			copy(out, times)
		}
		if nulls := c.Arg(0).Nulls; nulls != nil {
			copy(c.Out.WritableNulls(), nulls)
		}
	}
}
