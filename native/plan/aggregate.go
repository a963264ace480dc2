package plan

import (
	"strconv"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/aggregate"
	"github.com/gluten-go/gluten-go/native/fault"
)

func (c *compiler) aggregate(rel *pb.AggregateRel, opts options) node {
	input := c.relation(rel.GetInput())
	spec := &aggregate.Spec{Input: input.types, Flushable: opts.flag("flushable")}
	for _, key := range rel.GetGroupingExpressions() {
		spec.Keys = append(spec.Keys, column(key.GetSelection()))
	}
	for _, measure := range rel.GetMeasures() {
		spec.Calls = append(spec.Calls, c.aggregateCall(measure))
	}
	input = consumedAt(input, spec.UsedOnEveryRow(opts.integer("firstComputed")))
	if len(rel.GetGroupings()) > 1 {
		return c.groupingSets(rel.GetGroupings(), opts, spec, input)
	}
	return c.operator("hash aggregate", spec.Types(), func(env *exec.Env) exec.Operator {
		return aggregate.New(env, spec, input.open(env.Pipeline))
	})
}

func (c *compiler) groupingSets(groupings []*pb.AggregateRel_Grouping, opts options, spec *aggregate.Spec, input node) node {
	sets := make([]aggregate.Set, len(groupings))
	for i, id := range strings.Split(opts.text("setIds"), ",") {
		var err error
		sets[i].ID, err = strconv.ParseInt(id, 10, 64)
		fault.Check(err)
		for _, key := range groupings[i].GetExpressionReferences() {
			sets[i].Keys = append(sets[i].Keys, int(key))
		}
	}
	const name = "grouping sets"
	sparkNode := c.sparkNode
	return c.operator(name, spec.SetsTypes(), func(env *exec.Env) exec.Operator {
		newEnv := func() *exec.Env { return env.NewEnv(name, sparkNode) }
		return aggregate.NewSets(env, newEnv, spec, sets, input.open(env.Pipeline))
	})
}

func (c *compiler) aggregateCall(measure *pb.AggregateRel_Measure) aggregate.Call {
	function := measure.GetMeasure()
	call := aggregate.Call{
		Function: c.functions[function.GetFunctionReference()],
		Merge:    function.GetPhase() == pb.AggregationPhase_AGGREGATION_PHASE_INTERMEDIATE_TO_INTERMEDIATE,
		Filter:   aggregate.NoFilter,
		Buffer:   typeOf(function.GetOutputType()).Children,
		Options:  functionOptions(function.GetOptions()),
	}
	if !aggregate.Supports(call.Function) {
		fault.Raisef("unsupported aggregate function %q", call.Function)
	}
	for _, argument := range function.GetArguments() {
		if element := argument.GetType(); element != nil {
			call.Element = typeOf(element)
		} else if literal := argument.GetValue().GetLiteral(); literal != nil {
			_, call.List = literalsOf(literal.GetList().GetValues()...)
		} else {
			call.Arguments = append(call.Arguments, column(argument.GetValue().GetSelection()))
		}
	}
	if filter := measure.GetFilter(); filter != nil {
		call.Filter = column(filter.GetSelection())
	}
	return call
}
