package generate

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Counts returns how often each row of a batch is to come out. It may write to scratch, which has that length.
type Counts func(batch *vector.Batch, scratch []int64) []int64

// CountsIn returns the counts that an integer column holds. A null counts as 0.
func CountsIn(column int) Counts {
	return func(batch *vector.Batch, scratch []int64) []int64 {
		copy(scratch, vector.Integers(batch.Columns[column], scratch))
		zeroNulls(scratch, batch.Columns[column].Nulls)
		return scratch
	}
}

func zeroNulls(counts []int64, nulls []bool) {
	for row, null := range nulls {
		if null {
			counts[row] = 0
		}
	}
}

type replicate struct {
	env      *exec.Env
	input    exec.Operator
	counts   Counts
	scratch  []int64
	batch    *vector.Batch
	repeater *exec.Repeater
	selector *vector.Selector
	out      vector.Batch
}

// NewReplicate returns an operator that yields each row any number of times.
func NewReplicate(env *exec.Env, input exec.Operator, counts Counts) exec.Operator {
	return &replicate{
		env: env, input: input, counts: counts, repeater: exec.NewRepeater(env), selector: vector.NewSelector(env.Memory),
	}
}

func (r *replicate) Next() *vector.Batch {
	for {
		if rows, _ := r.repeater.Next(); len(rows) > 0 {
			r.out = vector.Batch{Columns: r.selector.Select(r.batch.Columns, rows), Len: len(rows)}
			return &r.out
		}
		if r.batch = r.input.Next(); r.batch == nil {
			return nil
		}
		r.scratch = memory.Resize(r.env.Memory, r.scratch, r.batch.Len)
		r.repeater.Start(r.counts(r.batch, r.scratch), r.batch.Columns, nil)
	}
}
