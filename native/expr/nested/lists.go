package nested

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// missing is a position with no element. So is any other negative one, such as the rest of its run.
	missing = math.MinInt32
	// mostElements is a little under the length from which Spark refuses to make an array.
	mostElements = math.MaxInt32 - 32
)

// spans locate the elements of an argument where they lie, in the children of its leaf.
type spans struct {
	starts, ends []int32
	parts        []*vector.Vector
}

// spansOf copies no element, however often a dictionary repeats it. A skipped row is empty.
func spansOf(c *expr.Call, argument int) spans {
	v := c.Encoded(argument)
	offsets, parts := v.Leaf().Offsets, v.Leaf().Children
	if v.Base == nil && c.Skipped == nil {
		return spans{offsets[:c.Len], offsets[1 : c.Len+1], parts}
	}
	rows := v.Indices
	if v.Base == nil {
		rows = vector.AllRows(c.Len)
	}
	s := spans{expr.Scratch[int32](c), expr.Scratch[int32](c), parts}
	kernel.Gather(s.starts, offsets, rows)
	kernel.Gather(s.ends, offsets[1:], rows)
	for row, skipped := range c.Skipped {
		s.ends[row] -= (s.ends[row] - s.starts[row]) * int32(kernel.Bit(skipped))
	}
	return s
}

// lists are an array or a map for each row of a call. The parts are flat, and hold their elements and no others.
type lists struct {
	offsets []int32 // from 0, and lasting
	parts   []*vector.Vector
}

// listsOf returns an argument, in which a skipped row is empty.
func listsOf(c *expr.Call, argument int) lists {
	v := c.Arg(argument)
	var hidden int32
	for row, skipped := range c.Skipped {
		hidden |= (v.Offsets[row+1] - v.Offsets[row]) * int32(kernel.Bit(skipped))
	}
	if hidden != 0 {
		masked, copied := *v, c.Builder(v.Type)
		masked.Nulls = c.Skipped
		copied.AppendBorrowed(&masked, nil)
		v = &copied.Vector
	}
	l, first := lists{offsets: v.Offsets[:c.Len+1]}, v.Offsets[0]
	if first != 0 {
		l.offsets = newOffsets(c)
		for row := range l.offsets {
			l.offsets[row] = v.Offsets[row] - first
		}
	}
	for _, child := range v.Children {
		l.parts = append(l.parts, child.Slice(int(first), int(v.Offsets[c.Len])))
	}
	return l
}

func allLists(c *expr.Call, arguments int) []lists {
	all := make([]lists, arguments)
	for i := range all {
		all[i] = listsOf(c, i)
	}
	return all
}

// newOffsets returns a result's offsets, of which only the first is set.
func newOffsets(c *expr.Call) []int32 {
	offsets := expr.Lasting[int32](c, c.Len+1)
	offsets[0] = 0
	return offsets
}

func (l lists) total() int { return int(l.offsets[len(l.offsets)-1]) }

func (l lists) length(row int) int32 { return l.offsets[row+1] - l.offsets[row] }

func (l lists) longest() (length int32) {
	for row := range len(l.offsets) - 1 {
		length = max(length, l.length(row))
	}
	return length
}

func (l lists) with(parts ...*vector.Vector) lists { return lists{l.offsets, parts} }

// give makes the lists the call's result, but for the rows that are null.
func (l lists) give(c *expr.Call, nulls []bool) {
	c.Return(&vector.Vector{Type: c.Type, Len: c.Len, Nulls: nulls, Offsets: l.offsets, Children: l.parts})
}

// holdingNull marks the rows that have a null element. It returns nil if none has.
func (l lists) holdingNull(c *expr.Call) []bool {
	nulls := l.parts[0].Nulls
	if !kernel.AnyTrue(nulls) {
		return nil
	}
	rows := expr.Lasting[bool](c, c.Len)
	for row := range rows {
		rows[row] = kernel.AnyTrue(nulls[l.offsets[row]:l.offsets[row+1]])
	}
	return rows
}

// chosen returns the lists of the elements at some positions.
func chosen(c *expr.Call, offsets, positions []int32, parts ...*vector.Vector) lists {
	l := lists{offsets: offsets}
	for _, part := range parts {
		l.parts = append(l.parts, c.Flatten(picked(c, part, positions)))
	}
	return l
}

// keeping returns the offsets and positions of the marked elements.
func (l lists) keeping(c *expr.Call, keep []bool) (offsets, positions []int32) {
	ranks, n := expr.Buffer[int32](c, len(keep)+1), int32(0)
	for at, kept := range keep {
		ranks[at] = n
		n += int32(kernel.Bit(kept))
	}
	ranks[len(keep)], offsets = n, newOffsets(c)
	kernel.Gather(offsets, ranks, l.offsets)
	return offsets, kernel.Positions(ranks, keep, true)
}

func (l lists) filtered(c *expr.Call, keep []bool) lists {
	if kernel.CountTrue(keep) == len(keep) {
		return l
	}
	offsets, positions := l.keeping(c, keep)
	return chosen(c, offsets, positions, l.parts...)
}

// picked returns the dictionary of a flat vector's rows at some positions.
func picked(c *expr.Call, elements *vector.Vector, positions []int32) *vector.Vector {
	v := &vector.Vector{Type: elements.Type, Len: len(positions), Base: elements, Indices: positions}
	if elements.Nulls != nil {
		v.Nulls = expr.Lasting[bool](c, v.Len)
		kernel.Lookup(v.Nulls, elements.Nulls, positions)
	}
	return v
}

// pickedOrNull is picked with a null where a position is missing. It overwrites those positions.
func pickedOrNull(c *expr.Call, elements *vector.Vector, positions []int32) *vector.Vector {
	absent := expr.Lasting[bool](c, len(positions))
	if kernel.InRange(absent, positions, missing, -1, true); !kernel.AnyTrue(absent) {
		return picked(c, elements, positions)
	}
	for i, position := range positions {
		positions[i] = position &^ (position >> 31)
	}
	if elements.Len == 0 {
		null := c.Builder(elements.Type)
		null.AppendNulls(1)
		elements = &null.Vector
	}
	v := picked(c, elements, positions)
	if v.Nulls != nil {
		kernel.Or(absent, absent, v.Nulls)
	}
	v.Nulls = absent
	return v
}

// affordsElements is Call.Affords for so many elements of the result, and their positions.
func affordsElements(c *expr.Call, n int) bool {
	if !c.Affords(n * (vector.Int32.Width() + vector.FixedBytes(c.Type.Children))) {
		return false
	}
	c.Out.RequireRoom(n)
	return true
}

// runs name elements by ranges of positions.
type runs struct {
	firsts, offsets []int32
	count, total    int
}

func newRuns(c *expr.Call, most int) *runs {
	r := &runs{firsts: expr.Buffer[int32](c, most), offsets: expr.Buffer[int32](c, most+1)}
	r.offsets[0] = 0
	return r
}

// add returns the length of all runs so far.
func (r *runs) add(first, length int32) int32 {
	r.firsts[r.count] = first
	r.count++
	r.total += int(length)
	r.offsets[r.count] = int32(r.total)
	return int32(r.total)
}

// positions spells the runs out. If ok is false, the kernel must return at once. So it is with every ok here.
func (r *runs) positions(c *expr.Call, step int32) (positions []int32, ok bool) {
	if !affordsElements(c, r.total) {
		return nil, false
	}
	positions = expr.Buffer[int32](c, r.total)
	kernel.Runs(positions, r.firsts[:r.count], r.offsets, step)
	return positions, true
}

// pooled lays vectors of one type end to end.
func pooled(c *expr.Call, vectors ...*vector.Vector) *vector.Vector {
	pool := c.Builder(vectors[0].Type)
	for _, v := range vectors {
		pool.AppendBorrowed(v, nil)
	}
	return &pool.Vector
}

// concatenated returns, for each row, the elements of each source in turn.
func concatenated(c *expr.Call, sources ...lists) (all lists, ok bool) {
	r := newRuns(c, c.Len*len(sources))
	all.offsets = newOffsets(c)
	for row := range c.Len {
		var earlier int32
		for i := range sources {
			offsets := sources[i].offsets
			all.offsets[row+1] = r.add(earlier+offsets[row], offsets[row+1]-offsets[row])
			earlier += offsets[c.Len]
		}
	}
	positions, ok := r.positions(c, 1)
	if !ok {
		return all, false
	}
	parts := make([]*vector.Vector, len(sources))
	for part := range sources[0].parts {
		for i, source := range sources {
			parts[i] = source.parts[part]
		}
		all.parts = append(all.parts, c.Flatten(picked(c, pooled(c, parts...), positions)))
	}
	return all, true
}

// zipped returns lists with a part for each array, as long as the longest in each row.
func zipped(c *expr.Call, arrays ...lists) (all lists, ok bool) {
	all.offsets = newOffsets(c)
	for row := range c.Len {
		var length int32
		for i := range arrays {
			length = max(length, arrays[i].length(row))
		}
		all.offsets[row+1] = all.offsets[row] + length
	}
	all.parts = make([]*vector.Vector, len(arrays))
	for i, array := range arrays {
		if all.parts[i], ok = array.padded(c, all); !ok {
			return all, false
		}
	}
	return all, true
}

// padded returns the elements, with nulls after each row's up to the length that it has in shape.
func (l lists) padded(c *expr.Call, shape lists) (elements *vector.Vector, ok bool) {
	if slices.Equal(l.offsets, shape.offsets) {
		return l.parts[0], true
	}
	r := newRuns(c, 2*c.Len)
	for row := range c.Len {
		r.add(l.offsets[row], l.length(row))
		r.add(missing, shape.length(row)-l.length(row))
	}
	positions, ok := r.positions(c, 1)
	if !ok {
		return nil, false
	}
	return c.Flatten(pickedOrNull(c, l.parts[0], positions)), true
}
