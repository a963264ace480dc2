package exec

import "github.com/gluten-go/gluten-go/native/vector"

type batchInput struct {
	env     *Env
	port    int
	table   *vector.Table
	emitted int
}

// NewBatchInput returns an operator that yields the batches of a port.
func NewBatchInput(env *Env, port int, types []*vector.Type) Operator {
	return &batchInput{env: env, port: port, table: vector.NewTable(env.Memory, types)}
}

func (in *batchInput) Next() *vector.Batch {
	for in.emitted == in.table.Len {
		in.table.Reset()
		in.emitted = 0
		if !in.env.Host.ReadBatch(in.port, in.table) {
			return nil
		}
	}
	from := in.emitted
	batch := in.table.Slice(from, min(from+in.env.BatchRows, in.table.Len))
	if limit := in.env.BatchLimit(); in.env.Memory.Used() > int64(limit) {
		batch = batch.Slice(0, vector.RowsWithin(batch.Columns, batch.Len, limit))
	}
	in.emitted += batch.Len
	return batch
}
