package exectest

import (
	"math"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type generated struct {
	table                 *vector.Table
	next, rows, batchRows int
	add                   func(columns []*vector.Builder, row int)
}

// Generated yields more rows than a test could hold. add appends one of them to the columns.
func (h *Harness) Generated(types []*vector.Type, rows, batchRows int, add func(columns []*vector.Builder, row int)) exec.Operator {
	return &generated{table: vector.NewTable(vectortest.NewAccount(h), types), rows: rows, batchRows: batchRows, add: add}
}

func (g *generated) Next() *vector.Batch {
	g.table.Reset()
	for ; g.next < g.rows && g.table.Len < g.batchRows; g.next, g.table.Len = g.next+1, g.table.Len+1 {
		g.add(g.table.Builders, g.next)
	}
	if g.table.Len == 0 {
		return nil
	}
	return &g.table.Batch
}

type pressed struct {
	h     *Harness
	input exec.Operator
}

// Pressed passes batches on, and now and then makes every idle operator spill while one is in use.
func (h *Harness) Pressed(input exec.Operator) exec.Operator { return pressed{h, input} }

func (p pressed) Next() *vector.Batch {
	batch := p.input.Next()
	if batch != nil && p.h.Rand.IntN(4) == 0 {
		p.h.Pool.Spill(math.MaxInt32)
	}
	return batch
}

// RequireSpilledWithin fails the test unless an operator has spilled, and has never held more than a budget.
func (h *Harness) RequireSpilledWithin(env *exec.Env, budget int64) {
	h.Helper()
	if spilled, peak := env.Node[exec.SpilledBytes], env.Memory.Peak(); spilled == 0 || peak > budget {
		h.Errorf("it spilled %d bytes, and held up to %d of a budget of %d", spilled, peak, budget)
	}
}

// RequireBounded fails the test unless a flat copy of a batch is of the usual size or has one row.
func (h *Harness) RequireBounded(batch *vector.Batch) {
	h.Helper()
	if bytes := batch.Footprint(); batch.Len > 1 && bytes > 3*exec.BatchBytes {
		h.Fatalf("a batch of %d rows takes %d bytes", batch.Len, bytes)
	}
}
