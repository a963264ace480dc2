package datetime

import "github.com/gluten-go/gluten-go/native/kernel"

// A Zone is the rules of a time zone as the JVM has them. It never changes, so tasks share it. ZoneOf makes one.
type Zone struct {
	id string
	// fixed is the offset of a zone that has no history.
	fixed   int64
	history *history
}

// UTC is the zone in which timestamps without a zone are computed.
var UTC = &Zone{id: "Z"}

// FixedZone returns a zone with no name that is always so many seconds ahead of UTC.
func FixedZone(offset int64) Zone { return Zone{fixed: offset} }

// A history cuts time into periods, each with one offset.
type history struct {
	offsets []int32
	// A local time in a gap or an overlap belongs to the period before, which gives Java's choice in both.
	instants, locals timeline
	// From cycleEnd on, the rules repeat what they did 400 years before.
	cycleEnd int64
}

const (
	// bucketBits gives buckets of 48 days, so that few have two transitions.
	bucketBits    = 22
	secondsPerEra = daysPerEra * SecondsPerDay
)

// A timeline finds the period that has a second.
type timeline struct {
	// ends has the first second after each period. The last period never ends.
	ends []int64
	// buckets has the period in which each bucket starts. The first starts just before the first period's end.
	buckets []uint16
	origin  int64
}

func (t *timeline) period(second int64) int {
	period := int(t.buckets[min(max(second-t.origin, 0)>>bucketBits, int64(len(t.buckets)-1))])
	// The first step is as likely as not, so it takes no branch.
	period += kernel.Bit(second >= t.ends[period])
	for second >= t.ends[period] {
		period++
	}
	return period
}

func (h *history) fold(second int64) int64 {
	if second >= h.cycleEnd {
		return h.cycleEnd - secondsPerEra + (second-h.cycleEnd)%secondsPerEra
	}
	return second
}

func (h *history) offset(second int64) int64 {
	return int64(h.offsets[h.instants.period(h.fold(second))])
}

// IsUTC reports whether local times are always the timestamps themselves.
func (z *Zone) IsUTC() bool { return z.history == nil && z.fixed == 0 }

// Offset returns how many seconds the zone is ahead of UTC at an instant, in seconds.
func (z *Zone) Offset(second int64) int64 {
	if z.history == nil {
		return z.fixed
	}
	return z.history.offset(second)
}

// Instant returns the instant of a local time, both in seconds. A time that the clocks skipped moves on by the
// length of the gap, and one that they showed twice is the earlier.
func (z *Zone) Instant(local int64) int64 {
	h := z.history
	if h == nil {
		return local - z.fixed
	}
	return local - int64(h.offsets[h.locals.period(h.fold(local))])
}

// InstantKeeping is Instant, but keeps an offset where that is valid, as ZonedDateTime's arithmetic does.
func (z *Zone) InstantKeeping(local, offset int64) int64 {
	if z.Offset(local-offset) == offset {
		return local - offset
	}
	return z.Instant(local)
}

// startOfDay is the Instant of midnight, or the end of a gap that has it.
func (z *Zone) startOfDay(days int32) int64 {
	h, local := z.history, int64(days)*SecondsPerDay
	if h == nil {
		return local - z.fixed
	}
	folded := h.fold(local)
	period := h.locals.period(folded)
	return local - folded + min(folded-int64(h.offsets[period]), h.instants.ends[period])
}
