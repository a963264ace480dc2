package plan

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/generate"
)

func (c *compiler) explode(input node, opts options) node {
	spec := &generate.Spec{
		Input: input.types, Outer: opts.flag("outer"), Position: opts.flag("position"), Inline: opts.flag("inline"),
	}
	input = consumedAt(input, []int{len(input.types) - 1})
	return c.operator("explode", spec.Types(), func(env *exec.Env) exec.Operator {
		return generate.NewExplode(env, spec, input.open(env.Pipeline))
	})
}

func (c *compiler) replicate(input node) node {
	input = consumed(input)
	return c.operator("replicate", input.types, func(env *exec.Env) exec.Operator {
		return generate.NewReplicate(env, input.open(env.Pipeline), generate.CountsIn(len(input.types)-1))
	})
}
