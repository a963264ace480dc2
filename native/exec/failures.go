package exec

import (
	"cmp"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

type failureRaiser struct {
	input   Operator
	columns []int
	pending error
}

// RaiseFailures stands below an operator that uses the values of columns. It yields the rows before the
// first that failed in one of them, so that a limit can still hide it, and raises at the next pull.
func RaiseFailures(input Operator, columns []int) Operator {
	return &failureRaiser{input: input, columns: columns}
}

func (r *failureRaiser) Next() *vector.Batch {
	fault.Check(r.pending)
	batch := r.input.Next()
	if batch == nil {
		return nil
	}
	clean := batch.Len
	for _, column := range r.columns {
		failures := batch.Columns[column].Failures
		for row := range min(len(failures), clean) {
			if failures[row] != nil {
				clean, r.pending = row, failures[row]
				break
			}
		}
	}
	if clean == 0 {
		fault.Raise(r.pending)
	}
	return batch.Slice(0, clean)
}

func (r *failureRaiser) PushFilter(column int, filter KeyFilter) { PushFilter(r.input, column, filter) }

type comparedKey struct {
	input   Operator
	column  int
	started bool
	pending error // of the first row
}

// RaiseFailuresIfCompared stands below an operator that computes a column only to compare rows, and so not for
// an only row. That operator must read all its input before it yields.
func RaiseFailuresIfCompared(input Operator, column int) Operator {
	return &comparedKey{input: input, column: column}
}

func (k *comparedKey) Next() *vector.Batch {
	batch := k.input.Next()
	if batch == nil {
		return nil
	}
	for _, failure := range batch.Columns[k.column].Failures {
		k.pending = cmp.Or(k.pending, failure)
	}
	if k.started || batch.Len > 1 {
		fault.Check(k.pending)
	}
	k.started = true
	return batch
}

func (k *comparedKey) PushFilter(column int, filter KeyFilter) { PushFilter(k.input, column, filter) }
