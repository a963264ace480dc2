package aggregate

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An accumulator holds one piece of state for every group.
type accumulator interface {
	// grow makes room for a total of capacity groups.
	grow(capacity int)
	add(in *input)
}

// A bufferWriter appends one column of the buffers of groups from:to to an empty builder.
type bufferWriter func(out *vector.Builder, from, to int)

// groups is the state of an aggregate in memory. It is filled, read once with next, and dropped.
type groups struct {
	env      *exec.Env
	spec     *Spec
	account  *memory.Account
	variable *memory.Account // state that grows with the values and not with the groups
	grouper  *hashtable.Grouper
	keys     vector.Batch
	count    int
	capacity int

	accumulators []accumulator
	collections  []*collection // the accumulators that keep every value
	shared       map[any]accumulator
	input        input

	writers []bufferWriter
	buffers *vector.Table
	emitted int
}

func newGroups(env *exec.Env, spec *Spec) *groups {
	account := env.Memory.Child()
	g := &groups{env: env, spec: spec, account: account, variable: account.Child(), shared: map[any]accumulator{}}
	g.input = input{account: account, selector: vector.NewSelector(account), global: len(spec.Keys) == 0}
	for _, call := range spec.Calls {
		g.writers = append(g.writers, functions[call.Function].buffers(g, call)...)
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
	wanted := 2 * g.variable.Used()
	if !g.input.global && g.count+batch.Len > g.capacity {
		wanted = 2 * g.account.Used() // Everything doubles, and an array is briefly there twice.
	}
	for _, c := range g.collections {
		wanted += c.cost(batch)
	}
	return g.account.Fits(wanted)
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
	from, to := g.emitted, min(g.emitted+g.env.BatchRows, g.count)
	if from == to {
		return nil
	}
	g.env.CheckCancelled()
	for _, c := range g.collections {
		to = c.batchEnd(from, to)
	}
	g.emitted = to
	if g.buffers == nil {
		g.buffers = vector.NewTable(g.account, g.spec.Types()[len(g.spec.Keys):])
	}
	g.buffers.Reset()
	for i, write := range g.writers {
		write(g.buffers.Builders[i], from, to)
	}
	keys := &g.keys
	if g.grouper != nil {
		keys = g.grouper.Keys()
	}
	columns := make([]*vector.Vector, 0, len(keys.Columns)+len(g.writers))
	columns = append(columns, keys.Slice(from, to).Columns...)
	return &vector.Batch{Columns: append(columns, g.buffers.Columns...), Len: to - from}
}
