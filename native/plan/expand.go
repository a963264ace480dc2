package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/expand"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

func (c *compiler) expand(rel *pb.ExpandRel, opts options) node {
	input := c.relation(rel.GetInput())
	projections := expand.Projections{Count: opts.integer("projections")}
	if projections.Count < 1 {
		fault.Raisef("an expansion has %d projections", projections.Count)
	}
	var types []*vector.Type
	var switched []int
	for _, field := range rel.GetFields() {
		sources := expandSources(field, projections.Count)
		projections.Sources, types = append(projections.Sources, sources), append(types, input.types[sources[0]])
		if field.GetSwitchingField() != nil {
			switched = append(switched, sources...)
		}
	}
	input = consumedAt(input, switched)
	return c.operator("expand", types, func(env *exec.Env) exec.Operator {
		if opts.flag("byBatch") {
			return expand.ByBatch(input.open(env.Pipeline), projections)
		}
		return expand.ByRow(env, input.open(env.Pipeline), types, projections)
	})
}

func expandSources(field *pb.ExpandRel_ExpandField, count int) []int {
	duplicates := field.GetSwitchingField().GetDuplicates()
	if field.GetSwitchingField() != nil && len(duplicates) != count {
		fault.Raisef("a field of an expansion has %d values for %d projections", len(duplicates), count)
	}
	sources := make([]int, count)
	for i := range sources {
		source := field.GetConsistentField()
		if source == nil {
			source = duplicates[i]
		}
		sources[i] = column(source.GetSelection())
	}
	return sources
}
