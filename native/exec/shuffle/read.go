// Package shuffle owns both ends of an exchange: routing rows to partitions as blocks, and reading blocks
// back. It imports exec, spill, format/block, rowkey and sparkhash.
package shuffle

import (
	"errors"
	"strconv"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/vector"
)

// readBufferSize is small enough for blocks to be decoded from the cache that the read filled.
const readBufferSize = 128 << 10

type reader struct {
	env    *exec.Env
	types  []*vector.Type
	port   int
	blocks *block.Reader
}

// NewReader returns an operator that yields the rows of a port's blocks.
func NewReader(env *exec.Env, port int, types []*vector.Type) exec.Operator {
	return &reader{env: env, types: types, port: port}
}

func (r *reader) Next() *vector.Batch {
	if r.blocks == nil {
		r.blocks = block.NewReader(r.env.Memory, r.types, r.env.Host.Reader(r.port), batchLimits(r.env), readBufferSize)
	}
	before := r.blocks.BytesRead
	batch := r.decode()
	r.env.Node[exec.StoredBytes] += r.blocks.BytesRead - before
	if batch == nil {
		r.env.Memory.FreeAll()
	}
	return batch
}

// decode names the port of a corrupt block, so that Spark runs the right map task again.
func (r *reader) decode() (batch *vector.Batch) {
	err := fault.Catch(func() { batch = r.blocks.Next() })
	if damage, coded := errors.AsType[*fault.Error](err); coded && damage.Code == fault.CorruptBlock {
		err = &fault.Error{Code: fault.CorruptPort, Subject: strconv.Itoa(r.port), Cause: damage.Cause}
	}
	fault.Check(err)
	return batch
}

func batchLimits(env *exec.Env) block.Limits {
	return block.Limits{Rows: env.BatchRows, Bytes: env.BatchLimit()}
}
