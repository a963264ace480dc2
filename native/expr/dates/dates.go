// Package dates owns the functions and casts of dates, timestamps and intervals. It imports expr, datetime and decimal.
package dates

import (
	"slices"
	"strings"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// The options that give the session's zone and its choice of parsers.
const (
	ZoneOption   = "zone:timeZoneId"
	PolicyOption = "conf:spark.sql.legacy.timeParserPolicy"
)

const (
	date, integer, long, decimals = capability.Date, capability.Int32, capability.Int64, capability.Decimal
	text, literalText             = capability.String, capability.String | capability.Literal

	stamp     capability.Kinds = 1 << vector.Timestamp
	local     capability.Kinds = 1 << vector.TimestampNTZ
	yearMonth capability.Kinds = 1 << vector.YearMonth
	dayTime   capability.Kinds = 1 << vector.DayTime
	stamps                     = stamp | local

	overflows = "overflows"
)

// Functions returns the family.
func Functions() []expr.Function {
	return slices.Concat(fields(), truncations(), shifts(), differences(), constructors(), zoneChanges(), patterns(), intervals(), casts())
}

// inSessionZone binds a function of the session's zone.
func inSessionZone(bind func(*expr.Site, *datetime.Zone) expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if zone := datetime.ZoneOf(site.Options[ZoneOption]); zone != nil {
			return bind(site, zone)
		}
		return nil
	}
}

// inZone is inSessionZone, but takes UTC if the argument at a position has no zone.
func inZone(position int, bind func(*expr.Site, *datetime.Zone) expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if site.Args[position].Type.Kind == vector.TimestampNTZ {
			return bind(site, datetime.UTC)
		}
		return inSessionZone(bind)(site)
	}
}

// policy returns LEGACY, CORRECTED or EXCEPTION.
func policy(site *expr.Site) string {
	return strings.ToUpper(strings.TrimSpace(site.Options[PolicyOption]))
}

func failsOnError(site *expr.Site) bool { return site.Options["failOnError"] != "false" }

// keyword returns a literal argument in capitals. Nothing is known of one that is null or not ASCII.
func keyword(arg *expr.Node) (word string, known bool) {
	word, known = arg.Value.(string)
	return strings.ToUpper(word), known && !strings.ContainsFunc(word, func(r rune) bool { return r > '~' })
}

// reject is for a row that Spark makes null unless it fails.
func reject(c *expr.Call, row int, fails bool) {
	if fails {
		c.Defer(row)
	} else {
		c.SetNull(row)
	}
}

func allNull(c *expr.Call) { c.Out.AppendNulls(c.Len) }

// retype is the kernel of a function that changes only the type.
func retype(c *expr.Call) { c.Return(c.Arg(0)) }

// each is inlined, and with it a function literal.
func each[A, R any](out []R, in []A, compute func(A) R) {
	for row, value := range in[:len(out)] {
		out[row] = compute(value)
	}
}

// total returns the Bind of a function that decides every value.
func total[A, R any](compute func(A) R) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) { each(expr.Results[R](c), expr.Values[A](c, 0), compute) })
}

// localSeconds returns the local times of an argument, in seconds.
func localSeconds(c *expr.Call, position int, zone *datetime.Zone) []int64 {
	out := expr.Scratch[int64](c)
	for row, micros := range expr.Values[int64](c, position) {
		seconds, _ := datetime.Seconds(micros)
		out[row] = seconds + zone.Offset(seconds)
	}
	return out
}

// localDates fills out with the dates that the zone has at an argument's timestamps.
func localDates(out []int32, c *expr.Call, position int, zone *datetime.Zone) []int32 {
	for row, local := range localSeconds(c, position, zone) {
		out[row], _ = datetime.SplitDay(local)
	}
	return out
}
