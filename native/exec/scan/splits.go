package scan

import (
	"fmt"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Access says how a split's file is read.
type Access int64

// The ways to read a file.
const (
	ThroughHadoop Access = iota
	Local
	LocalWithChecksums
)

// SplitTypes returns the first columns of the port that gives splits: path, access, start, length, the file's
// size and its time of modification. The partition values follow.
func SplitTypes() []*vector.Type {
	number := vector.Of(vector.Int64)
	return []*vector.Type{vector.Of(vector.String), number, number, number, number, number}
}

type split struct {
	parquet.Identity
	access        Access
	start, length int64
}

type splitReader struct {
	input exec.Operator
	batch *vector.Batch
	row   int
	// index counts the task's splits.
	index int
}

func newSplitReader(env *exec.Env, spec *Spec) splitReader {
	types := append(SplitTypes(), spec.Partition...)
	return splitReader{input: exec.NewBatchInput(env, spec.Ports.Splits, types), index: -1}
}

func (r *splitReader) advance() bool {
	r.index++
	if r.row++; r.batch == nil || r.row == r.batch.Len {
		r.batch, r.row = r.input.Next(), 0
	}
	return r.batch != nil
}

func (r *splitReader) current() split {
	number := func(column int) int64 { return vector.IntegerAt(r.batch.Columns[column], r.row) }
	path := string(vector.Values[vector.View](r.batch.Columns[0])[r.row].Bytes())
	return split{
		Identity: parquet.Identity{Path: path, Size: number(4), Modified: number(5)},
		access:   Access(number(1)), start: number(2), length: number(3),
	}
}

func (r *splitReader) partitionValue(i int) *vector.Vector {
	return r.batch.Columns[len(SplitTypes())+i].Slice(r.row, r.row+1)
}

type openFile struct {
	*parquet.File
	source   host.File
	identity parquet.Identity
}

func openSource(env *exec.Env, port int, s split) (*openFile, error) {
	if s.access == ThroughHadoop {
		return &openFile{source: env.Host.OpenFile(port, s.Path), identity: s.Identity}, nil
	}
	local, identity, err := openLocal(s.Path, s.access == LocalWithChecksums)
	if err != nil {
		// Spark has its own errors for files that are missing or forbidden.
		return nil, fmt.Errorf("%w: %w", parquet.ErrUnsupported, err)
	}
	return &openFile{source: local, identity: identity}, nil
}

func (f *openFile) close(env *exec.Env) error {
	if f.File != nil {
		env.Node[exec.StoredBytes] += f.BytesRead
	}
	return f.source.Close()
}
