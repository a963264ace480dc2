package exec

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// BatchBytes is the most that BatchLimit can be.
	BatchBytes = 4 << 20
	// A task that is short of memory should have room for batchesPerTask batches, unless they would be tiny.
	batchesPerTask   = 32
	fewestBatchBytes = 256 << 10
)

// A Pipeline is the run state of one plan in one task. Only Cancel may be called while it runs.
type Pipeline struct {
	Host host.Host
	Pool *memory.Pool
	// BatchRows is how many rows operators aim to put in a batch. Inputs may have up to vector.MaxRows.
	BatchRows int
	// Partition is the index of the task's partition.
	Partition int
	// Metrics has an entry per node of Spark's plan.
	Metrics []Metrics

	cancelled atomic.Bool
	envs      []*Env
	cleanups  []func()
	inputTime time.Duration // spent in the inputs of the running operator
}

// An Env is what one operator has to work with.
type Env struct {
	*Pipeline
	Memory *memory.Account
	// Node has the metrics of the operator's plan node.
	Node *Metrics
}

// NewEnv returns the Env of an operator that reports to a node of Spark's plan.
func (p *Pipeline) NewEnv(name string, node int) *Env {
	env := &Env{Pipeline: p, Memory: p.Pool.NewAccount(name), Node: &p.Metrics[node]}
	p.envs = append(p.envs, env)
	return env
}

// Sibling returns the Env of a part of the operator that spills apart from the rest.
func (e *Env) Sibling() *Env {
	env := &Env{Pipeline: e.Pipeline, Memory: e.Pool.NewAccount(e.Memory.Name()), Node: e.Node}
	e.envs = append(e.envs, env)
	return env
}

// BatchLimit returns the footprint at which an operator that fills batches stops adding rows. It shrinks once
// the task has been refused memory, and under a spill threshold.
func (p *Pipeline) BatchLimit() int {
	ceiling := int(cmp.Or(p.Pool.SpillThreshold, p.Pool.Ceiling()))
	if ceiling == 0 {
		return BatchBytes
	}
	return min(max(ceiling/batchesPerTask, fewestBatchBytes), BatchBytes)
}

// Cancel makes the running call fail soon. Any thread may call it.
func (p *Pipeline) Cancel() { p.cancelled.Store(true) }

// CheckCancelled raises if the task was cancelled. A loop that can run long without pulling calls it.
func (p *Pipeline) CheckCancelled() {
	if p.cancelled.Load() {
		fault.Raise(&fault.Error{Code: fault.Cancelled, Subject: "task"})
	}
}

// OnClose registers work for Close, to run before memory is freed.
func (p *Pipeline) OnClose(cleanup func()) { p.cleanups = append(p.cleanups, cleanup) }

// Close frees all that the operators hold, and completes the metrics. Closing again does nothing.
func (p *Pipeline) Close() (err error) {
	for _, env := range p.envs {
		env.Memory.EndSpilling()
	}
	for _, cleanup := range slices.Backward(p.cleanups) {
		err = errors.Join(err, fault.Catch(cleanup))
	}
	for _, env := range p.envs {
		env.Node[PeakBytes] += env.Memory.Peak()
		env.Memory.Close()
	}
	p.envs, p.cleanups = nil, nil
	return err
}

// PullSpillable pulls from input, and lets the operator be made to spill meanwhile.
func (e *Env) PullSpillable(input Operator, spill func()) *vector.Batch {
	e.Memory.AllowSpill(spill)
	defer e.Memory.ForbidSpill()
	return input.Next()
}
