package plan

import (
	"slices"

	"encoding/binary"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/shuffle"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// broadcastLZ4Gain is low because a broadcast is written once and sent to every executor.
const broadcastLZ4Gain = 1.5

func (c *compiler) exchange(rel *pb.ExchangeRel, opts options) node {
	input, partitions := consumed(c.relation(rel.GetInput())), int(rel.GetPartitionCount())
	target := shuffle.Target{
		Port:    opts.integer("port"),
		Types:   input.types[:len(input.types)-opts.integer("keyColumns")],
		LZ4Gain: opts["lz4Gain"].GetNumberValue(),
	}
	if rel.GetBroadcast() != nil && !opts.has("lz4Gain") {
		target.LZ4Gain = broadcastLZ4Gain
	}
	if rel.GetBroadcast() != nil || partitions == 1 {
		input = picked(input, exec.Columns(0, len(target.Types)))
		return c.operator("exchange", nil, func(env *exec.Env) exec.Operator {
			return shuffle.NewSingleWriter(env, input.open(env.Pipeline), target)
		})
	}
	if partitions < 1 {
		fault.Raisef("an exchange has %d partitions", partitions)
	}
	newRouter := c.router(rel, opts, input.types)
	if rel.GetRoundRobin().GetExact() {
		input = c.inRepeatableOrder(input)
	}
	return c.operator("exchange", nil, func(env *exec.Env) exec.Operator {
		return shuffle.NewWriter(env, input.open(env.Pipeline), target, partitions, func() shuffle.Router { return newRouter(env) })
	})
}

func (c *compiler) router(rel *pb.ExchangeRel, opts options, types []*vector.Type) func(*exec.Env) shuffle.Router {
	partitions, references := int(rel.GetPartitionCount()), rel.GetScatterByFields().GetFields()
	switch {
	case rel.GetRoundRobin() != nil:
		return func(env *exec.Env) shuffle.Router {
			var first int32
			fault.Check(binary.Read(env.Host.Reader(opts.integer("firstPort")), binary.BigEndian, &first))
			return shuffle.InTurn(int(first), partitions)
		}
	case rel.GetScatterByFields() == nil:
		fault.Raisef("unsupported exchange %T", rel.GetExchangeKind())
	}
	keys := make([]int, len(references))
	for i, reference := range references {
		keys[i] = column(reference)
	}
	if !opts.has("boundsPort") {
		return func(env *exec.Env) shuffle.Router { return shuffle.ByHash(env.Memory, keys, partitions) }
	}
	sorts := make([]*pb.SortField, len(keys))
	for i, name := range strings.Split(opts.text("directions"), ",") {
		sorts[i] = &pb.SortField{
			Expr:     &pb.Expression{RexType: &pb.Expression_Selection{Selection: references[i]}},
			SortKind: &pb.SortField_Direction{Direction: pb.SortField_SortDirection(pb.SortField_SortDirection_value[name])},
		}
	}
	fields := c.sortFields(sorts)
	return func(env *exec.Env) shuffle.Router {
		bounds := exec.NewBatchInput(env, opts.integer("boundsPort"), vector.Pick(nil, types, keys))
		return shuffle.ByRange(env.Memory, types, fields, bounds)
	}
}

// inRepeatableOrder sorts rows by a column that it adds, whatever order they came in.
func (c *compiler) inRepeatableOrder(input node) node {
	types := slices.Concat(input.types, []*vector.Type{shuffle.FingerprintType})
	printed := c.operator("row fingerprints", types, func(env *exec.Env) exec.Operator {
		return shuffle.NewFingerprinter(env, input.open(env.Pipeline))
	})
	return c.operator("sort before repartition", types, func(env *exec.Env) exec.Operator {
		return sort.New(env, printed.open(env.Pipeline), types, []rowkey.Field{{Column: len(types) - 1}})
	})
}

func (c *compiler) readBlocks(types []*vector.Type, port int) node {
	return c.operator("block input", types, func(env *exec.Env) exec.Operator {
		return shuffle.NewReader(env, port, types)
	})
}
