package dates

import (
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

const regionsInColumns = "zones from a column, but for UTC and fixed offsets"

func zoneChanges() []expr.Function {
	const (
		right, source, target = "zone:right", "zone:sourceTz", "zone:targetTz"
		deferred              = overflows + "; " + regionsInColumns
	)
	utc := zoneArgument{constant: datetime.UTC}
	return []expr.Function{
		expr.Define("FromUTCTimestamp", func(site *expr.Site) expr.Kernel {
			return changeZone(0, utc, newZoneArgument(site, 1, right))
		}, stamp, text).Reading(right).Deferring(deferred),
		expr.Define("ToUTCTimestamp", func(site *expr.Site) expr.Kernel {
			return changeZone(0, newZoneArgument(site, 1, right), utc)
		}, stamp, text).Reading(right).Deferring(deferred),
		expr.Define("ConvertTimezone", func(site *expr.Site) expr.Kernel {
			return changeZone(2, newZoneArgument(site, 0, source), newZoneArgument(site, 1, target))
		}, text, text, local).Reading(source, target).Deferring(deferred),
	}
}

// A zoneArgument is a zone that the plugin sent, or else the position of each row's name of one.
type zoneArgument struct {
	constant *datetime.Zone
	position int
}

func newZoneArgument(site *expr.Site, position int, option string) zoneArgument {
	return zoneArgument{datetime.ZoneOf(site.Options[option]), position}
}

// rowZones is a zoneArgument in one call.
type rowZones struct {
	constant *datetime.Zone
	names    []vector.View
	fixed    datetime.Zone
}

func (a zoneArgument) open(c *expr.Call) rowZones {
	if a.constant != nil {
		return rowZones{constant: a.constant}
	}
	return rowZones{names: expr.Values[vector.View](c, a.position)}
}

// at returns a row's zone, valid until the next call, or nil if only Spark knows it.
func (z *rowZones) at(row int) *datetime.Zone {
	if z.constant != nil {
		return z.constant
	}
	return z.parse(row)
}

func (z *rowZones) parse(row int) *datetime.Zone {
	offset, outcome := datetime.ParseOffset(z.names[row].Bytes())
	if z.fixed = datetime.FixedZone(offset); outcome != datetime.Valid {
		return nil
	}
	return &z.fixed
}

// changeZone turns the local times of one zone, at a position, into those of another.
func changeZone(position int, from, to zoneArgument) expr.Kernel {
	return func(c *expr.Call) {
		sources, targets, out := from.open(c), to.open(c), expr.Results[int64](c)
		for row, micros := range expr.Values[int64](c, position) {
			source, target := sources.at(row), targets.at(row)
			ok := source != nil && target != nil
			if ok {
				seconds, fraction := datetime.Seconds(micros)
				seconds = source.Instant(seconds)
				micros, ok = datetime.Micros(seconds+target.Offset(seconds), fraction)
			}
			if out[row] = micros; !ok {
				c.Defer(row)
			}
		}
	}
}
