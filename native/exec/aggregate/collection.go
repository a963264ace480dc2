package aggregate

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/format/unsaferow"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// batchBytes is about the most that one collection puts in a batch, unless a single group has more.
const batchBytes = 1 << 20

func init() {
	arguments := []capability.Kinds{capability.Any}
	register(capability.Signature{Name: "CollectList", Arguments: arguments}, func(g *groups, call Call) []bufferWriter {
		return []bufferWriter{collectionOf(g, call, nil).write}
	})
	register(capability.Signature{Name: "CollectSet", Arguments: arguments}, func(g *groups, call Call) []bufferWriter {
		s := newSet(g, call)
		return []bufferWriter{collectionOf(g, call, s).write, s.writeLargestParts}[:len(call.Buffer)]
	})
}

// A collection keeps all groups' elements in one vector, in arrival order, and groups them when it is read.
// It merges and writes arrays, or Spark's serialized buffers, whichever the column's type calls for.
type collection struct {
	call              Call
	account, variable *memory.Account
	set               *set // nil for a list

	elements *vector.Builder
	owners   []int32 // the group of each element
	// ends has each group's size, and once the elements are grouped, where its part of order ends.
	ends  []int32
	order []int32
	// batchElements is how many elements of average size fill a batch. It is zero until they are grouped.
	batchElements int32

	// buffers is scratch space in the shape of Spark's buffer: a struct of one array.
	buffers *vector.Builder
	parts   *vector.Builder
	spread  []int32
}

func collectionOf(g *groups, call Call, s *set) *collection {
	element := call.Element
	if s != nil {
		element = s.element
	}
	c := &collection{
		call: call, account: g.account, variable: g.variable, set: s,
		elements: vector.NewBuilder(g.variable, element),
		buffers:  vector.NewBuilder(g.account, vector.Of(vector.Struct, vector.Of(vector.Array, element))),
		parts:    vector.NewBuilder(g.account, vector.Of(vector.Array, call.Element)),
	}
	g.accumulators, g.collections = append(g.accumulators, c), append(g.collections, c)
	return c
}

func (c *collection) grow(capacity int) {
	if c.ends = memory.GrowZeroed(c.account, c.ends, capacity); c.set != nil {
		c.set.grow(capacity)
	}
}

// cost bounds what a batch adds, apart from the doubling of what is there. The copies are the elements,
// their decoded form and a set's keys, each with room to grow.
func (c *collection) cost(batch *vector.Batch) int64 {
	const copies = 6
	return copies * batch.Columns[c.call.Arguments[0]].Footprint()
}

func (c *collection) add(in *input) {
	columns, groups := in.takeUnless(in.skippedBy(c.call.source(0)), c.call.Arguments...)
	if !c.call.Merge {
		c.insert(columns[0], groups)
		return
	}
	var parts *vector.Vector
	if columns[0].Type.Kind == vector.Binary {
		unsaferow.Decode(c.buffers, columns[0])
		parts = c.buffers.Children[0]
	} else {
		parts = c.parts.Flatten(columns[0])
	}
	offsets := parts.Offsets
	if c.set != nil {
		c.set.noteParts(in, offsets, columns[1:], groups)
	}
	first, total := int(offsets[0]), int(offsets[len(groups)]-offsets[0])
	c.spread = memory.Resize(c.account, c.spread, total)
	for i, group := range groups {
		kernel.Fill(c.spread[int(offsets[i])-first:int(offsets[i+1])-first], group)
	}
	for from := 0; from < total; from += vector.MaxRows {
		to := min(from+vector.MaxRows, total)
		c.insert(parts.Children[0].Slice(first+from, first+to), c.spread[from:to])
	}
}

func (c *collection) insert(values *vector.Vector, groups []int32) {
	if len(groups) == 0 {
		return
	}
	var rows []int32
	if c.set != nil {
		values, rows, groups = c.set.admit(values, groups)
	}
	c.elements.Append(values, rows)
	c.owners = memory.Grow(c.variable, c.owners, c.elements.Len)
	copy(c.owners[c.elements.Len-len(groups):], groups)
	// It is allocated now because a spill, which reads the collection, comes when memory is short.
	c.order = memory.Resize(c.variable, c.order, cap(c.owners))
	for _, group := range groups {
		*kernel.At(c.ends, group)++
	}
}

// group is a counting sort.
func (c *collection) group() {
	c.batchElements = 1 + int32(batchBytes*int64(c.elements.Len)/(1+c.elements.Footprint()+4*int64(c.elements.Len)))
	var total int32
	for group, size := range c.ends {
		c.ends[group], total = total, total+size
	}
	for element, group := range c.owners {
		next := kernel.At(c.ends, group)
		c.order[*next] = int32(element)
		*next++
	}
}

func (c *collection) start(group int) int32 {
	if group == 0 {
		return 0
	}
	return c.ends[group-1]
}

// batchEnd lowers to until the groups from:to fit a batch. It comes before each write.
func (c *collection) batchEnd(from, to int) int {
	if c.batchElements == 0 {
		c.group()
	}
	end := from + 1
	for end < to && c.ends[end]-c.start(from) <= c.batchElements {
		end++
	}
	return end
}

func (c *collection) write(out *vector.Builder, from, to int) {
	if out.Type.Kind == vector.Binary {
		c.buffers.Reset()
		c.buffers.Extend(to - from)
		c.writeArrays(c.buffers.Fields[0], from, to)
		unsaferow.Encode(out, &c.buffers.Vector)
		return
	}
	if c.set != nil {
		for group := from; group < to; group++ {
			c.set.sort(c.order[c.start(group):c.ends[group]], group)
		}
	}
	c.writeArrays(out, from, to)
}

func (c *collection) writeArrays(out *vector.Builder, from, to int) {
	out.Extend(to - from)
	first := c.start(from)
	for i, end := range c.ends[from:to] {
		out.Offsets[i+1] = end - first
	}
	switch rows := c.order[first:c.ends[to-1]]; {
	case len(rows) == 0:
	case out.Fields[0].Type.Kind == c.elements.Type.Kind:
		out.Fields[0].AppendBorrowed(&c.elements.Vector, rows)
	default:
		joinBytes(out.Fields[0], &c.elements.Vector, rows)
	}
}
