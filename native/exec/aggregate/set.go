package aggregate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/format/unsaferow"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/sparkhash"
	"github.com/gluten-go/gluten-go/native/vector"
)

var (
	groupType    = vector.Of(vector.Int32)
	floatKeyType = vector.Of(vector.Int64)
	nestedKey    = vector.Of(vector.Binary)
	byteArray    = vector.Of(vector.Array, vector.Of(vector.Int8))
)

// A set makes a collection behave as the mutable.HashSet of Scala 2.13 in which Spark collects.
//
// Floats are equal as numbers are: the first zero stands for both, and every NaN is kept. Nested values
// are equal when their serialized bytes are, and Spark holds a binary value as an array of bytes.
//
// The result comes in the order of Scala's buckets, then of hashes, then of arrival. Merging sizes that table
// for the largest part, whatever the size of the union. So the last aggregate's buffer has that size as a
// second column, and earlier aggregates may write their elements in arrival order.
type set struct {
	account, variable *memory.Account
	element           *vector.Type
	seen              *hashtable.Grouper // pairs of a group and a key
	nans              int64

	isLast       bool
	hashes       []int32 // of each element
	largestParts []int32

	keys, arrays *vector.Builder
	rows, groups []int32
	sorting      []uint64
}

func newSet(g *groups, call Call) *set {
	s := &set{account: g.account, variable: g.variable, element: call.Element, isLast: len(call.Buffer) == 2}
	if s.element.Kind == vector.Binary {
		s.element, s.arrays = byteArray, vector.NewBuilder(g.account, byteArray)
	}
	key := s.element
	if key.Kind.IsFloat() {
		key = floatKeyType
	} else if key.Kind.IsNested() {
		key = nestedKey
	}
	s.keys, s.seen = vector.NewBuilder(g.account, key), hashtable.NewGrouper(g.variable, []*vector.Type{groupType, key})
	return s
}

func (s *set) grow(capacity int) {
	if s.isLast {
		s.largestParts = memory.GrowZeroed(s.account, s.largestParts, capacity)
	}
}

// noteParts takes the sizes of the parts to merge, or of their own largest parts if they were spilled.
func (s *set) noteParts(in *input, offsets []int32, spilledSizes []*vector.Vector, groups []int32) {
	switch {
	case len(spilledSizes) > 0:
		for i, size := range in.integers(spilledSizes[0]) {
			s.largestParts[groups[i]] = max(s.largestParts[groups[i]], int32(size))
		}
	case s.isLast:
		for i, group := range groups {
			s.largestParts[group] = max(s.largestParts[group], offsets[i+1]-offsets[i])
		}
	}
}

func (s *set) writeLargestParts(out *vector.Builder, from, to int) {
	copy(vector.Start[int32](out, to-from), s.largestParts[from:to])
}

// admit returns the values as elements, the rows that are new to their groups, and those groups.
func (s *set) admit(values *vector.Vector, groups []int32) (elements *vector.Vector, rows, owners []int32) {
	if values.Type.Kind == vector.Binary {
		values = splitBytes(s.arrays, values)
	}
	keys, before := s.keysOf(values), int32(s.seen.Len())
	groupColumn := &vector.Vector{Type: groupType, Len: len(groups), Width: 4, Data: memory.Cast[byte](groups)}
	ids := s.seen.Insert(&vector.Batch{Columns: []*vector.Vector{groupColumn, keys}, Len: len(groups)})
	s.rows = memory.Resize(s.account, s.rows, s.seen.Len()-int(before))
	for row, id := range slices.Backward(ids) {
		if id >= before {
			s.rows[id-before] = int32(row)
		}
	}
	slices.Sort(s.rows) // A grouper need not number a batch's new keys in order.
	s.groups = memory.Resize(s.account, s.groups, len(s.rows))
	kernel.Gather(s.groups, groups, s.rows)
	if s.isLast {
		s.hashes = memory.Grow(s.variable, s.hashes, s.seen.Len())
		hashed := values
		if values.Type.Kind.IsNested() {
			hashed = keys
		}
		for i, row := range s.rows {
			s.hashes[int(before)+i] = sparkhash.Scala(hashed.Leaf(), hashed.LeafRow(int(row)))
		}
	}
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

// sort puts a group's elements in the result's order.
func (s *set) sort(elements []int32, group int) {
	// The table has at least 16 buckets, and is at most three quarters full.
	bucketBits := max(4, bits.Len((uint(s.largestParts[group])+1)*4/3-1))
	s.sorting = memory.Resize(s.account, s.sorting, len(elements))
	for i, element := range elements {
		hash := uint32(s.hashes[element])
		rank := bits.RotateLeft32(hash^hash>>16^1<<31, -bucketBits) // the bucket, then the rest with its sign
		s.sorting[i] = uint64(rank)<<32 | uint64(element)
	}
	slices.Sort(s.sorting)
	for i, entry := range s.sorting {
		elements[i] = int32(entry)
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

// joinBytes resets out to some arrays of bytes as binary values, which borrow from them.
func joinBytes(out *vector.Builder, arrays *vector.Vector, rows []int32) {
	views := vector.Start[vector.View](out, len(rows))
	for i, row := range rows {
		views[i] = vector.ViewOf(arrays.Children[0].Data[arrays.Offsets[row]:arrays.Offsets[row+1]])
	}
}
