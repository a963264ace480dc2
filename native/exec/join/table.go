package join

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	maxHeadroom = 32 << 20
	// These keep rows, and the elements of nested columns, within the range of their indices.
	maxTableRows   = 1 << 30
	maxNestedBytes = 1 << 30
)

// A table is a join's build side, or a part of it. Once finished it changes only to gain sets.
type table struct {
	account *memory.Account
	rows    *vector.Table
	count   int
	keys    vector.Batch
	index   *hashtable.Index
	ranges  *rangeIndex      // nil if the join has no range
	sets    []*hashtable.Set // per key, made when first wanted
	summary summary
	// indexBytes is what indexing will take.
	indexBytes int64
}

// A summary is what NOT IN needs to know of a whole build side.
type summary struct{ hasRows, hasNullKey bool }

func (s *summary) add(batch *vector.Batch, keys []int) {
	s.hasRows = true
	for _, key := range keys {
		s.hasNullKey = s.hasNullKey || kernel.AnyTrue(batch.Columns[key].Nulls)
	}
}

func newTable(account *memory.Account, spec *Spec) *table {
	return &table{account: account, rows: vector.NewTable(account, spec.Types[spec.Build])}
}

// fits reports whether there is memory to add a batch, and then to index the table. A finished table cannot
// spill, so it leaves about as much as it takes, up to maxHeadroom, to the operators that run beside it.
func (t *table) fits(batch *vector.Batch, spec *Spec) bool {
	if t.rows.Len+batch.Len > maxTableRows || t.account.Used() > maxNestedBytes && slices.ContainsFunc(batch.Columns, isNested) {
		return false
	}
	index := t.indexBytes + indexCost(batch, spec)
	return t.account.Fits(t.rows.AppendCost(batch) + index + min(t.account.Used()+index/2, maxHeadroom))
}

func (t *table) add(batch *vector.Batch, spec *Spec) {
	t.rows.Append(batch, nil)
	t.indexBytes += indexCost(batch, spec)
}

func indexCost(batch *vector.Batch, spec *Spec) int64 {
	cost := hashtable.IndexCost(&vector.Batch{Columns: vector.Pick(nil, batch.Columns, spec.Keys[spec.Build]), Len: batch.Len})
	if spec.Range != nil {
		cost += int64(batch.Len * rangeBytesPerRow)
	}
	return cost
}

func isNested(v *vector.Vector) bool { return v.Type.Kind.IsNested() }

func (t *table) finish(j *hashJoin) {
	t.count = t.rows.Len
	t.index = hashtable.NewIndex(t.account, keysOf(&t.keys, &t.rows.Batch, j.spec.Keys[j.spec.Build]), j.env.CheckCancelled)
	t.sets = make([]*hashtable.Set, len(t.keys.Columns))
	if j.spec.Range != nil && !t.hasUniqueKeys() {
		t.ranges = newRangeIndex(j.env, t, j.buildTerms)
	}
	if t.count == 0 {
		t.rows.AppendNulls(1) // An outer join's null rows must point somewhere.
	}
	t.rows.Freeze()
}

func (t *table) hasUniqueKeys() bool { return t.index.Starts == nil }

// A span is a part of candidateRows.
type span struct{ from, to int32 }

// candidateRows returns the rows in an order where a probe row's candidates lie in a few spans.
func (t *table) candidateRows() []int32 {
	if t.ranges != nil {
		return t.ranges.rows
	}
	return t.index.Rows
}

func (t *table) set(key int) *hashtable.Set {
	if t.sets[key] == nil {
		t.sets[key] = t.index.NewSet(t.account, &t.keys, key)
	}
	return t.sets[key]
}

// A keyFilter passes the values of one of a table's keys. It costs nothing until its target uses it.
type keyFilter struct {
	table   *table
	key     int
	account *memory.Account
	filter  *hashtable.Filter
}

func (f *keyFilter) get() *hashtable.Filter {
	if f.filter == nil {
		f.filter = f.table.set(f.key).NewFilter(f.account)
	}
	return f.filter
}

func (f *keyFilter) Select(keys *vector.Vector, dst []int32) []int32 {
	return f.get().Select(keys, dst)
}

func (f *keyFilter) Bounds() (low, high int64, nullsPass bool) { return f.get().Bounds() }
