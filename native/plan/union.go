package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/union"
	"github.com/gluten-go/gluten-go/native/fault"
)

// union opens only the inputs that the task runs: the ports of the others are not there.
func (c *compiler) union(rel *pb.SetRel, opts options) node {
	if rel.GetOp() != pb.SetRel_SET_OP_UNION_ALL || len(rel.GetInputs()) == 0 {
		fault.Raisef("unsupported set operation %v of %d inputs", rel.GetOp(), len(rel.GetInputs()))
	}
	var inputs []node
	for _, input := range rel.GetInputs() {
		inputs = append(inputs, consumed(c.relation(input)))
	}
	return c.operator("union", inputs[0].types, func(env *exec.Env) exec.Operator {
		if opts.has("port") {
			return inputs[readLongs(env, opts.integer("port"), 1)[0]].open(env.Pipeline)
		}
		opened := make([]exec.Operator, len(inputs))
		for i, input := range inputs {
			opened[i] = input.open(env.Pipeline)
		}
		return union.New(opened)
	})
}
