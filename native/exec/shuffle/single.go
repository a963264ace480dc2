package shuffle

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Target is where a writer sends its blocks. Every write to the port is one or more whole blocks.
type Target struct {
	Port  int
	Types []*vector.Type
	// LZ4Gain is as for block.NewEncoder.
	LZ4Gain float64
}

func (t Target) write(env *exec.Env, partition int, blocks []byte) {
	env.Node[exec.StoredBytes] += int64(len(blocks))
	env.Host.Write(t.Port, partition, blocks)
}

func countRows(env *exec.Env, batch *vector.Batch) {
	env.Node[exec.OutputRows] += int64(batch.Len)
	env.Node[exec.RowBytes] += rowBytes(batch)
}

type singleWriter struct {
	env    *exec.Env
	input  exec.Operator
	target Target
}

// NewSingleWriter returns an operator that writes all rows, in order, as partition 0, and yields none.
func NewSingleWriter(env *exec.Env, input exec.Operator, target Target) exec.Operator {
	return &singleWriter{env, input, target}
}

func (w *singleWriter) Next() *vector.Batch {
	env, types := w.env, w.target.Types
	encoder := block.NewEncoder(env.Memory, types, batchLimits(env), w.target.LZ4Gain)
	pending, pendingBytes := vector.NewTable(env.Memory, types), int64(0)
	flush := func() {
		countRows(env, &pending.Batch)
		encoder.Encode(pending.Columns, 0, pending.Len, func(encoded []byte) { w.target.write(env, 0, encoded) })
		pending.Reset()
		pendingBytes = 0
	}
	for batch := w.input.Next(); batch != nil; batch = w.input.Next() {
		pending.Append(batch, nil)
		if pendingBytes += batch.Footprint(); 2*pending.Len > env.BatchRows || 2*pendingBytes > int64(env.BatchLimit()) {
			flush()
		}
	}
	flush()
	env.Memory.FreeAll()
	return nil
}
