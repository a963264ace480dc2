package aggregate

import (
	"cmp"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Set is a grouping set: some of an aggregate's keys, by position and ascending.
type Set struct {
	Keys []int
	ID   int64
}

// A level aggregates the groups of a finer level, as those come out.
type level struct {
	keys     []int
	operator *operator
	coarser  []*level
	id       *vector.Vector // nil if the level is no set, and only serves others
	hasRows  bool
	isEnded  bool
}

type groupingSets struct {
	finest    *level
	nulls     []*vector.Vector // per key
	constants []vector.Vector  // per key, and for the ID
	out       vector.Batch
}

// SetsTypes returns the types that NewSets yields.
func (s *Spec) SetsTypes() []*vector.Type { return append(s.Types(), vector.Of(vector.Int64)) }

// NewSets returns a flushable aggregate by each of some distinct sets. It yields the keys, null where a set
// lacks them, then the buffers and the set's ID. The functions must not depend on the order of their rows.
func NewSets(env *exec.Env, newEnv func() *exec.Env, spec *Spec, sets []Set, input exec.Operator) exec.Operator {
	value := func(t *vector.Type, v any) *vector.Vector {
		builder := vector.NewBuilder(env.Memory, t)
		builder.AppendValue(v)
		return &builder.Vector
	}
	g := &groupingSets{constants: make([]vector.Vector, len(spec.Keys)+1)}
	for _, key := range spec.Keys {
		g.nulls = append(g.nulls, value(spec.Input[key], nil))
	}
	g.finest = &level{keys: exec.Columns(0, len(spec.Keys)), operator: newOperator(newEnv(), spec, input, 0)}
	levels := []*level{g.finest}
	for _, set := range slices.SortedStableFunc(slices.Values(sets), func(a, b Set) int { return cmp.Compare(len(b.Keys), len(a.Keys)) }) {
		l := g.finest
		if len(set.Keys) < len(spec.Keys) {
			l = coarsestWith(levels, set.Keys).addCoarser(newEnv(), set.Keys)
			levels = append(levels, l)
		}
		l.id = value(vector.Of(vector.Int64), set.ID)
	}
	return g
}

// coarsestWith returns the last of the levels, which go from fine to coarse, that has all of some keys.
func coarsestWith(levels []*level, keys []int) (found *level) {
	for _, l := range levels {
		if !slices.ContainsFunc(keys, func(key int) bool { return !slices.Contains(l.keys, key) }) {
			found = l
		}
	}
	return found
}

func (l *level) addCoarser(env *exec.Env, keys []int) *level {
	spec := l.operator.spec.merger()
	spec.Keys, spec.Flushable = nil, true
	for _, key := range keys {
		spec.Keys = append(spec.Keys, slices.Index(l.keys, key))
	}
	noRows := exec.Concat(func() exec.Operator { return nil })
	coarser := &level{keys: keys, operator: newOperator(env, spec, noRows, 0)}
	coarser.operator.isFed = true
	l.coarser = append(l.coarser, coarser)
	return coarser
}

// next returns a batch of this level or a coarser one. It returns nil when it needs rows, or has ended.
func (l *level) next() (*level, *vector.Batch) {
	for {
		// These must be done with the batch that they were fed before the next one overwrites it.
		for _, coarser := range l.coarser {
			if from, batch := coarser.next(); batch != nil {
				return from, batch
			}
		}
		if l.isEnded {
			return nil, nil
		}
		batch := l.operator.Next()
		if batch == nil && l.operator.isFed {
			return nil, nil
		}
		l.isEnded = batch == nil
		for _, coarser := range l.coarser {
			coarser.feed(batch)
		}
		if batch != nil && l.id != nil {
			return l, batch
		}
	}
}

// feed gives a level a batch, or nil at the end. Unlike an aggregate, a set with no keys needs a row to exist.
func (l *level) feed(batch *vector.Batch) {
	l.operator.waiting, l.operator.isFed = batch, batch != nil || !l.hasRows
	l.hasRows = l.hasRows || batch != nil
}

func (g *groupingSets) Next() *vector.Batch {
	from, batch := g.finest.next()
	if batch == nil {
		return nil
	}
	constant := func(slot int, value *vector.Vector) *vector.Vector {
		g.constants[slot] = vector.Constant(value, batch.Len)
		return &g.constants[slot]
	}
	columns := g.out.Columns[:0]
	for key, null := range g.nulls {
		if position := slices.Index(from.keys, key); position >= 0 {
			columns = append(columns, batch.Columns[position])
		} else {
			columns = append(columns, constant(key, null))
		}
	}
	columns = append(columns, batch.Columns[len(from.keys):]...)
	g.out = vector.Batch{Columns: append(columns, constant(len(g.nulls), from.id)), Len: batch.Len}
	return &g.out
}
