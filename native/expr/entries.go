package expr

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// maxEntries and maxEntryBytes bound a cache, which cannot spill.
	maxEntries    = 1 << 18
	maxEntryBytes = 8 << 20
	// entriesAtOnce keeps the intermediate vectors the size of a batch.
	entriesAtOnce = 4096
)

type entryState uint8

const (
	counting entryState = iota
	computed
	// declined is a dictionary with an entry that fails or is deferred. A filter may keep every row from
	// that entry, so Spark is asked about rows instead.
	declined
)

// An entryCache holds a function of one column for every entry of the column's dictionary.
type entryCache struct {
	evaluator *Evaluator
	batch     vector.Batch
	values    *vector.Builder
	null      *vector.Builder
	indices   []int32

	dictionary uint64
	rowsSeen   int
	state      entryState
	// triedNull says that the function has run on a null, and nullEntry where its result is, unless null.
	triedNull bool
	nullEntry int32
}

// perEntry computes a function of one dictionary column by looking each row up, or returns nil. It waits
// until a dictionary has served as many rows as it has entries, which at most doubles the work.
func (s *scope) perEntry(sl *slot) *vector.Vector {
	node := sl.node
	// A field that holds arrays is had with no copy, which the cache would make.
	if node.volatile || node.only == nil || node.cheap && node.Type.HasElements() {
		return nil
	}
	column := s.eval(node.only)
	if column.Base == nil || column.Failures != nil || column.Base.Len > maxEntries {
		return nil
	}
	// The entries of a dictionary with no identity serve just one batch.
	if column.Base.ID == 0 && 4*column.Base.Len > s.len {
		return nil
	}
	if sl.entries == nil {
		sl.entries = &entryCache{}
	}
	cache := sl.entries
	if column.Base.ID != cache.dictionary || column.Base.ID == 0 {
		cache.dictionary, cache.rowsSeen, cache.state = column.Base.ID, 0, counting
	}
	if cache.rowsSeen += s.len; cache.state == counting && cache.rowsSeen >= column.Base.Len {
		cache.fill(s, node, column.Base)
	}
	hasNulls := kernel.AnyTrue(column.Nulls)
	if cache.state == computed && hasNulls && !cache.triedNull {
		cache.addNullEntry(s, node)
	}
	if cache.state != computed {
		return nil
	}
	return cache.lookUp(s, sl, column, hasNulls)
}

func (c *entryCache) fill(s *scope, node *Node, dictionary *vector.Vector) {
	if c.evaluator == nil {
		c.evaluator, c.values = NewEvaluator(s.env), vector.NewBuilder(s.env.Memory, node.Type)
		c.evaluator.speculative, c.evaluator.tentative, c.evaluator.interpreted = true, true, s.interpreted
		c.batch.Columns = make([]*vector.Vector, node.columns[0]+1)
	}
	c.values.Reset()
	c.state, c.triedNull = declined, false
	var bytes int64
	for from := 0; from < dictionary.Len; from += entriesAtOnce {
		v := c.evaluate(node, dictionary.Slice(from, min(from+entriesAtOnce, dictionary.Len)))
		if v == nil {
			return
		}
		if bytes += v.Footprint(); bytes > maxEntryBytes {
			return
		}
		c.values.Append(v, nil)
	}
	c.state = computed
	c.identify()
}

// evaluate returns nil unless every entry has a value.
func (c *entryCache) evaluate(node *Node, entries *vector.Vector) *vector.Vector {
	c.batch.Columns[node.columns[0]], c.batch.Len = entries, entries.Len
	c.evaluator.Start(&c.batch)
	if v := c.evaluator.Evaluate(node); !c.evaluator.abandoned && v.Failures == nil {
		return v
	}
	return nil
}

func (c *entryCache) identify() {
	if c.dictionary != 0 {
		c.values.Freeze()
	}
}

func (c *entryCache) addNullEntry(s *scope, node *Node) {
	if c.null == nil {
		c.null = vector.NewBuilder(s.env.Memory, node.only.Type)
		c.null.AppendNulls(1)
	}
	c.triedNull, c.nullEntry = true, -1
	if v := c.evaluate(node, &c.null.Vector); v == nil {
		c.state = declined
	} else if !v.IsNull(0) {
		c.nullEntry = int32(c.values.Len)
		c.values.Append(v, nil)
		c.identify()
	}
}

func (c *entryCache) lookUp(s *scope, sl *slot, column *vector.Vector, hasNulls bool) *vector.Vector {
	sl.result = vector.Vector{Type: sl.node.Type, Len: s.len, Base: &c.values.Vector, Indices: column.Indices}
	switch {
	case hasNulls && c.nullEntry < 0:
		sl.result.Nulls = column.Nulls
	case hasNulls:
		indices := resize(s, &c.indices)
		for row, index := range column.Indices {
			indices[row] = index + (c.nullEntry-index)*int32(kernel.Bit(column.Nulls[row]))
		}
		sl.result.Indices = indices
	}
	if c.values.Nulls != nil {
		kernel.Lookup(resize(s, &sl.mask), c.values.Nulls, sl.result.Indices)
		sl.result.Nulls = s.either(&sl.nulls, sl.result.Nulls, sl.mask)
	}
	return &sl.result
}
