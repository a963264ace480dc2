package join

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A table is a join's build side, or a part of it. Once finished it changes only to gain sets.
type table struct {
	account *memory.Account
	rows    *vector.Table
	count   int
	keys    vector.Batch
	index   *hashtable.Index
	sets    []*hashtable.Set // per key, made when first wanted
	summary summary
}

// A summary is what NOT IN needs to know of a whole build side.
type summary struct{ hasRows, hasNullKey bool }

func (s *summary) add(batch *vector.Batch, keys []int) {
	s.hasRows = true
	s.hasNullKey = s.hasNullKey || kernel.AnyTrue(batch.Columns[keys[0]].Nulls)
}

func newTable(account *memory.Account, spec *Spec) *table {
	return &table{account: account, rows: vector.NewTable(account, spec.Types[spec.Build])}
}

// fits reports whether there is memory to add a batch, and then to index the table.
func (t *table) fits(batch *vector.Batch, spec *Spec) bool {
	keyBytes := 0
	for _, key := range spec.Keys[spec.Build] {
		keyBytes += batch.Columns[key].Type.Kind.Width()
	}
	return t.account.Fits(t.rows.AppendCost(batch) + int64((t.rows.Len+batch.Len)*(hashtable.IndexBytesPerRow+keyBytes)))
}

func (t *table) finish(env *exec.Env, spec *Spec) {
	t.count = t.rows.Len
	t.index = hashtable.NewIndex(t.account, keysOf(&t.keys, &t.rows.Batch, spec.Keys[spec.Build]), env.CheckCancelled)
	t.sets = make([]*hashtable.Set, len(t.keys.Columns))
	if t.count == 0 {
		// An outer join's null rows must point somewhere.
		for _, builder := range t.rows.Builders {
			builder.AppendNulls(1)
		}
	}
	t.rows.Freeze()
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
