package vector

import (
	"fmt"
	"math"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// fewestSliced is how many adjoining elements are worth copying as a slice, rather than one by one.
const fewestSliced = 128

// A Builder owns the memory of a flat vector, which stays valid until the builder next changes.
// Its memory goes when its account is freed.
type Builder struct {
	Vector
	// Strings holds the long strings that the vector owns.
	Strings memory.Arena
	// Fields build the vector's children.
	Fields []*Builder

	account *memory.Account
	nulls   []bool // backs Vector.Nulls, and outlives it
	rows    []int32
	starts  []int32
	nested  []int32
}

// NewBuilder returns a builder of no rows.
func NewBuilder(account *memory.Account, t *Type) *Builder {
	b := &Builder{Vector: Vector{Type: t}, Strings: memory.NewArena(account), account: account}
	for _, child := range t.Children {
		field := NewBuilder(account, child)
		b.Fields, b.Children = append(b.Fields, field), append(b.Children, &field.Vector)
	}
	if t.Kind == Array || t.Kind == Map {
		b.Offsets = memory.MakeZeroed[int32](account, 1)
	}
	b.Width = t.Kind.Width()
	return b
}

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	b.Len, b.ID, b.Widest, b.Width = 0, 0, 0, b.Type.Kind.Width()
	b.Nulls, b.Failures = nil, nil
	b.Data, b.Offsets = sliceOrNil(b.Data, 0, 0), sliceOrNil(b.Offsets, 0, 1)
	b.Strings.Reset()
	for _, field := range b.Fields {
		field.Reset()
	}
}

// Extend adds n rows that are not null. The caller writes their values or offsets, and extends the Fields.
func (b *Builder) Extend(n int) {
	b.RequireRoom(b.Len + n)
	b.Len += n
	if b.Width > 0 {
		b.Data = memory.Grow(b.account, b.Data, b.Len*b.Width)
	}
	if b.Offsets != nil {
		b.Offsets = memory.Grow(b.account, b.Offsets, b.Len+1)
	}
	if b.Nulls != nil {
		b.nulls = memory.GrowZeroed(b.account, b.nulls, b.Len)
		b.Nulls = b.nulls
	}
}

// RequireRoom raises unless offsets can count so many of the vector's rows or elements.
func (b *Builder) RequireRoom(values int) {
	if values > math.MaxInt32 {
		fault.Raise(&fault.Error{Code: fault.OutOfMemory, Subject: b.account.Name(),
			Cause: fmt.Errorf("a %s column has more than %d values", b.Type, math.MaxInt32)})
	}
}

// Start resets b to n rows that are not null, and returns their values for the caller to write.
// Starting a decimal vector with T as kernel.Int128 makes it wide.
func Start[T any](b *Builder, n int) []T {
	b.Reset()
	var value [1]T
	b.Width = len(memory.Cast[byte](value[:]))
	b.Extend(n)
	return Values[T](&b.Vector)
}

// WritableNulls returns the vector's Nulls, all false if it had none.
func (b *Builder) WritableNulls() []bool {
	if b.Nulls == nil {
		b.nulls = memory.Resize(b.account, b.nulls, b.Len)
		clear(b.nulls)
		b.Nulls = b.nulls
	}
	return b.Nulls
}

// Widen makes a decimal vector 16 bytes wide.
func (b *Builder) Widen() {
	if b.Width == 16 {
		return
	}
	b.Width = 16
	b.Data = memory.Grow(b.account, b.Data, b.Len*16)
	kernel.WidenAll(Values[kernel.Int128](&b.Vector), Values[int64](&b.Vector))
}

// AppendNulls adds n null rows.
func (b *Builder) AppendNulls(n int) {
	first := b.Len
	b.Extend(n)
	kernel.Fill(b.WritableNulls()[first:], true)
	clear(b.Data[first*b.Width:])
	if b.Offsets != nil {
		kernel.Fill(b.Offsets[first+1:], b.Offsets[first])
		return
	}
	for _, field := range b.Fields {
		field.AppendNulls(n)
	}
}

// Append copies the given rows of src, or all if rows is nil, strings included. Failures are not copied.
func (b *Builder) Append(src *Vector, rows []int32) { b.append(src, rows, true) }

// AppendBorrowed is Append without copying long strings, which stay valid only as long as src's do.
func (b *Builder) AppendBorrowed(src *Vector, rows []int32) { b.append(src, rows, false) }

// Flatten returns src if it is flat, and otherwise resets b to a flat copy that borrows src's strings.
func (b *Builder) Flatten(src *Vector) *Vector {
	if src.Base == nil {
		return src
	}
	b.Reset()
	b.AppendBorrowed(src, nil)
	b.Failures = src.Failures
	return &b.Vector
}

func (b *Builder) append(src *Vector, rows []int32, ownStrings bool) {
	first, n := b.Len, len(rows)
	if rows == nil {
		n = src.Len
	}
	if n == 0 {
		return
	}
	leaf := src.Leaf()
	if leaf.Width > b.Width {
		b.Widen()
	}
	b.Extend(n)
	var nulls []bool
	if src.Nulls != nil {
		nulls = b.WritableNulls()[first:]
		gatherOrCopy(nulls, src.Nulls, rows)
	}
	if src.Base != nil {
		rows = b.leafRows(src, rows)
	}
	switch {
	case b.Offsets != nil:
		b.appendElements(leaf, rows, first, nulls, ownStrings)
	case b.Type.Kind == Struct:
		for i, field := range b.Fields {
			field.append(leaf.Children[i], rows, ownStrings)
		}
	default:
		b.appendValues(leaf, rows, first)
		if ownStrings && b.Type.Kind.HasViews() {
			b.ownStrings(first, nulls)
		}
	}
}

func (b *Builder) leafRows(src *Vector, rows []int32) []int32 {
	if rows == nil {
		return src.Indices
	}
	b.rows = memory.Resize(b.account, b.rows, len(rows))
	kernel.Gather(b.rows, src.Indices, rows)
	return b.rows
}

func gatherOrCopy[T any](dst, src []T, rows []int32) {
	if rows == nil {
		copy(dst, src)
	} else {
		kernel.Gather(dst, src, rows)
	}
}

func gatherAs[T any](dst, src []byte, rows []int32) {
	gatherOrCopy(memory.Cast[T](dst), memory.Cast[T](src), rows)
}

func (b *Builder) appendValues(leaf *Vector, rows []int32, first int) {
	dst := b.Data[first*b.Width:]
	switch leaf.Width {
	case 1:
		gatherAs[uint8](dst, leaf.Data, rows)
	case 2:
		gatherAs[uint16](dst, leaf.Data, rows)
	case 4:
		gatherAs[uint32](dst, leaf.Data, rows)
	case 8:
		gatherAs[uint64](dst, leaf.Data, rows)
	default:
		gatherAs[View](dst, leaf.Data, rows)
	}
	if leaf.Width < b.Width {
		kernel.WidenAll(memory.Cast[kernel.Int128](dst), memory.Cast[int64](dst)[:b.Len-first])
	}
}

func (b *Builder) ownStrings(first int, nulls []bool) {
	views := Values[View](&b.Vector)[first:]
	for i, null := range nulls {
		if null {
			views[i] = View{}
		}
	}
	ownBodies(&b.Strings, views)
}

func (b *Builder) appendElements(leaf *Vector, rows []int32, first int, nulls []bool, ownStrings bool) {
	b.starts = memory.Resize(b.account, b.starts, b.Len-first)
	starts, offsets := b.starts, b.Offsets[first:]
	total, gaps := 0, int32(0)
	for i := range starts {
		row := i
		if rows != nil {
			row = int(rows[i])
		}
		starts[i] = leaf.Offsets[row]
		gaps |= starts[i] - starts[0] - int32(total)
		total += int(leaf.Offsets[row+1]-starts[i]) * kernel.Bit(nulls == nil || !nulls[i])
		offsets[i+1] = offsets[0] + int32(total)
	}
	if gaps == 0 && total >= fewestSliced {
		for i, field := range b.Fields {
			field.append(leaf.Children[i].Slice(int(starts[0]), int(starts[0])+total), nil, ownStrings)
		}
		return
	}
	b.RequireRoom(total)
	b.nested = memory.Resize(b.account, b.nested, total)
	kernel.Runs(b.nested, starts, offsets, 1)
	for i, field := range b.Fields {
		field.append(leaf.Children[i], b.nested, ownStrings)
	}
}
