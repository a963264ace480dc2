// Package spill owns the files in which operators set rows aside. It imports exec and format/block.
package spill

import (
	"io"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// Blocks and buffers are small because a merge reads many runs at once.
	blockBytes = 512 << 10
	bufferSize = 64 << 10
	// lz4Gain is the least that makes compressing faster than a local disk.
	lz4Gain = 2
)

// A Run is a file of rows, which keep their order. It is written first, and then read any number of times.
// It holds no memory between calls, and may be written from a spill callback.
type Run struct {
	// Rows and Bytes measure what was appended, as it is in memory.
	Rows, Bytes int64

	env     *exec.Env
	types   []*vector.Type
	encoder *block.Encoder
	file    host.SpillFile
	readers []*reader
}

// NewRun returns an empty run. Its file is created with the first rows.
func NewRun(env *exec.Env, types []*vector.Type) *Run {
	limits := block.Limits{Rows: env.BatchRows, Bytes: blockBytes}
	return &Run{env: env, types: types, encoder: block.NewEncoder(env.Memory, types, limits, lz4Gain)}
}

// Append writes a batch of any length and encoding, without its failures. It counts SpilledBytes.
func (r *Run) Append(batch *vector.Batch) {
	if batch.Len == 0 {
		return
	}
	if r.file == nil {
		r.file = r.env.Host.CreateSpillFile()
	}
	defer r.encoder.Release()
	r.encoder.Encode(batch.Columns, 0, batch.Len, func(encoded []byte) {
		_, err := r.file.Write(encoded)
		fault.Check(err)
		r.env.Node[exec.SpilledBytes] += int64(len(encoded))
	})
	r.Rows += int64(batch.Len)
	r.Bytes += batch.Footprint()
}

// Open ends the writing and returns an operator that yields the rows. From its first pull to its end or
// Remove, it holds a child of the Env's account, which therefore must not be freed as a whole meanwhile.
func (r *Run) Open() exec.Operator {
	opened := &reader{run: r}
	r.readers = append(r.readers, opened)
	return opened
}

// Remove deletes the file and frees the readers' batches. The task's end does the same.
func (r *Run) Remove() {
	for _, opened := range r.readers {
		opened.close()
	}
	if r.file != nil {
		r.file.Remove()
	}
	r.file, r.readers = nil, nil
}

type reader struct {
	run     *Run
	account *memory.Account
	stream  io.ReadCloser
	blocks  *block.Reader
	rows    int64
}

func (r *reader) Next() *vector.Batch {
	env := r.run.env
	if r.rows == r.run.Rows {
		r.close()
		return nil
	}
	env.CheckCancelled()
	if r.stream == nil {
		r.stream, r.account = r.run.file.Open(), env.Memory.Child()
		r.blocks = block.NewReader(r.account, r.run.types, r.stream, block.Limits{Rows: env.BatchRows, Bytes: blockBytes}, bufferSize)
	}
	batch := r.blocks.Next()
	if batch == nil {
		fault.Raisef("a spill file ends after %d of its %d rows", r.rows, r.run.Rows)
	}
	r.rows += int64(batch.Len)
	return batch
}

func (r *reader) close() {
	if stream := r.stream; stream != nil {
		r.account.Close()
		r.stream, r.blocks = nil, nil
		fault.Check(stream.Close())
	}
}
