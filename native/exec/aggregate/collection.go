package aggregate

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/unsaferow"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// elementsPerRow times the rows of a batch is the most elements that it has, unless a single group has more.
const elementsPerRow = 32

func init() {
	for _, name := range []string{"CollectList", "CollectSet"} {
		functions[name] = function{
			signature: capability.Signature{Name: name, Arguments: []capability.Kinds{capability.Any}}, spilled: spilledCollection,
			buffers: func(g *groups, call Call) []bufferWriter {
				c := collectionOf(g, call)
				return []bufferWriter{c.write, c.writeLargestParts}[:len(call.Buffer)]
			},
		}
	}
}

func spilledCollection(call Call, _ []*vector.Type) []*vector.Type {
	return append([]*vector.Type{vector.Of(vector.Array, call.heldElement())}, call.Buffer[1:]...)
}

func (c Call) collects() bool { return c.Function == "CollectList" || c.Function == "CollectSet" }

// heldElement returns the type in which a collection holds and spills its elements.
func (c Call) heldElement() *vector.Type {
	if c.Function == "CollectSet" {
		return setElement(c.Element)
	}
	return c.Element
}

// A collection keeps all groups' elements in one vector, in arrival order, and groups them when it is read.
// It merges and writes arrays, or Spark's serialized buffers, whichever the column's type calls for.
//
// Merging sizes Scala 2.13's set for the largest part, whatever the size of the union. So the last aggregate's
// buffer has that size as a second column, and earlier aggregates may write their elements in arrival order.
type collection struct {
	env               *exec.Env
	call              Call
	column            int // among the spilled buffers
	account, variable *memory.Account
	// admit, if not nil, returns values as elements, and which rows of those to keep for which groups.
	admit func(values *vector.Vector, groups []int32) (elements *vector.Vector, rows, owners []int32)

	set          *set // nil for a list
	setOrder     *setOrder
	largestParts []int32
	hashes       []int32

	elements *vector.Builder
	// owners has the group of each element, and order the elements by group. Both are nil as long as the elements
	// come group by group, as those of one huge group do.
	owners, order []int32
	lastOwner     int32
	// ends has each group's size, and once the elements are grouped, where its part of order ends.
	ends        []int32
	largest     int32 // of the sizes
	averageSize int   // of the elements, and zero until they are grouped

	// A spill writes a large group in pieces of pieceBytes. The elements unwritten:pieceEnd are still to come.
	pieceBytes          int
	unwritten, pieceEnd int32

	// buffers is scratch space in the shape of Spark's buffer: a struct of one array.
	buffers      *vector.Builder
	parts        *vector.Builder
	packed       *vector.Builder
	spread, rows []int32
}

func newCollection(g *groups, call Call, element *vector.Type) *collection {
	array := vector.Of(vector.Array, element)
	c := &collection{
		env: g.env, call: call, column: len(g.spillWriters), account: g.account, variable: g.variable,
		elements: vector.NewBuilder(g.variable, element), packed: vector.NewBuilder(g.account, element),
		buffers: vector.NewBuilder(g.account, vector.Of(vector.Struct, array)), parts: vector.NewBuilder(g.account, array),
	}
	g.collections = append(g.collections, c)
	return c
}

// collectionOf returns a collection that is an accumulator by itself.
func collectionOf(g *groups, call Call) *collection {
	c := newCollection(g, call, call.heldElement())
	if call.Function == "CollectSet" {
		c.set, c.setOrder = newSet(g.variable.Child(), call.Element), newSetOrder(g.env, g.account, call.Options)
		c.admit = c.set.admit
	}
	g.accumulators, g.sized, g.pieced = append(g.accumulators, c), append(g.sized, c), append(g.pieced, c)
	return c
}

func (c *collection) isLastSet() bool { return c.set != nil && len(c.call.Buffer) == 2 }

func (c *collection) grow(capacity int) {
	if c.ends = memory.GrowZeroed(c.account, c.ends, capacity); c.isLastSet() {
		c.largestParts = memory.GrowZeroed(c.account, c.largestParts, capacity)
	}
}

// cost bounds what a batch adds, apart from the doubling of what is there. The copies are the elements,
// their decoded form and a set's keys, each with room to grow.
func (c *collection) cost(batch *vector.Batch) (cost int64) {
	const copies, ownerBytes = 6, 20
	for _, column := range c.call.Arguments {
		cost += copies * batch.Columns[column].Footprint()
	}
	if c.owners == nil {
		cost += ownerBytes * int64(c.elements.Len)
	}
	return cost
}

// hasLargeGroup reports whether one group seems to fill a batch.
func (c *collection) hasLargeGroup() bool {
	return int64(c.largest)*(c.variable.Used()/int64(max(c.elements.Len, 1))) > exec.BatchBytes
}

func (c *collection) add(in *input) {
	columns, groups := in.takeUnless(in.skippedBy(c.call.source(0)), c.call.Arguments...)
	switch {
	case len(groups) == 0:
	case !c.call.Merge && len(columns) > 1:
		c.insert(c.pack(columns), groups)
	case !c.call.Merge:
		c.insert(columns[0], groups)
	case columns[0].Type.Kind == vector.Binary:
		unsaferow.Decode(c.buffers, columns[0])
		c.merge(c.buffers.Children[0], nil, groups)
	default:
		c.merge(c.parts.Flatten(columns[0]), columns[1:], groups)
	}
}

// pack returns columns as the fields of elements that are structs.
func (c *collection) pack(columns []*vector.Vector) *vector.Vector {
	c.packed.Reset()
	c.packed.Extend(columns[0].Len)
	for i, column := range columns {
		c.packed.Fields[i].AppendBorrowed(column, nil)
	}
	return &c.packed.Vector
}

func (c *collection) merge(parts *vector.Vector, spilledSizes []*vector.Vector, groups []int32) {
	offsets := parts.Offsets
	if c.isLastSet() {
		c.noteParts(offsets, spilledSizes, groups)
	}
	elements := parts.Children[0].Slice(int(offsets[0]), int(offsets[len(groups)]))
	if c.set != nil && c.setOrder.probes && !c.call.isSpilled {
		elements = c.asDeserialized(elements, offsets[:len(groups)+1])
	}
	for from, part := 0, 0; from < elements.Len; from += vector.MaxRows {
		to := min(from+vector.MaxRows, elements.Len)
		c.spread = memory.Resize(c.account, c.spread, to-from)
		for at := from; at < to; {
			end := int(offsets[part+1] - offsets[0])
			kernel.Fill(c.spread[at-from:min(end, to)-from], groups[part])
			at, part = min(end, to), part+kernel.Bit(end <= to)
		}
		c.insert(elements.Slice(from, to), c.spread)
	}
}

// noteParts takes the sizes of the parts to merge, or of their own largest parts if they were spilled.
func (c *collection) noteParts(offsets []int32, spilledSizes []*vector.Vector, groups []int32) {
	for i, group := range groups {
		size := offsets[i+1] - offsets[i]
		if len(spilledSizes) > 0 {
			sizes := spilledSizes[0]
			size = int32(kernel.Bit(!sizes.IsNull(i))) * vector.Values[int32](sizes.Leaf())[sizes.LeafRow(i)]
		}
		c.largestParts[group] = max(c.largestParts[group], size)
	}
}

// asDeserialized orders each part as the set does that Spark reads it into before it merges it.
func (c *collection) asDeserialized(elements *vector.Vector, offsets []int32) *vector.Vector {
	c.hashes, c.rows = memory.Resize(c.account, c.hashes, elements.Len), memory.Resize(c.account, c.rows, elements.Len)
	c.setOrder.hash(c.hashes, elements)
	kernel.Sequence(c.rows, 0)
	for i, end := range offsets[1:] {
		c.setOrder.arrange(c.rows[offsets[i]-offsets[0]:end-offsets[0]], c.hashes, 0)
	}
	return rowsOf(elements, c.rows)
}

func (c *collection) insert(values *vector.Vector, groups []int32) {
	var rows []int32
	if c.admit != nil {
		if values, rows, groups = c.admit(values, groups); len(groups) == 0 {
			return
		}
	}
	if c.owners == nil && (groups[0] < c.lastOwner || !slices.IsSorted(groups)) {
		c.listOwners()
	}
	c.elements.Append(values, rows)
	if c.lastOwner = groups[len(groups)-1]; c.owners != nil {
		c.owners = memory.Grow(c.variable, c.owners, c.elements.Len)
		copy(c.owners[c.elements.Len-len(groups):], groups)
		// It is allocated now because a spill, which reads the collection, comes when memory is short.
		c.order = memory.Resize(c.variable, c.order, cap(c.owners))
	}
	largest := c.largest
	for _, group := range groups {
		size := kernel.At(c.ends, group)
		*size++
		largest = max(largest, *size)
	}
	c.largest = largest
}

func (c *collection) listOwners() {
	c.owners = memory.Make[int32](c.variable, c.elements.Len)
	rest := c.owners
	for group, size := range c.ends[:c.lastOwner+1] {
		kernel.Fill(rest[:size], int32(group))
		rest = rest[size:]
	}
}

// group ends the adding, if that is still to do. It is a counting sort.
func (c *collection) group() {
	if c.averageSize > 0 {
		return
	}
	c.averageSize = 4 + int(c.elements.Footprint())/max(c.elements.Len, 1)
	var total int32
	for group, size := range c.ends {
		if c.ends[group], total = total, total+size; c.owners == nil {
			c.ends[group] = total
		}
	}
	for element, group := range c.owners {
		next := kernel.At(c.ends, group)
		c.order[*next] = int32(element)
		*next++
	}
	memory.Free(c.variable, c.owners)
	if c.set != nil {
		c.set.account.Close()
		if c.pieceBytes == 0 && (c.isLastSet() || c.setOrder.probes) {
			c.arrangeSets()
		}
	}
}

// explicitOrder returns an order of the grouped elements that can be changed.
func (c *collection) explicitOrder() []int32 {
	if c.order == nil {
		c.order = memory.Make[int32](c.variable, c.elements.Len)
		kernel.Sequence(c.order, 0)
	}
	return c.order
}

func (c *collection) arrangeSets() {
	order := c.explicitOrder()
	c.hashes = memory.Resize(c.account, c.hashes, c.elements.Len)
	c.setOrder.hash(c.hashes, &c.elements.Vector)
	for group, end := range c.ends {
		bucketBits := 0
		if c.isLastSet() { // The table is at most three quarters full.
			bucketBits = bits.Len((uint(c.largestParts[group])+1)*4/3 - 1)
		}
		c.setOrder.arrange(order[c.start(group):end], c.hashes, bucketBits)
	}
}

func (c *collection) start(group int) int32 {
	if group == 0 {
		return 0
	}
	return c.ends[group-1]
}

// grouped returns some of the elements, in the order of their groups.
func (c *collection) grouped(from, to int32) *vector.Vector {
	if c.order == nil {
		return c.elements.Slice(int(from), int(to))
	}
	return rowsOf(&c.elements.Vector, c.order[from:to])
}

// fittingEnd lowers to until the elements from:to fit a limit, but leaves one.
func (c *collection) fittingEnd(from, to int32, limit int) int32 {
	n := min(int(to-from), limit/c.averageSize+1, elementsPerRow*c.env.BatchRows)
	return from + int32(vector.RowsWithin([]*vector.Vector{c.grouped(from, from+int32(n))}, n, limit))
}

func (c *collection) within(from, n, limit int) int {
	c.group()
	ends := c.ends[from : from+n]
	end := c.fittingEnd(c.start(from), ends[n-1], limit)
	return max(sort.Search(n, func(i int) bool { return ends[i] > end }), 1)
}

func (c *collection) write(out *vector.Builder, from, to int) {
	switch {
	case c.pieceBytes > 0 && to-from == 1:
		c.unwritten, c.pieceEnd = c.start(from), c.ends[from]
		c.writePiece(out)
	case out.Type.Kind == vector.Binary:
		c.buffers.Reset()
		c.buffers.Extend(to - from)
		c.writeArrays(c.buffers.Fields[0], c.start(from), c.ends[from:to])
		unsaferow.Encode(out, &c.buffers.Vector)
	default:
		c.writeArrays(out, c.start(from), c.ends[from:to])
	}
}

func (c *collection) hasMorePieces() bool { return c.unwritten < c.pieceEnd }

func (c *collection) writeNextPiece(buffers []*vector.Builder) { c.writePiece(buffers[c.column]) }

func (c *collection) writePiece(out *vector.Builder) {
	end := c.fittingEnd(c.unwritten, c.pieceEnd, c.pieceBytes)
	c.writeArrays(out, c.unwritten, []int32{end})
	c.unwritten = end
}

func (c *collection) writeArrays(out *vector.Builder, first int32, ends []int32) {
	out.Extend(len(ends))
	for i, end := range ends {
		out.Offsets[i+1] = end - first
	}
	setElements(out, c.grouped(first, ends[len(ends)-1]))
}

func (c *collection) writeLargestParts(out *vector.Builder, from, to int) {
	copy(vector.Start[int32](out, to-from), c.largestParts[from:to])
}

// rowsOf returns any number of rows of a flat vector, none of which is null.
func rowsOf(v *vector.Vector, rows []int32) *vector.Vector {
	return &vector.Vector{Type: v.Type, Len: len(rows), Base: v, Indices: rows}
}

// setElements gives a builder of arrays all its elements, which it borrows if it can.
func setElements(out *vector.Builder, elements *vector.Vector) {
	if own := out.Fields[0]; own.Type.Kind != elements.Type.Kind {
		out.Children[0] = joinBytes(own, elements)
	} else {
		out.Children[0] = own.Flatten(elements)
	}
}
