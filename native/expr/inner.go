package expr

import (
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// HasKernel reports whether a call is computed by a kernel, rather than by a form or by Spark.
func (n *Node) HasKernel() bool { return n.kernel != nil }

// An Inner lets one kernel run another on values that are no argument, such as elements. The zero Inner is
// ready, and serves one node in one task.
type Inner struct {
	call    *Call
	scratch memory.Arena
}

// Run computes a node that HasKernel, and whose only argument is column 0, on up to vector.MaxRows values. The
// result is valid until the next Run. It is the caller who adds the nulls of values, and settles the deferred rows.
func (in *Inner) Run(outer *Call, node *Node, values *vector.Vector) (result *vector.Vector, deferred []int32) {
	e := outer.scope.Evaluator
	if in.call == nil {
		own := &scope{Evaluator: e, columns: make([]*vector.Vector, 1), slots: map[*Node]*slot{}}
		in.call = own.newCall(node, vector.NewBuilder(e.env.Memory, node.Type))
		in.scratch = memory.NewArena(e.env.Memory)
	}
	c := in.call
	c.scope.columns[0], c.scope.len = values, values.Len
	c.scope.epoch++
	c.reset()
	in.scratch.Reset()
	e.scratch, in.scratch = in.scratch, e.scratch
	node.kernel(c)
	e.scratch, in.scratch = in.scratch, e.scratch
	return c.result, c.deferred
}
