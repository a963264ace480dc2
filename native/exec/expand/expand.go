// Package expand owns the operator that yields each row once per projection, for grouping sets, several
// DISTINCTs, UNPIVOT and stack. It imports exec and vector.
package expand

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Projections has, for each output column, the input column that each projection takes for it.
type Projections struct {
	Count   int
	Sources [][]int
}

// isUniform reports whether all projections take the same input column for an output column.
func (p Projections) isUniform(column int) bool {
	sources := p.Sources[column]
	return !slices.ContainsFunc(sources, func(source int) bool { return source != sources[0] })
}

type expansion struct {
	Projections
	input exec.Operator
	batch *vector.Batch
	out   vector.Batch
}

func newExpansion(input exec.Operator, projections Projections) expansion {
	columns := make([]*vector.Vector, len(projections.Sources))
	return expansion{Projections: projections, input: input, out: vector.Batch{Columns: columns}}
}

func (e *expansion) PushFilter(column int, filter exec.KeyFilter) {
	if e.isUniform(column) {
		exec.PushFilter(e.input, e.Sources[column][0], filter)
	}
}

type byBatch struct {
	expansion
	projection int
}

// ByBatch returns an operator that yields each batch once per projection. It copies nothing, and the rows of
// one projection keep their order.
func ByBatch(input exec.Operator, projections Projections) exec.Operator {
	return &byBatch{expansion: newExpansion(input, projections)}
}

func (e *byBatch) Next() *vector.Batch {
	if e.projection == 0 {
		if e.batch = e.input.Next(); e.batch == nil {
			return nil
		}
	}
	for column, sources := range e.Sources {
		e.out.Columns[column] = e.batch.Columns[sources[e.projection]]
	}
	e.out.Len, e.projection = e.batch.Len, (e.projection+1)%e.Count
	return &e.out
}
