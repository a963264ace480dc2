package plan

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/join"
)

func (c *compiler) number(input node) node {
	return c.operator("row numbers", append(slices.Clip(input.types), join.NumberType), func(env *exec.Env) exec.Operator {
		return join.Number(env.Memory, input.open(env.Pipeline))
	})
}

func (c *compiler) flag(input node, opts options) node {
	return c.operator("row flags", append(slices.Clip(input.types), join.FlagType), func(env *exec.Env) exec.Operator {
		return join.Flag(env.Memory, input.open(env.Pipeline), env.Host.Reader(opts.integer("port")))
	})
}
