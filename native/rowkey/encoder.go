// Package rowkey owns Spark's ordering of values, and binary keys that have it. It imports vector, kernel
// and memory.
//
// A row's key is its fields' keys, end to end. No key is a prefix of another, and two keys are equal
// exactly when Spark holds their values equal, so they serve for hashing too. A value's key is a marker
// byte that places nulls, and then:
//
//	integer         big-endian, with the sign bit flipped; zeros for a null
//	decimal         the same, in 16 bytes if the type may be wide
//	float           the same, of OrderedFloat32 or OrderedFloat64
//	string, binary  the bytes, with 00 as 01 01 and 01 as 01 02, then 00
//	struct          each field's key
//	array, map      each element's key, or each entry's two, then 00
//
// A descending field has every byte after its first marker inverted. That puts nulls nested in it last,
// as Spark does.
package rowkey

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Field is one column of a sort order.
type Field struct {
	Column     int
	Descending bool
	NullsFirst bool
}

// Every marker is above the terminator, so that an array sorts before those that extend it.
const (
	terminator      = 0
	nullFirstMarker = 1
	valueMarker     = 2
	nullLastMarker  = 3
)

// A style is how one column writes its markers and values.
type style struct {
	markers [2]byte // of a value, and of a null
	flip    uint64  // all ones if descending
}

func (s style) nested() style {
	return style{[2]byte{valueMarker ^ byte(s.flip), nullFirstMarker ^ byte(s.flip)}, s.flip}
}

// A columnEncoder encodes the rows of one vector, in two passes.
type columnEncoder interface {
	// measure adds the length of each row's key to sizes. The rows are positions in leaf, and nulls, if not
	// nil, has an element for each of them.
	measure(leaf *vector.Vector, rows []int32, nulls []bool, sizes []int)
	// write puts the keys of the rows just measured at their cursors, and advances those.
	write(leaf *vector.Vector, rows []int32, nulls []bool, keys []byte, cursors []int)
}

func newColumnEncoder(account *memory.Account, t *vector.Type, s style) columnEncoder {
	switch {
	case t.Kind.IsNested():
		return newNestedEncoder(account, t, s)
	case t.Kind.HasViews():
		return &stringEncoder{style: s, account: account}
	case t.MayBeWide():
		return &fixedEncoder{s, 16}
	default:
		return &fixedEncoder{s, t.Kind.Width()}
	}
}

// An Encoder makes the keys of batches.
type Encoder struct {
	account *memory.Account
	fields  []Field
	columns []columnEncoder

	allRows []int32
	cursors []int
	keys    []byte
	views   []vector.View
}

// NewEncoder returns an encoder for batches of the given types.
func NewEncoder(account *memory.Account, types []*vector.Type, fields []Field) *Encoder {
	e := &Encoder{account: account, fields: fields}
	for _, field := range fields {
		s := style{markers: [2]byte{valueMarker, nullLastMarker}}
		if field.NullsFirst {
			s.markers[1] = nullFirstMarker
		}
		if field.Descending {
			s.flip = ^uint64(0)
		}
		e.columns = append(e.columns, newColumnEncoder(account, types[field.Column], s))
	}
	return e
}

// Encode returns each row's key, valid until the next call. View.Compare orders them.
// The batch may have any length.
func (e *Encoder) Encode(batch *vector.Batch) []vector.View {
	e.cursors = memory.Resize(e.account, e.cursors, batch.Len)
	clear(e.cursors)
	for i, field := range e.fields {
		v := batch.Columns[field.Column]
		e.columns[i].measure(v.Leaf(), e.leafRows(v), v.Nulls, e.cursors)
	}
	total := 0
	for i, size := range e.cursors {
		e.cursors[i] = total
		total += size
	}
	e.keys = memory.Resize(e.account, e.keys, total)
	for i, field := range e.fields {
		v := batch.Columns[field.Column]
		e.columns[i].write(v.Leaf(), e.leafRows(v), v.Nulls, e.keys, e.cursors)
	}
	e.views = memory.Resize(e.account, e.views, batch.Len)
	start := 0
	for i, end := range e.cursors {
		e.views[i] = vector.ViewOf(e.keys[start:end])
		start = end
	}
	return e.views
}

func (e *Encoder) leafRows(v *vector.Vector) []int32 {
	if v.Base != nil {
		return v.Indices
	}
	if len(e.allRows) < v.Len {
		e.allRows = memory.Resize(e.account, e.allRows, v.Len)
		kernel.Sequence(e.allRows, 0)
	}
	return e.allRows[:v.Len]
}

func isNull(nulls []bool, i int) bool { return nulls != nil && nulls[i] }
