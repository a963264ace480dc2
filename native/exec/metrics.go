package exec

import (
	"fmt"
	"time"

	"github.com/gluten-go/gluten-go/native/invariants"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Metric is a counter of one plan node. Java reads them by position, from the capability table.
type Metric int

// The counters.
const (
	OutputRows Metric = iota
	Nanos             // in the node itself, without its inputs
	PeakBytes
	SpilledBytes
	Upcalls      // batches sent to a Catalyst expression
	JVMRows      // rows computed by an expression that has no kernel
	DeferredRows // rows that a kernel left to Spark
	StoredBytes  // read from files or blocks, or written as blocks
	RowBytes     // what an exchange's rows would measure as Spark's UnsafeRows
	SkippedRows  // rows of files that statistics ruled out
	MetricCount
)

func (m Metric) String() string {
	return [MetricCount]string{"outputRows", "nanos", "peakBytes", "spilledBytes", "upcalls", "jvmRows",
		"deferredRows", "storedBytes", "rowBytes", "skippedRows"}[m]
}

// Metrics holds the counters of one plan node.
type Metrics [MetricCount]int64

type metered struct {
	env *Env
	op  Operator
}

// Meter wraps an operator so that each pull is timed and can be cancelled. At the operator's end it frees the
// Env's memory, for the operators above.
func Meter(env *Env, op Operator) Operator { return &metered{env, op} }

func (m *metered) Next() *vector.Batch {
	env := m.env
	env.CheckCancelled()
	siblings, start := env.inputTime, time.Now()
	env.inputTime = 0
	batch := m.op.Next()
	if batch == nil {
		env.Memory.ForbidSpill()
		env.Memory.FreeAll()
	}
	elapsed := time.Since(start)
	env.Node[Nanos] += int64(elapsed - env.inputTime)
	env.inputTime = siblings + elapsed
	if invariants.Enabled && batch != nil {
		if err := batch.Validate(); err != nil {
			panic(fmt.Sprintf("%T: %v", m.op, err))
		}
	}
	return batch
}

func (m *metered) PushFilter(column int, filter KeyFilter) { PushFilter(m.op, column, filter) }

type rowCounter struct {
	op   Operator
	node *Metrics
}

// CountRows wraps the last operator of a plan node.
func CountRows(op Operator, node *Metrics) Operator { return &rowCounter{op, node} }

func (c *rowCounter) Next() *vector.Batch {
	batch := c.op.Next()
	if batch != nil {
		c.node[OutputRows] += int64(batch.Len)
	}
	return batch
}

func (c *rowCounter) PushFilter(column int, filter KeyFilter) { PushFilter(c.op, column, filter) }
