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
	input, fields := consumed(c.relation(rel.GetInput())), c.sortFields(rel.GetSorts())
	if !opts.has("limit") {
		return c.operator("sort", input.types, func(env *exec.Env) exec.Operator {
			return sort.New(env, input.open(env.Pipeline), input.types, fields)
		})
	}
	rows := opts.integer("limit")
	if rows <= 0 {
		return c.limit(input, 0, 0)
	}
	return c.operator("top-N", input.types, func(env *exec.Env) exec.Operator {
		return sort.NewTopN(env, input.open(env.Pipeline), input.types, fields, rows)
	})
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
