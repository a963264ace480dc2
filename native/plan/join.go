package plan

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/join"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

var joinKinds = map[pb.HashJoinRel_JoinType]join.Spec{
	pb.HashJoinRel_JOIN_TYPE_INNER:        {Kind: join.Inner},
	pb.HashJoinRel_JOIN_TYPE_OUTER:        {Kind: join.Full},
	pb.HashJoinRel_JOIN_TYPE_LEFT:         {Kind: join.Outer, Kept: join.Left},
	pb.HashJoinRel_JOIN_TYPE_RIGHT:        {Kind: join.Outer, Kept: join.Right},
	pb.HashJoinRel_JOIN_TYPE_LEFT_SINGLE:  {Kind: join.Single, Kept: join.Left},
	pb.HashJoinRel_JOIN_TYPE_RIGHT_SINGLE: {Kind: join.Single, Kept: join.Right},
	pb.HashJoinRel_JOIN_TYPE_LEFT_SEMI:    {Kind: join.Semi, Kept: join.Left},
	pb.HashJoinRel_JOIN_TYPE_RIGHT_SEMI:   {Kind: join.Semi, Kept: join.Right},
	pb.HashJoinRel_JOIN_TYPE_LEFT_ANTI:    {Kind: join.Anti, Kept: join.Left},
	pb.HashJoinRel_JOIN_TYPE_RIGHT_ANTI:   {Kind: join.Anti, Kept: join.Right},
	pb.HashJoinRel_JOIN_TYPE_LEFT_MARK:    {Kind: join.Mark, Kept: join.Left},
	pb.HashJoinRel_JOIN_TYPE_RIGHT_MARK:   {Kind: join.Mark, Kept: join.Right},
}

func (c *compiler) hashJoin(rel *pb.HashJoinRel, opts options) node {
	spec, known := joinKinds[rel.GetType()]
	if !known {
		fault.Raisef("unsupported join type %s", rel.GetType())
	}
	sides := [2]node{c.relation(rel.GetLeft()), c.relation(rel.GetRight())}
	spec.Types = [2][]*vector.Type{sides[join.Left].types, sides[join.Right].types}
	if spec.Build = join.Right; rel.GetBuildInput() == pb.HashJoinRel_BUILD_INPUT_LEFT {
		spec.Build = join.Left
	}
	for _, key := range rel.GetKeys() {
		spec.Keys[join.Left] = append(spec.Keys[join.Left], column(key.GetLeft()))
		spec.Keys[join.Right] = append(spec.Keys[join.Right], column(key.GetRight()))
	}
	if condition := rel.GetPostJoinFilter(); condition != nil {
		spec.Condition = c.predicate(condition, slices.Concat(spec.Types[:]...))
		c.addRange(&spec, condition)
	}
	spec.NullAware = opts.flag("nullAware")
	spec.SharingKey, spec.BroadcastPort = opts.text("sharingKey"), opts.integer("broadcastPort")
	spec.SharingKey = rangeSharingKey(&spec)
	build, probe := consumed(sides[spec.Build]), consumedAt(sides[1-spec.Build], spec.Keys[1-spec.Build])
	if opts.flag("sorted") {
		return c.operator("merge join", spec.OutputTypes(), func(env *exec.Env) exec.Operator {
			return join.NewMerge(env, &spec, probe.open(env.Pipeline), build.open(env.Pipeline))
		})
	}
	return c.operator("hash join", spec.OutputTypes(), func(env *exec.Env) exec.Operator {
		return join.New(env, &spec, probe.open(env.Pipeline), func() exec.Operator { return build.open(env.Pipeline) })
	})
}
