// Package aggregate owns the hash aggregate and the aggregate functions. It imports hashtable, spill,
// decimal and the formats of Spark's buffers, besides what exec does.
//
// The operator yields Spark's aggregation buffers, so either engine can merge them, and a final result is
// a projection above. Only the last aggregate of a collection or a bloom filter yields the result itself.
// A group's rows reach its functions in arrival order, also across spills.
package aggregate

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// A flushable aggregate that has nearly a group per row after trialRows passes the next bypassRows
	// through ungrouped, and then tries again.
	trialRows  = 1 << 18
	bypassRows = 64 * trialRows
)

// Spec is an aggregate's plan.
type Spec struct {
	Input []*vector.Type
	Keys  []int
	Calls []Call
	// Flushable allows a key to come out more than once.
	Flushable bool
}

// Types returns the output's types: the keys, then the buffers.
func (s *Spec) Types() []*vector.Type {
	types := vector.Pick(nil, s.Input, s.Keys)
	for _, call := range s.Calls {
		types = append(types, call.Buffer...)
	}
	return types
}

// merger returns the aggregate that combines the output of s.
func (s *Spec) merger() *Spec {
	merger := &Spec{Input: s.Types(), Keys: exec.Columns(0, len(s.Keys)), Calls: slices.Clone(s.Calls)}
	next := len(s.Keys)
	for i := range merger.Calls {
		call := &merger.Calls[i]
		call.Merge, call.Filter, call.Arguments = true, NoFilter, exec.Columns(next, next+len(call.Buffer))
		next += len(call.Buffer)
	}
	return merger
}

type operator struct {
	env   *exec.Env
	spec  *Spec
	input exec.Operator // nil once it has ended
	depth int           // how often these rows have been spilled

	groups    *groups
	rowsSeen  int // by the current groups
	bypassing int // rows still to pass through
	waiting   *vector.Batch
	draining  bool

	spilled *spill.Partitions
	merged  exec.Operator
}

// New returns a hash aggregate.
func New(env *exec.Env, spec *Spec, input exec.Operator) exec.Operator {
	return &operator{env: env, spec: spec, input: input}
}

func (o *operator) PushFilter(column int, filter exec.KeyFilter) {
	if column < len(o.spec.Keys) {
		exec.PushFilter(o.input, o.spec.Keys[column], filter)
	}
}

func (o *operator) Next() *vector.Batch {
	for {
		switch {
		case o.draining:
			if batch := o.groups.next(); batch != nil {
				return batch
			}
			o.dropGroups()
		case o.input != nil:
			o.consume()
		case o.merged != nil:
			return o.merged.Next()
		default:
			return nil
		}
	}
}

func (o *operator) dropGroups() {
	o.groups.account.Close()
	o.groups, o.rowsSeen, o.draining = nil, 0, false
}

// consume takes in one batch, and sets draining if the groups are to be emitted.
func (o *operator) consume() {
	batch := o.waiting
	if o.waiting = nil; batch == nil {
		batch = o.env.PullSpillable(o.input, o.spill)
	}
	if batch == nil {
		o.endInput()
		return
	}
	// Flushing after a spill would put later rows of a group before earlier ones.
	mayFlush := o.spec.Flushable && o.spilled == nil && len(o.spec.Keys) > 0
	if o.groups != nil && !o.groups.makeRoom(batch) {
		if mayFlush {
			o.waiting, o.draining = batch, true
			return
		}
		o.spill()
	}
	if o.groups == nil {
		o.groups = newGroups(o.env, o.spec)
	}
	if o.bypassing > 0 {
		o.bypassing -= batch.Len
		o.groups.addUngrouped(batch)
		o.draining = true
		return
	}
	o.groups.add(batch)
	o.rowsSeen += batch.Len
	if mayFlush && o.rowsSeen >= trialRows && o.groups.count > o.rowsSeen-o.rowsSeen/16 {
		o.bypassing, o.draining = bypassRows, true
	}
}

func (o *operator) endInput() {
	o.input = nil
	if o.spilled != nil {
		o.spill()
		o.merged = exec.Concat(o.mergeNextPartition)
		return
	}
	if o.groups == nil {
		o.groups = newGroups(o.env, o.spec)
	}
	o.draining = true
}

// spill moves the groups to disk. Groups that hashing cannot split, such as a single one, stay.
func (o *operator) spill() {
	if o.groups == nil || o.spilled == nil && (o.groups.count <= 1 || o.depth == spill.MaxDepth) {
		return
	}
	if o.spilled == nil {
		o.spilled = spill.NewPartitions(o.env, o.spec.Types(), exec.Columns(0, len(o.spec.Keys)), o.depth)
	}
	for batch := o.groups.next(); batch != nil; batch = o.groups.next() {
		o.spilled.Append(batch)
	}
	o.dropGroups()
}

func (o *operator) mergeNextPartition() exec.Operator {
	if run := o.spilled.Take(); run != nil {
		return &operator{env: o.env, spec: o.spec.merger(), input: run.Open(), depth: o.depth + 1}
	}
	return nil
}
