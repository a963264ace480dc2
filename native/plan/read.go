package plan

import (
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
)

func (c *compiler) read(rel *pb.ReadRel, opts options) node {
	types, port := typesOf(rel.GetBaseSchema()), opts.integer("port")
	switch source := strings.Join(rel.GetNamedTable().GetNames(), "."); source {
	case "batches":
		return c.operator("batch input", types, func(env *exec.Env) exec.Operator {
			return exec.NewBatchInput(env, port, types)
		})
	case "blocks":
		return c.readBlocks(types, port)
	case "range":
		return c.readRange(types, port)
	case "batches-to-cache":
		return c.fillCache(types, port, opts["lz4Gain"].GetNumberValue())
	case "cache":
		return c.scanCache(types, port)
	case "parquet":
		return c.readParquet(rel, opts)
	default:
		fault.Raisef("unsupported source %q", source)
		return node{}
	}
}
