package project

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

type filter struct {
	input     exec.Operator
	condition *expr.Node
	predicate exec.Predicate
	selector  *vector.Selector
	out       vector.Batch
	pending   error
}

// NewFilter returns an operator that yields the rows where a condition is true. If the condition fails on
// a row, it yields the rows before that one, so that a limit can still hide it, and raises at the next pull.
func NewFilter(env *exec.Env, input exec.Operator, condition *expr.Node) exec.Operator {
	return &filter{
		input: input, condition: condition,
		predicate: expr.NewPredicate(env, condition), selector: vector.NewSelector(env.Memory),
	}
}

func (f *filter) Next() *vector.Batch {
	for {
		fault.Check(f.pending)
		batch := f.input.Next()
		if batch == nil {
			return nil
		}
		var rows []int32
		if rows, f.pending = f.predicate.Select(batch); len(rows) == batch.Len {
			return batch
		}
		if len(rows) > 0 {
			f.out = vector.Batch{Columns: f.selector.Select(batch.Columns, rows), Len: len(rows)}
			return &f.out
		}
	}
}

func (f *filter) PushFilter(column int, filter exec.KeyFilter) {
	if !f.condition.IsVolatile() {
		exec.PushFilter(f.input, column, filter)
	}
}
