package plan

import (
	"math"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/limit"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/fault"
)

func (c *compiler) sort(rel *pb.SortRel, opts options) node {
	input, fields, rows := c.relation(rel.GetInput()), c.sortFields(rel.GetSorts()), math.MaxInt
	if opts.has("limit") {
		if rows = opts.integer("limit"); rows <= 0 {
			return c.limit(input, 0, 0)
		}
	}
	var eager, lazy []int
	for column := range input.types {
		switch {
		case !opts.has("firstComputed") || column < opts.integer("firstComputed"):
			eager = append(eager, column)
		case column != fields[0].Column:
			lazy = append(lazy, column)
		case opts.has("limit"):
			input = compared(input, column)
		default:
			eager = append(eager, column)
		}
	}
	input = consumedAt(input, eager)
	return c.operator("sort", input.types, func(env *exec.Env) exec.Operator {
		switch opened := input.open(env.Pipeline); {
		case lazy != nil:
			return sort.NewWithTieBreakers(env, opened, input.types, fields, rows, lazy)
		case rows == math.MaxInt:
			return sort.New(env, opened, input.types, fields)
		default:
			return sort.NewTopN(env, opened, input.types, fields, rows)
		}
	})
}

// compared returns n as the input of a top-N, whose first key Spark computes only to compare two rows.
func compared(n node, key int) node {
	return node{n.types, func(p *exec.Pipeline) exec.Operator { return exec.RaiseFailuresIfCompared(n.open(p), key) }}
}

func (c *compiler) fetch(rel *pb.FetchRel, _ options) node {
	return c.limit(c.relation(rel.GetInput()), rowCount(rel.GetOffsetExpr(), 0), rowCount(rel.GetCountExpr(), math.MaxInt))
}

func (c *compiler) limit(input node, offset, count int) node {
	return c.operator("limit", input.types, func(env *exec.Env) exec.Operator {
		return limit.New(input.open(env.Pipeline), offset, count)
	})
}

func rowCount(expression *pb.Expression, absent int) int {
	if expression == nil {
		return absent
	}
	literal, isLong := expression.GetLiteral().GetLiteralType().(*pb.Expression_Literal_I64)
	if !isLong || literal.I64 < 0 {
		fault.Raisef("an offset or count must be an i64 literal of at least 0, not %v", expression)
	}
	return int(literal.I64)
}
