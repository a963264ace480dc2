package join

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Term computes a value, of a type that is not nested, from the columns of one side.
type Term func(*exec.Env) func(*vector.Batch) *vector.Vector

// A Limit is a comparison that the condition implies, with one term for each side.
type Limit struct{ Build, Probe Term }

// Range holds for every matching pair: Below.Build ≤ Below.Probe, and Above.Build ≥ Above.Probe.
// One of them may be nil. It describes points in intervals, intervals that overlap, and one inequality.
type Range struct{ Below, Above *Limit }

// rangeBytesPerRow is what a rangeIndex allocates per row.
const rangeBytesPerRow = 56

// A rangeIndex sees each build row as an interval, from its term of Below to its term of Above. The rows of
// a key are put in bands of similar length, each sorted by start, so that those that can meet a probe row
// lie together: after the first that reaches far enough, and up to the last that starts early enough.
type rangeIndex struct {
	rows   []int32
	starts []int64
	reach  []int64 // the greatest end so far in the band
	bands  []int32 // where each band begins in rows
	first  []int32 // each key's first band
}

type interval struct {
	start, end int64
	row, band  int32
}

// boundsOf writes to dst words that order as a term's values do, ties aside. A null matches nothing, so it
// gives the opposite of open; a failure gives open, so that the condition meets it.
func boundsOf(dst []int64, v *vector.Vector, open int64) {
	leaf := v.Leaf()
	switch kind := v.Type.Kind; {
	case v.Type.IsInteger():
		copy(dst, vector.Integers(v, dst))
	default:
		for i := range dst {
			switch row := v.LeafRow(i); kind {
			case vector.Float32:
				dst[i] = int64(rowkey.OrderedFloat32(vector.Values[float32](leaf)[row]))
			case vector.Float64:
				dst[i] = rowkey.OrderedFloat64(vector.Values[float64](leaf)[row])
			case vector.Decimal:
				value := vector.DecimalAt(leaf, row)
				if dst[i] = int64(value.Lo); !value.IsInt64() {
					dst[i] = value.Hi>>63 ^ math.MaxInt64
				}
			default:
				var prefix [8]byte
				copy(prefix[:], vector.Values[vector.View](leaf)[row].Bytes())
				dst[i] = int64(binary.BigEndian.Uint64(prefix[:]) ^ 1<<63)
			}
		}
	}
	for i, null := range v.Nulls {
		if null {
			dst[i] = ^open
		}
	}
	for i, failure := range v.Failures {
		if failure != nil {
			dst[i] = open
		}
	}
}

// rangeTerms are a task's evaluators of one side's terms. Either may be nil.
type rangeTerms struct {
	below, above func(*vector.Batch) *vector.Vector
}

func (r *Range) open(env *exec.Env, pick func(*Limit) Term) (terms rangeTerms) {
	if r.Below != nil {
		terms.below = pick(r.Below)(env)
	}
	if r.Above != nil {
		terms.above = pick(r.Above)(env)
	}
	return terms
}

func evaluateBounds(dst []int64, term func(*vector.Batch) *vector.Vector, batch *vector.Batch, open int64) {
	if term == nil {
		kernel.Fill(dst, open)
	} else {
		boundsOf(dst, term(batch), open)
	}
}

func newRangeIndex(env *exec.Env, t *table, terms rangeTerms) *rangeIndex {
	scratch := t.account.Child()
	defer scratch.Close()
	starts, ends := memory.Make[int64](scratch, t.count), memory.Make[int64](scratch, t.count)
	for from := 0; from < t.count; from += env.BatchRows {
		to := min(from+env.BatchRows, t.count)
		evaluateBounds(starts[from:to], terms.below, t.rows.Slice(from, to), math.MinInt64)
		evaluateBounds(ends[from:to], terms.above, t.rows.Slice(from, to), math.MaxInt64)
	}
	n := len(t.index.Rows)
	x := &rangeIndex{
		rows: memory.Make[int32](t.account, n)[:0], bands: memory.Make[int32](t.account, n+1)[:0],
		starts: memory.Make[int64](t.account, n)[:0], reach: memory.Make[int64](t.account, n)[:0],
		first: memory.Make[int32](t.account, t.index.Keys+1),
	}
	var intervals []interval
	for key := range t.index.Keys {
		env.CheckCancelled()
		rows := t.index.RowsOf(int32(key))
		intervals = memory.Resize(scratch, intervals, len(rows))
		for i, row := range rows {
			intervals[i] = interval{start: starts[row], end: ends[row], row: row}
			if terms.below != nil && terms.above != nil && ends[row] > starts[row] {
				intervals[i].band = int32(bits.Len64(uint64(ends[row]-starts[row])) / 3)
			}
		}
		x.first[key] = int32(len(x.bands))
		x.addBands(intervals)
	}
	x.first[t.index.Keys] = int32(len(x.bands))
	x.bands = append(x.bands, int32(n))
	return x
}

func (x *rangeIndex) addBands(intervals []interval) {
	slices.SortFunc(intervals, func(a, b interval) int {
		return cmp.Or(cmp.Compare(a.band, b.band), cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var reach int64
	for i, next := range intervals {
		if reach = max(reach, next.end); i == 0 || next.band != intervals[i-1].band {
			x.bands, reach = append(x.bands, int32(len(x.rows))), next.end
		}
		x.rows, x.starts, x.reach = append(x.rows, next.row), append(x.starts, next.start), append(x.reach, reach)
	}
}

// narrow returns the part of a band that can have start ≤ latestStart and end ≥ earliestEnd.
func (x *rangeIndex) narrow(band int32, latestStart, earliestEnd int64) span {
	from, to := x.bands[band], x.bands[band+1]
	starts, reach := x.starts[from:to], x.reach[from:to]
	end := sort.Search(len(starts), func(i int) bool { return starts[i] > latestStart })
	begin, _ := slices.BinarySearch(reach[:end], earliestEnd)
	return span{from + int32(begin), from + int32(end)}
}

// findInRanges replaces each hit by one for every band of its key that has candidates.
func (p *prober) findInRanges(rows, keys []int32) {
	x, n := p.table.ranges, p.batch.Len
	p.bounds = memory.Resize(p.account, p.bounds, 2*n)
	latestStarts, earliestEnds := p.bounds[:n], p.bounds[n:]
	evaluateBounds(latestStarts, p.probeTerms.below, p.batch, math.MaxInt64)
	evaluateBounds(earliestEnds, p.probeTerms.above, p.batch, math.MinInt64)
	count := 0
	for _, key := range keys {
		count += int(x.first[key+1] - x.first[key])
	}
	p.bandRows = memory.Resize(p.account, p.bandRows, count)[:0]
	p.spans = memory.Resize(p.account, p.spans, count)[:0]
	for i, row := range rows {
		for band := x.first[keys[i]]; band < x.first[keys[i]+1]; band++ {
			if s := x.narrow(band, latestStarts[row], earliestEnds[row]); s.from < s.to {
				p.bandRows, p.spans = append(p.bandRows, row), append(p.spans, s)
			}
		}
	}
	p.hitRows = p.bandRows
}
