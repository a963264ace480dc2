// Package spill owns the files in which operators set rows aside. It imports exec and format/block.
package spill

import (
	"errors"
	"fmt"
	"io"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// BufferSize is how much of its file a reader holds, unless a block is larger.
	BufferSize = 32 << 10
	// lz4Gain is the least that makes compressing faster than a local disk.
	lz4Gain = 2
	// bytesPerColumn keeps the blocks of very wide rows from being mostly the columns' own headers.
	bytesPerColumn = 256
)

// Reading runs work that reads a spill file. Damage that it finds is then not taken for that of a shuffle
// block, which Spark would fetch again.
func Reading(work func()) {
	err := fault.Catch(work)
	if coded, isCoded := errors.AsType[*fault.Error](err); isCoded && coded.Code == fault.CorruptBlock {
		Damaged(coded.Cause)
	}
	fault.Check(err)
}

// ErrDamaged marks a spill file that does not have what was written to it.
var ErrDamaged = errors.New("a spill file is damaged")

// Damaged raises ErrDamaged.
func Damaged(cause error) { fault.Raisef("%w: %w", ErrDamaged, cause) }

// A Run is a file of rows, which keep their order. It is written first, and then read any number of times.
// It holds no memory between calls, and may be written from a spill callback.
type Run struct {
	// Rows and Bytes measure what was appended, as it is in memory.
	Rows, Bytes int64

	env     *exec.Env
	types   []*vector.Type
	limits  block.Limits
	encoder *block.Encoder
	file    host.SpillFile
	readers []*reader
}

// NewRun returns an empty run. Its file is created with the first rows.
func NewRun(env *exec.Env, types []*vector.Type) *Run {
	limits := block.Limits{Rows: env.BatchRows, Bytes: max(env.BatchLimit()/8, bytesPerColumn*len(types))}
	return &Run{env: env, types: types, limits: limits, encoder: block.NewEncoder(env.Memory, types, limits, lz4Gain)}
}

// BlockBytes returns the footprint of a block, which is small because a merge reads many runs at once.
func (r *Run) BlockBytes() int { return r.limits.Bytes }

// Append writes a batch of any length and encoding, without its failures. It counts SpilledBytes.
func (r *Run) Append(batch *vector.Batch) {
	defer r.encoder.Release()
	r.write(batch)
}

func (r *Run) write(batch *vector.Batch) {
	if batch.Len == 0 {
		return
	}
	if r.file == nil {
		r.file = r.env.Host.CreateSpillFile()
	}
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
		r.blocks = block.NewReader(r.account, r.run.types, r.stream, r.run.limits, BufferSize)
	}
	var batch *vector.Batch
	Reading(func() { batch = r.blocks.Next() })
	if batch == nil {
		Damaged(fmt.Errorf("it ends after %d of its %d rows", r.rows, r.run.Rows))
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
