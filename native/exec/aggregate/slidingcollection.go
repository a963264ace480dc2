package aggregate

import (
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// slidingCollection gives each frame's list or set. Frames with the same start form a group, whose values are
// read once, and each of those frames has a first part of the group's elements.
type slidingCollection struct {
	env      *exec.Env
	column   int
	store    *tape.Rows
	setOrder *setOrder // nil for a list

	starts, ends   []int // of the frames still to gather
	start, reached int   // of the group
	group          int32

	// The values of many frames wait in pending, so that they are looked up together.
	pending      *vector.Builder
	pendingBytes int64
	owners, rows []int32
	marks        []mark

	account  *memory.Account // of set, elements and hashes
	set      *set
	elements *vector.Builder
	hashes   []int32
	last     span
	spans    []span // of the frames that are gathered
	written  int    // of spans
}

// A mark is a frame whose values end with the first so many of pending.
type mark struct {
	opensGroup bool
	values     int32
}

// A span is a frame's elements. Those up to beforeLast were there before its last value came.
type span struct{ first, beforeLast, end int32 }

func newSlidingCollection(env *exec.Env, argument *vector.Type, call Call) *slidingCollection {
	c := &slidingCollection{
		env: env, column: call.Arguments[0], store: tape.NewRows(env, []*vector.Type{argument}), start: tape.None,
		pending: vector.NewBuilder(env.Memory, argument), account: env.Memory.Child(),
	}
	if call.Function == "CollectSet" {
		c.setOrder = newSetOrder(env, env.Memory, call.Options)
	}
	return c
}

func (c *slidingCollection) push(in *input, skip []bool, keep int) {
	columns, groups := in.takeUnless(skip, c.column)
	c.store.Append(&vector.Batch{Columns: columns, Len: len(groups)}, keep, tape.None)
}

func (c *slidingCollection) spill(keep int, _ bool) { c.store.Spill(keep) }

func (c *slidingCollection) slide(starts, ends []int) {
	c.starts, c.ends, c.spans, c.written = starts, ends, c.spans[:0], 0
}

func (c *slidingCollection) foldAhead() { c.gather() }

// gather finds the spans of the next frames, up to a group that would bring more than a batch of elements.
func (c *slidingCollection) gather() {
	c.spans, c.written = c.spans[:0], 0
	// After a group that goes on from the last call, the next call must get to forget.
	goesOn := c.starts[0] == c.start
	if !goesOn {
		c.forget()
	}
	for ; len(c.starts) > 0; c.starts, c.ends = c.starts[1:], c.ends[1:] {
		opensGroup := c.starts[0] != c.start
		if opensGroup {
			if goesOn || c.elements.Len > 0 {
				break
			}
			c.start, c.reached = c.starts[0], c.starts[0]
			c.group++
		}
		c.read(c.ends[0])
		c.marks = append(c.marks, mark{opensGroup, int32(c.pending.Len)})
	}
	c.admit()
}

func (c *slidingCollection) forget() {
	c.account.FreeAll()
	element := c.pending.Type
	if c.setOrder != nil {
		c.set, element = newSet(c.account, element), setElement(element)
	}
	c.elements, c.hashes, c.last, c.group = vector.NewBuilder(c.account, element), nil, span{}, 0
}

// read adds the group's values up to end to pending, where the last of them stays.
func (c *slidingCollection) read(end int) {
	for c.reached < end {
		cursor := tape.Upper
		if c.reached == c.start {
			cursor = tape.Lower
		}
		page, row, n := c.store.Piece(cursor, c.reached, end)
		if c.pending.Len+n > c.env.BatchRows || c.pendingBytes > int64(c.env.BatchLimit()/4) {
			c.admit()
		}
		c.rows = memory.Resize(c.env.Memory, c.rows, n)
		kernel.Sequence(c.rows, int32(row))
		c.pending.Append(page.Columns[0], c.rows)
		c.pendingBytes += page.Columns[0].RangeFootprint(row, row+n)
		c.owners = memory.Grow(c.env.Memory, c.owners, c.pending.Len)
		kernel.Fill(c.owners[c.pending.Len-n:], c.group)
		c.reached += n
	}
}

// admit makes elements of the pending values, and spans of the marks.
func (c *slidingCollection) admit() {
	c.env.CheckCancelled()
	values, rows, base := &c.pending.Vector, vector.AllRows(c.pending.Len), c.elements.Len
	if c.set != nil && values.Len > 0 {
		values, rows, _ = c.set.admit(values, c.owners)
	}
	if c.elements.Append(values, rows); c.set != nil {
		c.hashes = memory.Grow(c.account, c.hashes, c.elements.Len)
		c.setOrder.hash(c.hashes[base:], c.elements.Slice(base, c.elements.Len))
	}
	elementsAfter := func(values int32) int32 {
		admitted, _ := slices.BinarySearch(rows, values)
		return int32(base + admitted)
	}
	var taken int32
	for _, m := range c.marks {
		if m.opensGroup {
			c.last.first, c.last.beforeLast = c.last.end, c.last.end
		}
		if m.values > taken {
			c.last.beforeLast, c.last.end, taken = elementsAfter(m.values-1), elementsAfter(m.values), m.values
		}
		c.spans = append(c.spans, c.last)
	}
	c.pending.Reset()
	c.pendingBytes, c.marks = 0, c.marks[:0]
}

func (c *slidingCollection) cut(from, _ int) int {
	if c.written == len(c.spans) {
		c.gather()
	}
	n := 0
	for room := int64(c.env.BatchLimit()); c.written+n < len(c.spans); n++ {
		s := c.spans[c.written+n]
		if room -= c.elements.RangeFootprint(int(s.first), int(s.end)) + 4*int64(s.end-s.first); room < 0 && n > 0 {
			break
		}
	}
	return from + n
}

func (c *slidingCollection) write(out *vector.Builder, from, to int) {
	spans := c.spans[c.written:][:to-from]
	c.written += len(spans)
	out.Extend(len(spans))
	for i, s := range spans {
		out.Offsets[i+1] = out.Offsets[i] + s.end - s.first
	}
	if c.set == nil && len(spans) == 1 { // It may be huge.
		setElements(out, c.elements.Slice(int(spans[0].first), int(spans[0].end)))
		return
	}
	c.rows = memory.Resize(c.env.Memory, c.rows, int(out.Offsets[len(spans)]))
	for i, s := range spans {
		rows := c.rows[out.Offsets[i]:out.Offsets[i+1]]
		if kernel.Sequence(rows, s.first); c.set != nil {
			// Scala doubles its table before it adds any value that might make it three quarters full.
			c.setOrder.arrange(rows, c.hashes, bits.Len((uint(s.beforeLast-s.first)+1)*4/3))
		}
	}
	setElements(out, rowsOf(&c.elements.Vector, c.rows))
}
