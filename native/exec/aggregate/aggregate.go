// Package aggregate owns the hash aggregate and the aggregate functions. It imports hashtable, spill,
// tape, decimal, sparkhash and the formats of Spark's buffers, besides what exec does.
//
// The operator yields Spark's aggregation buffers, so either engine can merge them, and a final result is
// a projection above. Where Spark has no expression for that, the last aggregate yields the result itself.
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
func (s *Spec) Types() []*vector.Type { return s.typesWith(outputBuffer) }

// A bufferForm returns the columns in which a call's state is written.
type bufferForm func(call Call, input []*vector.Type) []*vector.Type

func outputBuffer(call Call, _ []*vector.Type) []*vector.Type { return call.Buffer }

func (s *Spec) typesWith(form bufferForm) []*vector.Type {
	types := vector.Pick(nil, s.Input, s.Keys)
	for _, call := range s.Calls {
		types = append(types, form(call, s.Input)...)
	}
	return types
}

// merger returns the aggregate that combines the output of s.
func (s *Spec) merger() *Spec { return s.mergerOf(outputBuffer) }

func (s *Spec) mergerOf(form bufferForm) *Spec {
	merger := &Spec{Input: s.typesWith(form), Keys: exec.Columns(0, len(s.Keys)), Calls: slices.Clone(s.Calls)}
	next := len(s.Keys)
	for i := range merger.Calls {
		call := &merger.Calls[i]
		end := next + len(form(*call, s.Input))
		call.Merge, call.Filter, call.Arguments, next = true, NoFilter, exec.Columns(next, end), end
	}
	return merger
}

func (s *Spec) spilledTypes() []*vector.Type { return s.typesWith(Call.spilledBuffer) }

// spillMerger returns the aggregate that gives the output of s from what s has spilled.
func (s *Spec) spillMerger() *Spec {
	merger := s.mergerOf(Call.spilledBuffer)
	merger.Flushable = s.Flushable
	for i, call := range s.Calls {
		merger.Calls[i].isSpilled, merger.Calls[i].isPartial = true, call.isPartial || !call.Merge
	}
	return merger
}

type operator struct {
	env   *exec.Env
	spec  *Spec
	input exec.Operator // nil once it has ended
	depth int           // how often these rows have been spilled

	// isFed says that the caller sets waiting, and that Next returns nil when it needs the next batch.
	isFed bool

	groups    *groups
	stepRows  int // the most to add at once, since each row may bring a group with wide buffers
	rowsSeen  int // by the current groups
	bypassing int // rows still to pass through
	waiting   *vector.Batch
	draining  bool

	spilled *spill.Partitions
	merged  exec.Operator

	// A batch in use points into the groups, so a request to spill while they drain is met at the next pull.
	isAsked  bool
	ask      func()
	setAside *spill.Run
	readBack exec.Operator
}

// New returns a hash aggregate.
func New(env *exec.Env, spec *Spec, input exec.Operator) exec.Operator {
	return newOperator(env, spec, input, 0)
}

func newOperator(env *exec.Env, spec *Spec, input exec.Operator, depth int) *operator {
	groupBytes := max(vector.FixedBytes(spec.Types()), vector.FixedBytes(spec.spilledTypes()))
	o := &operator{env: env, spec: spec, input: input, depth: depth, stepRows: exec.BatchBytes/2/groupBytes + 1}
	o.ask = func() { o.isAsked = true }
	return o
}

func (o *operator) PushFilter(column int, filter exec.KeyFilter) {
	if column < len(o.spec.Keys) {
		exec.PushFilter(o.input, o.spec.Keys[column], filter)
	}
}

func (o *operator) Next() *vector.Batch {
	o.env.Memory.ForbidSpill()
	for {
		switch {
		case o.draining && o.isAsked && o.groups.account.Used() > exec.BatchBytes && !o.groups.hasLargeGroup():
			o.setOutputAside()
		case o.draining:
			if batch := o.groups.next(); batch != nil {
				o.env.Memory.AllowSpill(o.ask)
				return batch
			}
			o.dropGroups()
		case o.setAside != nil:
			if batch := o.readBack.Next(); batch != nil {
				return batch
			}
			o.setAside.Remove()
			o.setAside = nil
		case o.isFed && o.waiting == nil:
			o.env.Memory.AllowSpill(o.spillIfItHelps)
			return nil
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
	o.groups, o.rowsSeen, o.draining, o.isAsked = nil, 0, false, false
}

func (o *operator) setOutputAside() {
	o.setAside = spill.NewRun(o.env, o.spec.Types())
	for batch := o.groups.next(); batch != nil; batch = o.groups.next() {
		o.setAside.Append(batch)
	}
	o.readBack = o.setAside.Open()
	o.dropGroups()
}

// consume takes in some rows, and sets draining if the groups are to be emitted.
func (o *operator) consume() {
	if o.waiting == nil {
		if o.waiting = o.env.PullSpillable(o.input, o.spillIfItHelps); o.waiting == nil {
			o.endInput()
			return
		}
	}
	batch := o.waiting.Slice(0, min(o.waiting.Len, o.stepRows))
	if o.groups != nil && !o.groups.makeRoom(batch) {
		if o.draining = o.mayFlush(); o.draining {
			return
		}
		// A large group must get away from the others before it fills the memory.
		if o.spillHelps() || o.depth < spill.MaxDepth && o.groups.hasCollectedMuch() && !o.groups.wouldStayOne(batch) {
			o.spill()
		}
	}
	if batch.Len < o.waiting.Len {
		o.waiting = o.waiting.Slice(batch.Len, o.waiting.Len)
	} else {
		o.waiting = nil
	}
	o.add(batch)
}

// mayFlush is false after a spill, when flushing would put later rows of a group before earlier ones.
func (o *operator) mayFlush() bool {
	return o.spec.Flushable && o.spilled == nil && (len(o.spec.Keys) > 0 || o.groups.hasCollectedMuch())
}

func (o *operator) add(batch *vector.Batch) {
	if o.groups == nil {
		// After a spill, a group's earlier rows may be on disk, and no state may take later ones before them.
		if o.groups = newGroups(o.env, o.spec); o.spilled == nil {
			o.groups.firstSlot = o.depth*seats + 1
		}
	}
	if o.bypassing > 0 {
		o.bypassing -= batch.Len
		o.groups.addUngrouped(batch)
		o.draining = true
		return
	}
	o.groups.add(batch)
	o.rowsSeen += batch.Len
	switch {
	case !o.mayFlush():
	case o.rowsSeen >= trialRows && o.groups.count > o.rowsSeen-o.rowsSeen/16:
		o.bypassing, o.draining = bypassRows, true
	case o.groups.hasLargeGroup(): // Each later step would need room for copies of its buffer.
		o.draining = true
	}
}

func (o *operator) endInput() {
	o.input = nil
	if o.spilled != nil {
		o.spillIfItHelps()
		o.merged = exec.Concat(o.mergeNextPartition)
		return
	}
	if o.groups == nil {
		o.groups = newGroups(o.env, o.spec)
	}
	o.draining = true
}

// spillHelps reports whether the groups can be split further, or are a single one that is better merged once
// the operators below have let go of their memory.
func (o *operator) spillHelps() bool {
	return o.spilled != nil || o.depth < spill.MaxDepth && o.groups.count > 1 || o.depth == 0 && o.groups.hasCollectedMuch()
}

func (o *operator) spillIfItHelps() {
	if o.groups != nil && o.spillHelps() {
		o.spill()
	}
}

func (o *operator) spill() {
	if o.spilled == nil {
		o.spilled = spill.NewPartitions(o.env, o.spec.spilledTypes(), exec.Columns(0, len(o.spec.Keys)), o.depth)
	}
	o.groups.spill(o.spilled)
	o.dropGroups()
}

func (o *operator) mergeNextPartition() exec.Operator {
	for run := o.spilled.Take(); run != nil; run = o.spilled.Take() {
		if run.Rows > 0 {
			return newOperator(o.env, o.spec.spillMerger(), run.Open(), o.depth+1)
		}
	}
	return nil
}
