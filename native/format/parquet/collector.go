package parquet

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// sparseRatio is how many packed indices can be unpacked together in the time that it takes to pick one.
const sparseRatio = 6

// A collector gathers rows from the pages of a chunk into one vector. That is a dictionary vector until a
// page with no dictionary contributes.
type collector struct {
	chunkPages
	// The rows are those of flat, and then those of codes, which index the dictionary.
	flat  *vector.Builder
	codes []int32
	nulls []bool // shorter than the rows, if the last ones are not null
	out   vector.Vector

	presence        presence
	unpacked, ranks []int32
}

func (c *collector) init(account *memory.Account, group *RowGroup, column *Column) {
	c.chunkPages.init(account, group, column)
	c.flat = vector.NewBuilder(account, column.Type)
	c.codes, c.nulls = memory.Make[int32](account, 0), memory.Make[bool](account, 0)
}

func (c *collector) begin() {
	c.start()
	c.recycle()
	c.flat.Reset()
	c.codes, c.nulls = c.codes[:0], c.nulls[:0]
}

func (c *collector) rows() int { return c.flat.Len + len(c.codes) }

func (c *collector) extendCodes(n int) []int32 {
	first := len(c.codes)
	c.codes = memory.Grow(c.account, c.codes, first+n)
	return c.codes[first:]
}

func (c *collector) flattenCodes() {
	if len(c.codes) > 0 {
		c.flat.AppendBorrowed(c.dictionary, c.codes)
		c.codes = c.codes[:0]
	}
}

// take passes the page's next n values, and adds those at the positions, or all if that is nil.
func (c *collector) take(n int, positions []int32) {
	if !c.isIndexed {
		c.flattenCodes()
		values := c.nextValues(n)
		c.flat.AppendBorrowed(&values, positions)
		return
	}
	var codes []int32
	switch {
	case positions == nil:
		codes = c.extendCodes(n)
		c.indices.read(codes)
	case len(positions)*sparseRatio < n:
		codes = c.extendCodes(len(positions))
		c.indices.pick(codes, positions, n)
	default:
		codes = c.extendCodes(len(positions))
		c.unpacked = memory.Resize(c.account, c.unpacked, n)
		c.indices.read(c.unpacked)
		kernel.Gather(codes, c.unpacked, positions)
	}
	if size := c.dictionary.Len; size < 1<<c.indices.width {
		if low, high := kernel.Extremes(codes); low < 0 || int(high) >= size {
			damaged("column %s points outside its dictionary of %d entries", c.column.node.Name, size)
		}
	}
}

// extendNulls returns the marks of the next n rows, for takeNullable.
func (c *collector) extendNulls(n int) []bool {
	first := c.rows()
	c.nulls = memory.GrowZeroed(c.account, c.nulls, first+n)
	c.ranks = memory.Resize(c.account, c.ranks, n)
	return c.nulls[first:]
}

// takeEach adds a row for each of the marks from extendNulls, and passes the values of those that are false.
func (c *collector) takeEach(nulls []bool) { c.takeNullable(kernel.Ranks(c.ranks, nulls)) }

// takeNullable passes so many values, and adds the one at each of the ranks. A null borrows a neighbour's.
func (c *collector) takeNullable(values int) {
	switch {
	case values > 0:
		c.take(values, c.ranks)
	case c.dictionary != nil && c.flat.Len == 0:
		clear(c.extendCodes(len(c.ranks)))
	default:
		c.flattenCodes()
		first := c.flat.Len
		c.flat.Extend(len(c.ranks))
		clear(c.flat.Data[first*c.flat.Width:])
	}
}

// finish returns the rows, as a dictionary vector if that is possible and allowed.
func (c *collector) finish(allowDictionary bool) *vector.Vector {
	if allowDictionary && c.flat.Len == 0 && len(c.codes) > 0 {
		c.out = vector.Vector{Type: c.column.Type, Len: len(c.codes), Base: c.dictionary, Indices: c.codes}
	} else {
		c.flattenCodes()
		c.out = c.flat.Vector
	}
	if len(c.nulls) > 0 {
		c.nulls = memory.GrowZeroed(c.account, c.nulls, c.out.Len)
		c.out.Nulls = c.nulls
	}
	return &c.out
}

// skipChunk is how many levels are decoded at a time where their rows are not wanted.
const skipChunk = 4096

// skipEntries passes the definition levels and values of the page's next n entries.
func (c *collector) skipEntries(n int) {
	c.nextEntry += n
	if c.hasNoNulls {
		c.skipValues(n)
		return
	}
	for ; n > 0; n -= skipChunk {
		c.skipValues(c.countValues(min(n, skipChunk)))
	}
}

// countValues passes n definition levels, and returns how many of them have a value.
func (c *collector) countValues(n int) (values int) {
	if c.definitions.width == 1 {
		return c.presence.read(c.account, &c.definitions, n)
	}
	c.unpacked = memory.Resize(c.account, c.unpacked, n)
	c.definitions.read(c.unpacked)
	for _, level := range c.unpacked {
		values += kernel.Bit(level == c.column.node.definition)
	}
	return values
}
