package vector

import (
	"slices"
	"sync/atomic"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// MaxRows is the most rows that a batch may have.
const MaxRows = 1 << 15

// A Vector is one column of rows. It owns no memory, and only its maker may change it.
//
// Every row can be read, null or not: a null row holds some value of its type, an index in range, or
// offsets in range. The fields of a null struct are not themselves marked null.
type Vector struct {
	Type *Type
	Len  int
	// Nulls marks the null rows, whatever the encoding. It is nil if there are none, and may be all false.
	Nulls []bool
	// Failures, nearly always nil, holds for each row the error that computing it gave. The row counts as
	// null, and whoever uses its value raises the error. Only a batch's own columns have failures.
	Failures []error

	// Base, if not nil, makes this a dictionary vector: row i is row Indices[i] of Base, which is flat.
	Base    *Vector
	Indices []int32

	// Data holds Len values of Width bytes each, in a flat vector that is not nested.
	Data  []byte
	Width int
	// Offsets, of an array or map, gives row i the rows Offsets[i]:Offsets[i+1] of the children.
	Offsets []int32
	// Children are flat.
	Children []*Vector
	// ID, if not zero, is the identity of a flat vector that serves as the Base of many batches:
	// equal IDs mean equal contents, so work on its entries can be kept from one batch to the next.
	ID uint64
	// Widest, if not zero, is at least the footprint of any one row of a flat vector.
	Widest int
}

// A Batch is a set of rows. It may have no columns.
type Batch struct {
	Columns []*Vector
	Len     int
}

var lastID atomic.Uint64

// NewID returns an identity that no other vector has.
func NewID() uint64 { return lastID.Add(1) }

// Values returns the values of a flat vector. T must be as wide as they are.
func Values[T any](v *Vector) []T { return memory.Cast[T](v.Data)[:v.Len] }

// IsConstant reports whether all rows that are not null share one value, the only row of Base.
func (v *Vector) IsConstant() bool { return v.Base != nil && v.Base.Len == 1 }

// IsNull reports whether a row is null.
func (v *Vector) IsNull(row int) bool { return v.Nulls != nil && v.Nulls[row] }

// Leaf returns the flat vector that holds v's values: its base, or itself.
func (v *Vector) Leaf() *Vector {
	if v.Base != nil {
		return v.Base
	}
	return v
}

// LeafRow returns where in Leaf a row's value is.
func (v *Vector) LeafRow(row int) int {
	if v.Base != nil {
		return int(v.Indices[row])
	}
	return row
}

// The padding stands in for memory.Slack.
var (
	zeros    [MaxRows + memory.Slack]int32
	sequence [MaxRows + memory.Slack]int32
	allTrue  [MaxRows + memory.Slack]bool
)

func init() {
	kernel.Sequence(sequence[:], 0)
	kernel.Fill(allTrue[:], true)
}

// AllRows returns the read-only rows 0 to n-1, for n up to MaxRows.
func AllRows(n int) []int32 { return sequence[:n] }

// Zeros returns n read-only zeros, for n up to MaxRows.
func Zeros(n int) []int32 { return zeros[:n] }

// Constant returns up to MaxRows repeats of a flat vector's only row.
func Constant(value *Vector, n int) Vector {
	v := Vector{Type: value.Type, Len: n, Base: value, Indices: zeros[:n]}
	if value.IsNull(0) {
		v.Nulls = allTrue[:n]
	}
	return v
}

func sliceOrNil[T any](s []T, from, to int) []T {
	if s == nil {
		return nil
	}
	return s[from:to]
}

// Slice returns the rows from:to without copying them.
func (v *Vector) Slice(from, to int) *Vector {
	s := *v
	s.Len, s.ID = to-from, 0
	s.Nulls, s.Failures = sliceOrNil(v.Nulls, from, to), sliceOrNil(v.Failures, from, to)
	s.Indices = sliceOrNil(v.Indices, from, to)
	s.Data = sliceOrNil(v.Data, from*v.Width, to*v.Width)
	s.Offsets = sliceOrNil(v.Offsets, from, to+1)
	if v.Type.Kind == Struct {
		s.Children = sliceAll(v.Children, from, to)
	}
	return &s
}

func sliceAll(vectors []*Vector, from, to int) []*Vector {
	sliced := slices.Clone(vectors)
	for i, v := range vectors {
		if v != nil { // A predicate's batch may lack the columns that it does not read.
			sliced[i] = v.Slice(from, to)
		}
	}
	return sliced
}

// Slice returns the rows from:to without copying them.
func (b *Batch) Slice(from, to int) *Batch {
	if from == 0 && to == b.Len {
		return b
	}
	return &Batch{Columns: sliceAll(b.Columns, from, to), Len: to - from}
}

// Pick returns the elements of from at the given positions: a batch's columns, or their types.
func Pick[T any](dst, from []T, positions []int) []T {
	dst = dst[:0]
	for _, position := range positions {
		dst = append(dst, from[position])
	}
	return dst
}

// Types returns the types of the columns.
func (b *Batch) Types() []*Type {
	types := make([]*Type, len(b.Columns))
	for i, column := range b.Columns {
		types[i] = column.Type
	}
	return types
}
