package plan

import (
	"fmt"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/join"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// smallerArgument gives, for each inequality, the position of the argument that must not be the greater.
var smallerArgument = map[string]int{"LessThan": 0, "LessThanOrEqual": 0, "GreaterThan": 1, "GreaterThanOrEqual": 1}

// addRange gives a join the first inequality of each direction between its sides.
func (c *compiler) addRange(spec *join.Spec, condition *pb.Expression) {
	name, arguments := c.callOf(condition)
	if name == "And" {
		for _, argument := range arguments {
			c.addRange(spec, argument)
		}
	}
	smaller, isInequality := smallerArgument[name]
	if !isInequality {
		return
	}
	low, lowSide := c.term(spec, arguments[smaller])
	high, highSide := c.term(spec, arguments[1-smaller])
	if low == nil || high == nil || lowSide == highSide {
		return
	}
	if spec.Range == nil {
		spec.Range = &join.Range{}
	}
	if lowSide == spec.Build && spec.Range.Below == nil {
		spec.Range.Below = &join.Limit{Build: low, Probe: high}
	} else if highSide == spec.Build && spec.Range.Above == nil {
		spec.Range.Above = &join.Limit{Build: high, Probe: low}
	}
}

// term compiles part of a join's condition, if it is a value of one side alone.
func (c *compiler) term(spec *join.Spec, message *pb.Expression) (term join.Term, side int) {
	value, first := c.expression(message, slices.Concat(spec.Types[:]...)), 0
	columns, leftWidth := value.Columns(), len(spec.Types[join.Left])
	switch {
	case len(columns) == 0 || value.IsVolatile() || value.Type.Kind.IsNested():
		return nil, 0
	case columns[0] >= leftWidth:
		side, first = join.Right, leftWidth
	case columns[len(columns)-1] >= leftWidth:
		return nil, 0
	}
	return func(env *exec.Env) func(*vector.Batch) *vector.Vector {
		evaluator, both := expr.NewEvaluator(env), vector.Batch{Columns: make([]*vector.Vector, first)}
		return func(batch *vector.Batch) *vector.Vector {
			both = vector.Batch{Columns: append(both.Columns[:first], batch.Columns...), Len: batch.Len}
			evaluator.Start(&both)
			return evaluator.Evaluate(value)
		}
	}, side
}

// rangeSharingKey keeps a table that is ordered for a range from joins with any other condition.
func rangeSharingKey(spec *join.Spec) string {
	if spec.Range == nil || spec.SharingKey == "" {
		return spec.SharingKey
	}
	return fmt.Sprint(spec.SharingKey, " range ", vector.NewID())
}
