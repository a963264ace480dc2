package aggregate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	const numbers = capability.Numbers | capability.Intervals
	options := []string{"reverse", "legacyCalculation"}
	registerStates(capability.Signature{Name: "Percentile", Arguments: []capability.Kinds{numbers, capability.Any, capability.Any}, Options: options}, newPercentiles)
	registerStates(capability.Signature{Name: "PercentileDisc", Arguments: []capability.Kinds{numbers, capability.Any}, Options: options}, newPercentiles)
	registerStates(capability.Signature{Name: "Mode", Arguments: []capability.Kinds{capability.Atomic &^ capability.Binary}, Options: []string{"reverseOpt"}}, newModes)
}

// newModes picks the most frequent value. A tie goes to the first in the table, unless the call asks for the
// smallest or the largest.
func newModes(account *memory.Account, call Call) states {
	s := newTallies(account, call)
	reverse, isOrdered := call.Options["reverseOpt"]
	isText, wantsSmallest := s.value.Kind == vector.String, reverse == "true"
	winsTie := func(key, holder *vector.View) bool {
		if isText {
			return key.Compare(holder) < 0 == wantsSmallest
		}
		return s.sortKey(*holder, 0, wantsSmallest).Less(s.sortKey(*key, 0, wantsSmallest))
	}
	s.keepsOrder, s.finish = true, func(t *tally, out *vector.Builder) {
		entries := s.inTableOrder(t)
		best := &entries[0]
		for i := 1; i < len(entries); i++ {
			if e := &entries[i]; e.count > best.count || e.count == best.count && isOrdered && winsTie(&e.key, &best.key) {
				best = e
			}
		}
		if isText {
			appendView(out, vector.CopyView(&out.Strings, best.key.Bytes()))
		} else {
			appendWord(out, best.key.Head)
		}
	}
	return s
}

// sortKey orders numbers as a stable sort of them at those positions would.
func (s *tallies) sortKey(key vector.View, position int, descending bool) kernel.Int128 {
	flip := -int64(kernel.Bit(descending))
	if s.value.Kind.IsFloat() {
		return kernel.Int128{Hi: rowkey.OrderedFloat64(s.float(key)) ^ flip, Lo: uint64(position)}
	}
	return kernel.Int128{Hi: int64(key.Tail) ^ flip, Lo: key.Head ^ uint64(flip)}
}

func (s *tallies) float(key vector.View) float64 {
	switch s.value.Kind {
	case vector.Float64:
		return math.Float64frombits(key.Head)
	case vector.Float32:
		return float64(math.Float32frombits(uint32(key.Head)))
	case vector.Decimal:
		return decimal.ToFloat(wideOf(key), s.value.Scale, 64)
	default:
		return float64(int64(key.Head))
	}
}

type percentiles struct {
	*tallies
	percentages []float64
	descending  bool
	// A discrete percentile is never interpolated. Its legacy form takes the lower of the two values that would be.
	isDiscrete, isLegacy bool

	candidates []candidate
	ranks      []int64 // ascending, from 1
	found      []int32 // the entry at each of ranks
	results    []float64
}

type candidate struct {
	key   kernel.Int128
	count int64
	entry int32
}

func newPercentiles(account *memory.Account, call Call) states {
	p := &percentiles{
		tallies: newTallies(account, call), percentages: call.numbers("percentages"), descending: call.Options["reverse"] == "true",
		isDiscrete: call.Function == "PercentileDisc", isLegacy: call.Options["legacyCalculation"] == "true",
	}
	p.found, p.results, p.finish = make([]int32, 2*len(p.percentages)), make([]float64, len(p.percentages)), p.write
	return p.tallies
}

// position returns where among so many values, counted from 0, a percentile lies.
func (p *percentiles) position(percentage float64, total int64) float64 {
	if p.isDiscrete && !p.isLegacy {
		return max(math.Ceil(float64(total)*percentage)-1, 0)
	}
	return float64(float64(total-1) * percentage)
}

func (p *percentiles) write(t *tally, out *vector.Builder) {
	entries, total := p.listed(t), int64(0)
	p.candidates, p.ranks = memory.Resize(p.account, p.candidates, len(entries)), p.ranks[:0]
	for i, e := range entries {
		p.candidates[i] = candidate{p.sortKey(e.key, i, p.descending), e.count, int32(i)}
		total += e.count
	}
	for _, percentage := range p.percentages {
		position := p.position(percentage, total)
		p.ranks = append(p.ranks, int64(position)+1, int64(math.Ceil(position))+1)
	}
	slices.Sort(p.ranks)
	findRanks(p.candidates, 0, p.ranks, p.found)
	entryAt := func(position float64) int32 {
		i, _ := slices.BinarySearch(p.ranks, int64(position)+1)
		return p.found[i]
	}
	for i, percentage := range p.percentages {
		position := p.position(percentage, total)
		below, above := math.Floor(position), math.Ceil(position)
		lower, upper := entryAt(below), entryAt(above)
		low, high := p.float(entries[lower].key), p.float(entries[upper].key)
		if p.isDiscrete || lower == upper || p.value.Kind.IsFloat() && low == high {
			p.results[i] = low
		} else {
			p.results[i] = float64((above-position)*low) + float64((position-below)*high)
		}
	}
	appendPercentiles(out, p.results)
	p.candidates = memory.Trim(p.account, p.candidates)
}

// findRanks is a quicksort that enters only the parts which have one of ranks. No two keys are equal, and
// before counts the values that precede them all.
func findRanks(candidates []candidate, before int64, ranks []int64, found []int32) {
	for len(ranks) > 0 {
		last := len(candidates) - 1
		choice := rand.IntN(len(candidates))
		pivot, split, upToPivot := candidates[choice], 0, before
		candidates[choice] = candidates[last]
		for i, c := range candidates[:last] {
			isLess := kernel.Bit(c.key.Hi < pivot.key.Hi) | kernel.Bit(c.key.Hi == pivot.key.Hi)&kernel.Bit(c.key.Lo < pivot.key.Lo)
			candidates[i], candidates[split] = candidates[split], c
			split, upToPivot = split+isLess, upToPivot+c.count&-int64(isLess)
		}
		n, _ := slices.BinarySearch(ranks, upToPivot+1)
		findRanks(candidates[:split], before, ranks[:n], found)
		for before = upToPivot + pivot.count; n < len(ranks) && ranks[n] <= before; n++ {
			found[n] = pivot.entry
		}
		candidates, ranks, found = candidates[split:last], ranks[n:], found[n:]
	}
}
