// Package sparkhash owns Spark's hashes of values, bit for bit. It imports vector, kernel and memory.
package sparkhash

import (
	"encoding/binary"
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Function is one of Catalyst's hash expressions, in which a hash is the seed of the next value's.
type Function[H int32 | int64] struct {
	ofInt32  func(seed H, value int32) H
	ofInt64  func(seed H, value int64) H
	ofBytes  func(seed H, value []byte) H
	ofInt32s func(hashes []H, values []int32)
	ofInt64s func(hashes []H, values []int64)
}

// The functions, named as their Catalyst classes are.
var (
	Murmur3Hash = &Function[int32]{
		kernel.MurmurInt32, kernel.MurmurInt64, kernel.MurmurBytes, kernel.MurmurInt32s, kernel.MurmurInt64s,
	}
	XxHash64 = &Function[int64]{
		kernel.XXHashInt32, kernel.XXHashInt64, kernel.XXHashBytes, kernel.XXHashInt32s, kernel.XXHashInt64s,
	}
)

// Mix folds a column into the hashes of its rows. Integers are fastest when flat. It overwrites scratch,
// which is as long as hashes.
func (f *Function[H]) Mix(hashes []H, column *vector.Vector, scratch []H) {
	if column.Nulls != nil {
		copy(scratch, hashes)
	}
	switch t, leaf := column.Type, column.Leaf(); {
	case t.IsInteger() && column.Width == 8 && leaf == column:
		f.ofInt64s(hashes, vector.Values[int64](column))
	case t.IsInteger() && column.Width == 4 && leaf == column:
		f.ofInt32s(hashes, vector.Values[int32](column))
	case t.Kind.HasViews():
		views := vector.Values[vector.View](leaf)
		for row := range hashes {
			hashes[row] = f.ofBytes(hashes[row], views[column.LeafRow(row)].Bytes())
		}
	case t.Kind.IsNested():
		f.mixNested(hashes, column)
	default:
		for row := range hashes {
			hashes[row] = f.value(hashes[row], leaf, column.LeafRow(row))
		}
	}
	// A null leaves the hash as it was.
	for row, null := range column.Nulls {
		hashes[row] ^= (hashes[row] ^ scratch[row]) & -H(kernel.Bit(null))
	}
}

// value hashes one row of a flat vector.
func (f *Function[H]) value(seed H, v *vector.Vector, row int) H {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return seed
	case kind.HasViews():
		return f.ofBytes(seed, vector.Values[vector.View](v)[row].Bytes())
	case kind == vector.Struct:
		return f.elements(seed, v, row, row+1)
	case kind.IsNested():
		return f.elements(seed, v, int(v.Offsets[row]), int(v.Offsets[row+1]))
	case kind == vector.Float32:
		x := vector.Values[float32](v)[row]
		return f.ofInt32(seed, canonical(float64(x), int32(math.Float32bits(x)), 0x7fc00000))
	case kind == vector.Float64:
		x := vector.Values[float64](v)[row]
		return f.ofInt64(seed, canonical(x, int64(math.Float64bits(x)), 0x7ff8000000000000))
	case v.Type.MayBeWide():
		return f.bigInteger(seed, vector.DecimalAt(v, row))
	case v.Width == 8:
		return f.ofInt64(seed, vector.Values[int64](v)[row])
	default:
		return f.ofInt32(seed, int32(vector.IntegerAt(v, row)))
	}
}

// elements hashes some rows of a nested vector's children.
func (f *Function[H]) elements(seed H, v *vector.Vector, from, to int) H {
	for element := from; element < to; element++ {
		for _, child := range v.Children {
			seed = f.value(seed, child, element)
		}
	}
	return seed
}

// bigInteger names each algorithm, because a call through a field would move its bytes to the heap.
func (f *Function[H]) bigInteger(seed H, x kernel.Int128) H {
	var all [16]byte
	if _, isMurmur := any(f).(*Function[int32]); isMurmur {
		return H(kernel.MurmurBytes(int32(seed), BigIntegerBytes(&all, x)))
	}
	return H(kernel.XXHashBytes(int64(seed), BigIntegerBytes(&all, x)))
}

// BigIntegerBytes returns, in all, what Java's BigInteger.toByteArray gives: the fewest big-endian bytes
// that keep the sign.
func BigIntegerBytes(all *[16]byte, x kernel.Int128) []byte {
	binary.BigEndian.PutUint64(all[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(all[8:], x.Lo)
	b := all[8*kernel.Bit(x.IsInt64()):]
	for len(b) > 1 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	return b
}

// canonical returns a float's bits, with one zero and Java's one NaN.
func canonical[T int32 | int64](f float64, bits, nan T) T {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return nan
	default:
		return bits
	}
}
