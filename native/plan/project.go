package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/project"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/vector"
)

func (c *compiler) filter(rel *pb.FilterRel, _ options) node {
	input := c.relation(rel.GetInput())
	condition := c.expression(rel.GetCondition(), input.types)
	return c.operator("filter", input.types, func(env *exec.Env) exec.Operator {
		return project.NewFilter(env, input.open(env.Pipeline), condition)
	})
}

// project yields the input's columns and then the expressions, as Substrait has it.
func (c *compiler) project(rel *pb.ProjectRel, opts options) node {
	input := c.relation(rel.GetInput())
	nodes := catalog.NewCompiler(input.types)
	var expressions []*expr.Node
	for position := range input.types {
		expressions = append(expressions, nodes.Column(position))
	}
	for _, message := range rel.GetExpressions() {
		expressions = append(expressions, c.subexpression(nodes, message))
	}
	types := make([]*vector.Type, len(expressions))
	for i, expression := range expressions {
		types[i] = expression.Type
	}
	projected := c.operator("project", types, func(env *exec.Env) exec.Operator {
		return project.New(env, input.open(env.Pipeline), expressions)
	})
	return consumedAt(projected, exec.Columns(len(input.types), len(input.types)+opts.integer("eager")))
}
