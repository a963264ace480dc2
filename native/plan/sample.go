package plan

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/sample"
)

func (c *compiler) sample(input node, opts options) node {
	port := opts.integer("port")
	return c.operator("sample", input.types, func(env *exec.Env) exec.Operator {
		opened := input.open(env.Pipeline)
		if opts.flag("withReplacement") {
			return sample.WithReplacement(env, opened, env.Host.Reader(port))
		}
		state := uint64(readLongs(env, port, 1)[0])
		return sample.New(env, opened, state, opts["lower"].GetNumberValue(), opts["upper"].GetNumberValue())
	})
}
