package datetime

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	maxCachedZones = 128
	maxTransitions = 10_000
	maxOffset      = 18 * 3600
	// maxTransitionSecond keeps transitions within some 2,000 years of 1970, which bounds the buckets.
	maxTransitionSecond = 1 << 36
)

var zones = struct {
	sync.Mutex
	byRules map[string]*Zone
}{byRules: map[string]*Zone{}}

// ZoneOf returns the zone of an option, or nil if the option is missing or malformed. The plugin sends such an option
// for a java.time.ZoneId, and for "zone:PATH" where PATH gives a zone's name or a literal of one. Only the second
// suits a Cast, which may have no zone: "zone:timeZoneId".
//
//	America/Los_Angeles;-28378;-2717640000 -28800 1084370400 -25200 ...;3 8 7 36000 -25200 11 1 7 32400 -28800
//
// After the name come the first offset, the transitions and the yearly rules, all in seconds. A transition is its
// distance from the one before, and the new offset. A rule is a month, a day (if negative, from the month's end
// backwards), a weekday to go on to (1 for Monday, or 0), the time from that day's midnight in UTC, and the new offset.
func ZoneOf(option string) *Zone {
	zones.Lock()
	defer zones.Unlock()
	zone := zones.byRules[option]
	if zone == nil {
		if zone = parseZone(option); zone == nil {
			return nil
		}
		if len(zones.byRules) == maxCachedZones {
			clear(zones.byRules)
		}
		zones.byRules[option] = zone
	}
	return zone
}

func parseZone(text string) *Zone {
	parts := strings.Split(text, ";")
	if len(parts) != 4 {
		return nil
	}
	first, firstOK := parseGroups(parts[1], 1)
	transitions, transitionsOK := parseGroups(parts[2], 2)
	rules, rulesOK := parseGroups(parts[3], 5)
	if !firstOK || !transitionsOK || !rulesOK || len(first) != 1 {
		return nil
	}
	zone := &Zone{id: parts[0], fixed: first[0][0]}
	if len(transitions) == 0 {
		return zone
	}
	h := &history{offsets: []int32{int32(zone.fixed)}, cycleEnd: math.MaxInt64}
	var last int64
	for _, transition := range transitions {
		if last += transition[0]; max(last, -last) > maxTransitionSecond || !h.add(last, transition[1]) {
			return nil
		}
	}
	if len(rules) > 0 && !h.addCycle(rules, last) {
		return nil
	}
	h.instants.index()
	h.locals.index()
	zone.history = h
	return zone
}

// parseGroups reads numbers in groups of a size. The last of each group is an offset.
func parseGroups(text string, size int) (groups [][]int64, ok bool) {
	var numbers []int64
	for word := range strings.FieldsSeq(text) {
		number, err := strconv.ParseInt(word, 10, 40)
		if numbers = append(numbers, number); err != nil || len(numbers)%size == 0 && max(number, -number) > maxOffset {
			return nil, false
		}
	}
	return slices.Collect(slices.Chunk(numbers, size)), len(numbers)%size == 0
}

// add appends a transition, and returns false unless it follows the last.
func (h *history) add(at, offset int64) bool {
	n := len(h.instants.ends)
	local := at + max(offset, int64(h.offsets[n]))
	if n == maxTransitions || n > 0 && (at <= h.instants.ends[n-1] || local < h.locals.ends[n-1]) {
		return false
	}
	h.offsets = append(h.offsets, int32(offset))
	h.instants.ends, h.locals.ends = append(h.instants.ends, at), append(h.locals.ends, local)
	return true
}

// addCycle appends what the yearly rules do after the last transition, for a whole cycle of the calendar.
func (h *history) addCycle(rules [][]int64, last int64) bool {
	lastDay, _ := SplitDay(last)
	firstYear := Year(lastDay)
	endYear := firstYear + 2 + 400
	h.cycleEnd = int64(Days(endYear, 1, 1)) * SecondsPerDay
	for year := firstYear; year <= endYear; year++ {
		for _, rule := range rules {
			month, day, weekday, second, offset := rule[0], rule[1], rule[2], rule[3], rule[4]
			if uint64(month-1) >= 12 || max(day, -day) > 31 || uint64(weekday) > 7 || max(second, -second) > 2*SecondsPerDay {
				return false
			}
			at := int64(ruleDate(year, int32(month), int32(day), int32(weekday)))*SecondsPerDay + second
			if at > last && !h.add(at, offset) {
				return false
			}
		}
	}
	return true
}

func ruleDate(year, month, day, weekday int32) int32 {
	direction := int32(1)
	if day < 0 {
		day, direction = MonthLength(year, month)+1+day, -1
	}
	date := Days(year, month, day)
	for weekday != 0 && Weekday(date)+1 != weekday {
		date += direction
	}
	return date
}

// index closes the timeline and fills its buckets.
func (t *timeline) index() {
	t.origin = t.ends[0] - 1
	t.buckets = make([]uint16, (t.ends[len(t.ends)-1]-t.origin)>>bucketBits+2)
	t.ends = append(t.ends, math.MaxInt64)
	var period uint16
	for bucket := range t.buckets {
		for t.origin+int64(bucket)<<bucketBits >= t.ends[period] {
			period++
		}
		t.buckets[bucket] = period
	}
}
