package expr

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A merger puts together a result whose rows were computed in pieces. The pieces go end to end and the
// result is a dictionary over them, which works alike for every type.
type merger struct {
	scope    *scope
	pieces   *vector.Builder
	indices  []int32
	nulls    []bool
	failures []error
	result   vector.Vector
}

// startMerging returns the slot's merger. The caller must set every row, and may set one again.
func (s *scope) startMerging(sl *slot) *merger {
	if sl.merger == nil {
		sl.merger = &merger{scope: s, pieces: vector.NewBuilder(s.env.Memory, sl.node.Type)}
	}
	m := sl.merger
	m.pieces.Reset()
	m.failures = nil
	resize(s, &m.indices)
	return m
}

// set copies the rows of piece to the given rows of the result.
func (m *merger) set(rows []int32, piece *vector.Vector) {
	first, step := int32(m.pieces.Len), int32(1)
	switch {
	case piece.IsConstant() && (piece.Nulls == nil || piece.Base.IsNull(0)):
		m.pieces.Append(piece.Base, nil)
		step = 0
	case m.scope.affordsCopy(piece):
		m.pieces.Append(piece, nil)
	default:
		m.pieces.AppendNulls(piece.Len)
	}
	m.point(rows, first, step)
	m.fail(rows, piece.Failures)
}

func (m *merger) setNull(rows []int32) {
	m.pieces.AppendNulls(1)
	m.point(rows, int32(m.pieces.Len-1), 0)
}

func (m *merger) point(rows []int32, index, step int32) {
	indices := m.indices
	for _, row := range rows {
		*kernel.At(indices, row) = index
		index += step
	}
}

// fail marks the rows that have a failure. They must be null.
func (m *merger) fail(rows []int32, failures []error) {
	for i, failure := range failures {
		if failure != nil {
			if m.failures == nil {
				m.failures = make([]error, len(m.indices))
			}
			m.failures[rows[i]] = failure
		}
	}
}

func (m *merger) finish() *vector.Vector {
	m.result = vector.Vector{
		Type: m.pieces.Type, Len: len(m.indices), Base: &m.pieces.Vector, Indices: m.indices, Failures: m.failures,
	}
	if m.pieces.Nulls != nil {
		m.result.Nulls = resize(m.scope, &m.nulls)
		kernel.Lookup(m.nulls, m.pieces.Nulls, m.indices)
	}
	return &m.result
}
