package catalog_test

import (
	"math"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/vector"
)

func TestWhatANullHoldsCannotWidenANarrowDecimal(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		env, price := h.Env(), vector.DecimalOf(10, 2)
		prices := vector.NewBuilder(env.Memory, price)
		prices.AppendIntegers([]int64{math.MinInt64, 5})
		prices.WritableNulls()[0] = true

		nodes, evaluator := catalog.NewCompiler([]*vector.Type{price}), expr.NewEvaluator(env)
		evaluator.Start(&vector.Batch{Columns: []*vector.Vector{&prices.Vector}, Len: 2})
		negated := evaluator.Evaluate(nodes.Call("UnaryMinus", expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: price}))
		if got := vector.Integers(negated, make([]int64, 2))[1]; got != -5 {
			t.Fatalf("the negation of 5 reads as %d", got)
		}
	})
}
