package aggregate

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/format/unsaferow"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

var (
	groupType    = vector.Of(vector.Int32)
	floatKeyType = vector.Of(vector.Int64)
	nestedKey    = vector.Of(vector.Binary)
	byteArray    = vector.Of(vector.Array, vector.Of(vector.Int8))
)

// A set tells which values are new to their groups, as the mutable.HashSet does in which Spark collects.
//
// Floats are equal as numbers are: the first zero stands for both, and every NaN is kept. Nested values
// are equal when their serialized bytes are, and Spark holds a binary value as an array of bytes.
type set struct {
	account *memory.Account
	seen    *hashtable.Grouper // pairs of a group and a key
	nans    int64

	keys, arrays *vector.Builder
	rows, groups []int32
}

func setElement(argument *vector.Type) *vector.Type {
	if argument.Kind == vector.Binary {
		return byteArray
	}
	return argument
}

func newSet(account *memory.Account, argument *vector.Type) *set {
	key := setElement(argument)
	if key.Kind.IsFloat() {
		key = floatKeyType
	} else if key.Kind.IsNested() {
		key = nestedKey
	}
	return &set{
		account: account, seen: hashtable.NewGrouper(account, []*vector.Type{groupType, key}),
		keys: vector.NewBuilder(account, key), arrays: vector.NewBuilder(account, byteArray),
	}
}

// admit returns the values as elements, the rows that are new to their groups, and those groups.
func (s *set) admit(values *vector.Vector, groups []int32) (elements *vector.Vector, rows, owners []int32) {
	if values.Type.Kind == vector.Binary {
		values = splitBytes(s.arrays, values)
	}
	keys, before := s.keysOf(values), int32(s.seen.Len())
	ids := s.seen.Insert(&vector.Batch{Columns: []*vector.Vector{int32Column(groups), keys}, Len: len(groups)})
	s.rows = memory.Resize(s.account, s.rows, s.seen.Len()-int(before))
	for row, id := range slices.Backward(ids) {
		if id >= before {
			s.rows[id-before] = int32(row)
		}
	}
	slices.Sort(s.rows) // A grouper need not number a batch's new keys in order.
	s.groups = memory.Resize(s.account, s.groups, len(s.rows))
	kernel.Gather(s.groups, groups, s.rows)
	return values, s.rows, s.groups
}

func (s *set) keysOf(values *vector.Vector) *vector.Vector {
	switch kind := values.Type.Kind; {
	case kind.IsNested():
		unsaferow.Encode(s.keys, values)
	case kind == vector.Float32:
		floatKeys[float32](s, values)
	case kind == vector.Float64:
		floatKeys[float64](s, values)
	default:
		return values
	}
	return &s.keys.Vector
}

func floatKeys[F float32 | float64](s *set, values *vector.Vector) {
	floats, keys := vector.Values[F](values.Leaf()), vector.Start[int64](s.keys, values.Len)
	for row := range keys {
		switch x := float64(floats[values.LeafRow(row)]); {
		case x == 0:
			keys[row] = 0
		case math.IsNaN(x):
			keys[row] = math.MaxInt64 - s.nans // the bits of no number
			s.nans++
		default:
			keys[row] = int64(math.Float64bits(x))
		}
	}
}

// splitBytes resets out to binary values as arrays of bytes.
func splitBytes(out *vector.Builder, values *vector.Vector) *vector.Vector {
	out.Reset()
	out.Extend(values.Len)
	views, bytes := vector.Values[vector.View](values.Leaf()), out.Fields[0]
	for row := range values.Len {
		value := views[values.LeafRow(row)].Bytes()
		bytes.Extend(len(value))
		copy(bytes.Data[out.Offsets[row]:], value)
		out.Offsets[row+1] = int32(bytes.Len)
	}
	return &out.Vector
}

// joinBytes resets out to arrays of bytes as binary values, which borrow from them.
func joinBytes(out *vector.Builder, arrays *vector.Vector) *vector.Vector {
	views, leaf := vector.Start[vector.View](out, arrays.Len), arrays.Leaf()
	for i := range views {
		row := arrays.LeafRow(i)
		views[i] = vector.ViewOf(leaf.Children[0].Data[leaf.Offsets[row]:leaf.Offsets[row+1]])
	}
	return &out.Vector
}
