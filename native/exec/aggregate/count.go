package aggregate

import (
	"fmt"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	register(capability.Signature{Name: "Count", Arguments: []capability.Kinds{capability.Carried}, Variadic: true},
		func(g *groups, call Call) []bufferWriter { return []bufferWriter{countOf(g, call, call.Arguments)} })
}

// countOf counts the rows with no null in columns or, in a merge, adds up the counts in that one column.
func countOf(g *groups, call Call, columns []int) bufferWriter {
	if call.Merge {
		return integerSumOf(g, source{column: columns[0], filter: call.Filter}).writeWrapped
	}
	all := share(g, "rows", func() *rowCount { return &rowCount{account: g.account} })
	skipped := share(g, fmt.Sprint("skipped", call.Filter, columns), func() *skippedCount {
		return &skippedCount{account: g.account, filter: call.Filter, columns: columns}
	})
	return func(out *vector.Builder, from, to int) {
		counts := vector.Start[int64](out, to-from)
		copy(counts, all.counts[from:to])
		if skipped.counts != nil {
			for i, n := range skipped.counts[from:to] {
				counts[i] -= n
			}
		}
	}
}

// rowCount counts each group's rows. All counts derive from it, so those of columns with no nulls are free.
type rowCount struct {
	account *memory.Account
	counts  []int64
}

func (c *rowCount) grow(capacity int) { c.counts = memory.GrowZeroed(c.account, c.counts, capacity) }

func (c *rowCount) add(in *input) {
	if in.global {
		c.counts[0] += int64(in.batch.Len)
		return
	}
	counts := c.counts
	for _, group := range in.groups {
		*kernel.At(counts, group)++
	}
}

// skippedCount counts the rows that a count leaves out.
type skippedCount struct {
	account  *memory.Account
	filter   int
	columns  []int
	capacity int
	counts   []int64 // nil until a row is skipped
}

func (c *skippedCount) grow(capacity int) {
	if c.capacity = capacity; c.counts != nil {
		c.counts = memory.GrowZeroed(c.account, c.counts, capacity)
	}
}

func (c *skippedCount) add(in *input) {
	skip := in.skipped(c.filter, c.columns...)
	if skip == nil {
		return
	}
	if c.counts == nil {
		c.counts = memory.MakeZeroed[int64](c.account, c.capacity)
	}
	if in.global {
		c.counts[0] += int64(kernel.CountTrue(skip))
		return
	}
	counts := c.counts
	for row, group := range in.groups[:len(skip)] {
		*kernel.At(counts, group) += int64(kernel.Bit(skip[row]))
	}
}

// presence knows which groups have had a row from a source.
type presence struct {
	account  *memory.Account
	source   source
	capacity int
	present  []bool // nil as long as all groups have
}

func presenceOf(g *groups, s source) *presence {
	type key source
	return share(g, key(s), func() *presence {
		p := &presence{account: g.account, source: s}
		if g.input.global {
			p.present = memory.Make[bool](g.account, 0) // The one group is there before any row.
		}
		return p
	})
}

func (p *presence) grow(capacity int) {
	if p.capacity = capacity; p.present != nil {
		p.present = memory.GrowZeroed(p.account, p.present, capacity)
	}
}

func (p *presence) add(in *input) {
	skip := in.skippedBy(p.source)
	if p.present == nil {
		if skip == nil {
			return
		}
		p.present = memory.MakeZeroed[bool](p.account, p.capacity)
		kernel.Fill(p.present[:in.earlierGroups], true)
	}
	if in.global {
		p.present[0] = p.present[0] || skip == nil || slices.Contains(skip, false)
		return
	}
	_, groups := in.take(p.source)
	for _, group := range groups {
		*kernel.At(p.present, group) = true
	}
}

// nullIfAbsent returns write, changed to give null for the groups that have had no row.
func (p *presence) nullIfAbsent(write bufferWriter) bufferWriter {
	return func(out *vector.Builder, from, to int) {
		write(out, from, to)
		if p.present == nil {
			return
		}
		for i, present := range p.present[from:to] {
			if !present {
				out.WritableNulls()[i] = true
				clear(out.Data[i*out.Width:][:out.Width]) // An accumulator's start may be no value of the type.
			}
		}
	}
}

// writeAbsent writes whether each group has had no row.
func (p *presence) writeAbsent(out *vector.Builder, from, to int) {
	absent := vector.Start[bool](out, to-from)
	for i := range absent {
		absent[i] = p.present != nil && !p.present[from+i]
	}
}
