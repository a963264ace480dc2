// Package project owns the operators that only evaluate expressions: Project and Filter. It imports exec
// and expr.
package project

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

type projection struct {
	input       exec.Operator
	expressions []*expr.Node
	evaluator   *expr.Evaluator
	out         vector.Batch
}

// New returns an operator that yields a column per expression. A row on which one fails is marked, and
// fails the task only if an operator above uses the value.
func New(env *exec.Env, input exec.Operator, expressions []*expr.Node) exec.Operator {
	return &projection{
		input: input, expressions: expressions, evaluator: expr.NewEvaluator(env),
		out: vector.Batch{Columns: make([]*vector.Vector, len(expressions))},
	}
}

func (p *projection) Next() *vector.Batch {
	batch := p.input.Next()
	if batch == nil {
		return nil
	}
	p.evaluator.Start(batch)
	for i, expression := range p.expressions {
		p.out.Columns[i] = p.evaluator.Evaluate(expression)
	}
	p.out.Len = batch.Len
	return &p.out
}

func (p *projection) PushFilter(column int, filter exec.KeyFilter) {
	// Dropping rows early would change what a random or numbering expression gives the others.
	source, isColumn := p.expressions[column].AsColumn()
	if isColumn && !slices.ContainsFunc(p.expressions, (*expr.Node).IsVolatile) {
		exec.PushFilter(p.input, source, filter)
	}
}
