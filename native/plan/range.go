package plan

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/sequence"
	"github.com/gluten-go/gluten-go/native/vector"
)

func (c *compiler) readRange(types []*vector.Type, port int) node {
	return c.operator("range", types, func(env *exec.Env) exec.Operator {
		slice := readLongs(env, port, 3)
		return sequence.New(env, slice[0], slice[1], slice[2])
	})
}
