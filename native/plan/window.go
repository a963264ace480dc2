package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/window"
	"github.com/gluten-go/gluten-go/native/fault"
)

func (c *compiler) window(rel *pb.ConsistentPartitionWindowRel, opts options) node {
	input, functions := c.relation(rel.GetInput()), rel.GetWindowFunctions()
	if len(functions) == 0 {
		fault.Raisef("a window has no function")
	}
	spec := &window.Spec{Input: input.types, Order: c.sortFields(rel.GetSorts()), Frame: frameOf(functions[0], opts)}
	for _, key := range rel.GetPartitionExpressions() {
		spec.Partition = append(spec.Partition, column(key.GetSelection()))
	}
	for _, function := range functions {
		if frameOf(function, opts) != spec.Frame {
			fault.Raisef("a window's functions have different frames")
		}
		spec.Calls = append(spec.Calls, c.windowCall(function))
	}
	input = consumedAt(input, spec.Consumed())
	if !opts.has("pruneAbove") {
		return c.operator("window", spec.Types(), func(env *exec.Env) exec.Operator {
			return window.New(env, spec, input.open(env.Pipeline))
		})
	}
	limit := opts.integer("pruneAbove")
	if limit <= 0 {
		return c.limit(input, 0, 0)
	}
	return c.operator("window group pruning", input.types, func(env *exec.Env) exec.Operator {
		return window.NewPruner(env, spec, limit, input.open(env.Pipeline))
	})
}

func (c *compiler) windowCall(function *pb.ConsistentPartitionWindowRel_WindowRelFunction) window.Call {
	call := window.Call{
		Function: c.functions[function.GetFunctionReference()],
		Output:   typeOf(function.GetOutputType()).Children,
		Options:  functionOptions(function.GetOptions()),
	}
	for _, argument := range function.GetArguments() {
		call.Arguments = append(call.Arguments, column(argument.GetValue().GetSelection()))
	}
	return call
}

func frameOf(function *pb.ConsistentPartitionWindowRel_WindowRelFunction, opts options) window.Frame {
	edge := func(bound *pb.Expression_WindowFunction_Bound, option string, unbounded int) window.Edge {
		switch {
		case opts.has(option):
			return window.Edge{ByValue: true, Column: opts.integer(option)}
		case bound.GetKind() == nil || bound.GetUnbounded() != nil:
			return window.Edge{Offset: unbounded}
		default:
			return window.Edge{Offset: int(bound.GetFollowing().GetOffset() - bound.GetPreceding().GetOffset())}
		}
	}
	return window.Frame{
		Range: function.GetBoundsType() == pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE,
		Lower: edge(function.GetLowerBound(), "lowerColumn", window.UnboundedPreceding),
		Upper: edge(function.GetUpperBound(), "upperColumn", window.UnboundedFollowing),
	}
}
