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

	unpacked, ranks, sources []int32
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

// takeNullable passes the values of entries with the given definition levels, and adds a row for the entries
// at the positions, or for all if that is nil.
func (c *collector) takeNullable(definitions, positions []int32) {
	present := c.column.node.definition
	c.ranks = memory.Resize(c.account, c.ranks, len(definitions))
	ranks, values := c.ranks[:len(definitions)], 0
	for i, level := range definitions {
		// A null borrows the value before it, or the first.
		values += kernel.Bit(level == present)
		ranks[i] = int32(max(values-1, 0))
	}
	if values == len(definitions) {
		c.take(values, positions)
		return
	}
	if positions != nil {
		c.sources = memory.Resize(c.account, c.sources, 2*len(positions))
		kernel.Gather(c.sources, ranks, positions)
		kernel.Gather(c.sources[len(positions):], definitions, positions)
		ranks, definitions = c.sources[:len(positions)], c.sources[len(positions):]
	}
	first := c.rows()
	c.nulls = memory.GrowZeroed(c.account, c.nulls, first+len(definitions))
	nulls := c.nulls[first:][:len(definitions)]
	for i, level := range definitions {
		nulls[i] = level != present
	}
	switch {
	case values > 0:
		c.take(values, ranks)
	case c.dictionary != nil && c.flat.Len == 0:
		clear(c.extendCodes(len(nulls)))
	default:
		c.flattenCodes()
		c.flat.Extend(len(nulls))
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
	values := n
	if !c.hasNoNulls {
		values = 0
		for ; n > 0; n -= len(c.unpacked) {
			c.unpacked = memory.Resize(c.account, c.unpacked, min(n, skipChunk))
			c.definitions.read(c.unpacked)
			for _, level := range c.unpacked {
				values += kernel.Bit(level == c.column.node.definition)
			}
		}
	}
	c.skipValues(values)
}
