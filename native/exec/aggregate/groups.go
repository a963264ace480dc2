package aggregate

import (
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An accumulator holds one piece of state for every group.
type accumulator interface {
	// grow makes room for a total of capacity groups.
	grow(capacity int)
	add(in *input)
}

// A sizedAccumulator has buffers of any size.
type sizedAccumulator interface {
	// within returns how many of the n groups from from on have buffers that fit a limit, and at least one.
	// It comes before each write.
	within(from, n, limit int) int
}

// A piecedAccumulator spills a large group as several rows.
type piecedAccumulator interface {
	// hasMorePieces reports whether the group that was written last goes on.
	hasMorePieces() bool
	writeNextPiece(buffers []*vector.Builder)
}

// A bufferWriter appends one column of the buffers of groups from:to to an empty builder.
type bufferWriter func(out *vector.Builder, from, to int)

// groups is the state of an aggregate in memory. It is filled, read once with next or spill, and dropped.
type groups struct {
	env      *exec.Env
	spec     *Spec
	account  *memory.Account
	variable *memory.Account // state that grows with the values and not with the groups
	grouper  *hashtable.Grouper
	keys     vector.Batch
	count    int
	capacity int
	// firstSlot numbers the seats of reductions apart from those of the aggregates that spilled these rows.
	// With 0 there are none.
	firstSlot int

	accumulators []accumulator
	collections  []*collection // the accumulators that keep every value
	sized        []sizedAccumulator
	pieced       []piecedAccumulator
	shared       map[any]accumulator
	input        input

	writers, spillWriters []bufferWriter

	buffers  *vector.Table
	rowBytes int // the fixed part of the buffers
	emitted  int
}

func newGroups(env *exec.Env, spec *Spec) *groups {
	account := env.Memory.Child()
	g := &groups{env: env, spec: spec, account: account, variable: account.Child(), shared: map[any]accumulator{}}
	g.input = input{account: account, selector: vector.NewSelector(account), global: len(spec.Keys) == 0}
	for _, call := range spec.Calls {
		earlier := len(g.spillWriters)
		writers := functions[call.Function].buffers(g, call)
		if g.writers = append(g.writers, writers...); len(g.spillWriters) == earlier {
			g.spillWriters = append(g.spillWriters, writers...)
		}
	}
	if g.input.global {
		g.count = 1
		g.grow(1)
	}
	return g
}

// share returns the accumulator known by key, so that sum(x) and avg(x), say, add x up once.
// Accumulators run in the order that they are made.
func share[A accumulator](g *groups, key any, create func() A) A {
	if existing, found := g.shared[key]; found {
		return existing.(A)
	}
	created := create()
	g.shared[key], g.accumulators = created, append(g.accumulators, created)
	return created
}

func (g *groups) grow(capacity int) {
	g.capacity = capacity
	for _, a := range g.accumulators {
		a.grow(capacity)
	}
}

// makeRoom reports whether there is memory to add a batch.
func (g *groups) makeRoom(batch *vector.Batch) bool {
	used, wanted := g.account.Used(), 2*g.variable.Used()
	switch {
	case g.grouper == nil:
	case g.count+batch.Len > g.capacity:
		wanted = 2 * used // Everything doubles, and an array is briefly there twice.
	default:
		// The half is for long keys, and for arrays that are made when first needed.
		wanted += max(used/2, g.grouper.Headroom())
	}
	// Measuring every batch would be slow, and one with huge values has few rows.
	const fewRows, copies = 256, 3
	if batch.Len <= fewRows {
		wanted += copies * batch.Footprint()
	}
	for _, c := range g.collections {
		wanted += c.cost(batch)
	}
	return g.account.Fits(wanted)
}

// hasCollectedMuch reports whether even a single group is worth spilling.
func (g *groups) hasCollectedMuch() bool {
	return slices.ContainsFunc(g.collections, func(c *collection) bool {
		return c.elements.Len > g.env.BatchRows || g.variable.Used() > exec.BatchBytes
	})
}

func (g *groups) hasLargeGroup() bool {
	return slices.ContainsFunc(g.collections, (*collection).hasLargeGroup)
}

// wouldStayOne reports whether all of a batch's rows belong to the only group.
func (g *groups) wouldStayOne(batch *vector.Batch) bool {
	for i, column := range g.spec.Keys {
		key := g.grouper.Keys().Columns[i]
		for row := range batch.Len {
			if rowkey.Compare(batch.Columns[column], row, key, 0) != 0 {
				return false
			}
		}
	}
	return true
}

func (g *groups) add(batch *vector.Batch) {
	if g.input.global {
		g.accumulate(batch, vector.Zeros(batch.Len), 1)
		return
	}
	if g.grouper == nil {
		g.grouper = hashtable.NewGrouper(g.account, vector.Pick(nil, g.spec.Input, g.spec.Keys))
	}
	if needed := g.count + batch.Len; needed > g.capacity {
		g.grow(1 << bits.Len(uint(needed-1)))
		g.grouper.Reserve(g.capacity)
	}
	g.pickKeys(batch)
	ids := g.grouper.Insert(&g.keys)
	g.accumulate(batch, ids, g.grouper.Len())
}

// addUngrouped makes each row of a batch a group. The batch must outlive the groups, and be their only one.
func (g *groups) addUngrouped(batch *vector.Batch) {
	g.grow(batch.Len)
	g.pickKeys(batch)
	g.accumulate(batch, vector.AllRows(batch.Len), batch.Len)
}

func (g *groups) pickKeys(batch *vector.Batch) {
	g.keys = vector.Batch{Columns: vector.Pick(g.keys.Columns, batch.Columns, g.spec.Keys), Len: batch.Len}
}

func (g *groups) accumulate(batch *vector.Batch, ids []int32, count int) {
	g.input.batch, g.input.groups, g.input.earlierGroups, g.input.totalGroups = batch, ids, g.count, count
	for _, a := range g.accumulators {
		a.add(&g.input)
	}
	g.count = count
}

// next yields the keys and buffers.
func (g *groups) next() *vector.Batch {
	if g.buffers == nil {
		g.startWriting(g.spec.Types())
	}
	return g.write(g.env.BatchLimit())
}

// spill writes all groups. One with a large collection takes several rows, and in all but the first the other
// buffers are null, which every merge passes over.
func (g *groups) spill(partitions *spill.Partitions) {
	limit := g.env.BatchLimit() / 4
	g.writers = g.spillWriters
	g.startWriting(g.spec.spilledTypes())
	for _, c := range g.collections {
		c.pieceBytes = limit / len(g.collections)
	}
	for batch := g.write(limit); batch != nil; batch = g.write(limit) {
		partitions.Append(batch)
		for slices.ContainsFunc(g.pieced, piecedAccumulator.hasMorePieces) {
			g.writeNextPieces()
			partitions.Append(batch)
		}
	}
}

func (g *groups) writeNextPieces() {
	g.buffers.Reset()
	for _, a := range g.pieced {
		a.writeNextPiece(g.buffers.Builders)
	}
	for _, out := range g.buffers.Builders {
		if out.Len == 0 {
			out.AppendNulls(1)
		}
	}
}

func (g *groups) startWriting(types []*vector.Type) {
	types = types[len(g.spec.Keys):]
	g.buffers, g.rowBytes = vector.NewTable(g.account, types), vector.FixedBytes(types)
}

// write returns the next groups, as many as fit a limit in bytes, or nil.
func (g *groups) write(limit int) *vector.Batch {
	// Very wide rows may pass a small limit, since each batch costs something for each column.
	from, n := g.emitted, min(g.count-g.emitted, g.env.BatchRows, max(limit, exec.BatchBytes/2)/g.rowBytes+1)
	if n == 0 {
		return nil
	}
	g.env.CheckCancelled()
	keys, share := &g.keys, limit/(1+len(g.sized))
	if g.grouper != nil {
		keys = g.grouper.Keys()
		n = vector.RowsWithin(keys.Slice(from, from+n).Columns, n, share)
	}
	for _, a := range g.sized {
		n = a.within(from, n, share)
	}
	g.emitted += n
	g.buffers.Reset()
	for i, write := range g.writers {
		write(g.buffers.Builders[i], from, g.emitted)
	}
	return &vector.Batch{Columns: slices.Concat(keys.Slice(from, g.emitted).Columns, g.buffers.Columns), Len: n}
}
