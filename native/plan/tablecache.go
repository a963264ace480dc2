package plan

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/cache"
	"github.com/gluten-go/gluten-go/native/vector"
)

func (c *compiler) fillCache(types []*vector.Type, port int, lz4Gain float64) node {
	return c.operator("cache fill", cache.EntryTypes(types), func(env *exec.Env) exec.Operator {
		return cache.NewFiller(env, exec.NewBatchInput(env, port, types), types, lz4Gain)
	})
}

func (c *compiler) scanCache(types []*vector.Type, port int) node {
	return c.operator("cache scan", types, func(env *exec.Env) exec.Operator {
		return cache.NewScanner(env, port, types)
	})
}
