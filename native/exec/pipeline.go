package exec

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// BatchBytes is the size at which an operator that fills batches stops adding rows.
const BatchBytes = 4 << 20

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
