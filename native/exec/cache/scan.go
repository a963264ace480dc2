package cache

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/vector"
)

const readBufferSize = 64 << 10

type scanner struct {
	env    *exec.Env
	types  []*vector.Type
	port   int
	blocks *block.Reader
}

// NewScanner returns an operator that yields the rows of a port, which has each entry's leader and then the
// blocks of the wanted columns.
func NewScanner(env *exec.Env, port int, types []*vector.Type) exec.Operator {
	return &scanner{env: env, types: types, port: port}
}

func (s *scanner) Next() *vector.Batch {
	if s.blocks == nil {
		limits := block.Limits{Rows: s.env.BatchRows}
		s.blocks = block.NewReader(s.env.Memory, s.types, s.env.Host.Reader(s.port), limits, readBufferSize)
	}
	before := s.blocks.BytesRead
	batch := s.blocks.NextByColumn()
	s.env.Node[exec.StoredBytes] += s.blocks.BytesRead - before
	if batch == nil {
		s.env.Memory.FreeAll()
	}
	return batch
}
