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
	env         *exec.Env
	input       exec.Operator
	expressions []*expr.Node
	pacer       *expr.Pacer
	// firstComputed is the first expression that is more than a column, and so may be larger than the input.
	firstComputed int

	rest   *vector.Batch // of the input's batch
	out    vector.Batch
	cutter exec.Cutter
}

// New returns an operator that yields a column per expression. A row on which one fails is marked, and
// fails the task only if an operator above uses the value.
func New(env *exec.Env, input exec.Operator, expressions []*expr.Node) exec.Operator {
	p := &projection{
		env: env, input: input, expressions: expressions, pacer: expr.NewPacer(expr.NewEvaluator(env), expressions...),
		out: vector.Batch{Columns: make([]*vector.Vector, len(expressions))},
	}
	for _, expression := range expressions {
		if _, isColumn := expression.AsColumn(); !isColumn {
			break
		}
		p.firstComputed++
	}
	return p
}

func (p *projection) Next() *vector.Batch {
	for {
		if piece := p.cutter.Next(p.env, p.firstComputed, len(p.expressions)); piece != nil {
			return piece
		}
		if p.rest == nil {
			if p.rest = p.input.Next(); p.rest == nil {
				return nil
			}
		}
		if p.out.Len = p.pacer.Run(p.rest, p.evaluate); p.out.Len == p.rest.Len {
			p.rest = nil
		} else {
			p.rest = p.rest.Slice(p.out.Len, p.rest.Len)
		}
		p.cutter.Start(&p.out)
	}
}

func (p *projection) evaluate() {
	for i, expression := range p.expressions {
		p.out.Columns[i] = p.pacer.Evaluate(expression)
	}
}

func (p *projection) PushFilter(column int, filter exec.KeyFilter) {
	// Dropping rows early would change what a random or numbering expression gives the others.
	source, isColumn := p.expressions[column].AsColumn()
	if isColumn && !slices.ContainsFunc(p.expressions, (*expr.Node).IsVolatile) {
		exec.PushFilter(p.input, source, filter)
	}
}
