// Package sparkhash owns Spark's hash of values, bit for bit. It imports vector, kernel and memory.
package sparkhash

import (
	"encoding/binary"
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// PartitioningSeed is the seed of hash partitioning, and of the SQL function hash.
const PartitioningSeed = 42

// A Murmur3 computes Catalyst's Murmur3Hash.
type Murmur3 struct {
	account *memory.Account
	seed    int32
	hashes  []int32
	before  []int32
	narrow  []int32
	wide    []int64
	// entries has the hashes of the first column's dictionary, whose identity is entriesID.
	entries   []int32
	entriesID uint64
}

// NewMurmur3 returns a hasher that allocates from account.
func NewMurmur3(account *memory.Account, seed int32) *Murmur3 {
	return &Murmur3{account: account, seed: seed}
}

// Hash returns the hashes of n rows, which the caller may change until the next call.
func (m *Murmur3) Hash(columns []*vector.Vector, n int) []int32 {
	m.hashes = memory.Resize(m.account, m.hashes, n)
	kernel.Fill(m.hashes, m.seed)
	for i, column := range columns {
		if column.Nulls != nil {
			m.before = memory.Resize(m.account, m.before, n)
			copy(m.before, m.hashes)
		}
		if i == 0 && m.hashEntries(column) {
			kernel.Gather(m.hashes, m.entries, column.Indices)
		} else {
			m.mix(column)
		}
		// A null leaves the hash as it was.
		for row, null := range column.Nulls {
			m.hashes[row] ^= (m.hashes[row] ^ m.before[row]) & -int32(kernel.Bit(null))
		}
	}
	return m.hashes
}

// hashEntries hashes a dictionary once per entry, if that is cheaper than once per row.
func (m *Murmur3) hashEntries(column *vector.Vector) bool {
	base := column.Base
	switch {
	case base == nil || column.Type.IsInteger():
		return false
	case base.ID != 0 && base.ID == m.entriesID:
		return true
	case base.Len > column.Len && (base.ID == 0 || base.Len > 4*column.Len):
		return false
	}
	m.entries, m.entriesID = memory.Resize(m.account, m.entries, base.Len), base.ID
	for i := range m.entries {
		m.entries[i] = value(m.seed, base, i)
	}
	return true
}

func (m *Murmur3) mix(column *vector.Vector) {
	hashes, leaf := m.hashes, column.Leaf()
	switch t := column.Type; {
	case t.IsInteger() && leaf.Width == 8:
		kernel.MurmurInt64s(hashes, flatValues(m.account, column, &m.wide))
	case t.IsInteger() && leaf.Width == 4:
		kernel.MurmurInt32s(hashes, flatValues(m.account, column, &m.narrow))
	case t.Kind.HasViews():
		views := vector.Values[vector.View](leaf)
		for row := range hashes {
			hashes[row] = kernel.MurmurBytes(hashes[row], views[column.LeafRow(row)].Bytes())
		}
	default:
		for row := range hashes {
			hashes[row] = value(hashes[row], leaf, column.LeafRow(row))
		}
	}
}

func flatValues[T any](account *memory.Account, column *vector.Vector, scratch *[]T) []T {
	if column.Base == nil {
		return vector.Values[T](column)
	}
	*scratch = memory.Resize(account, *scratch, column.Len)
	kernel.Gather(*scratch, vector.Values[T](column.Base), column.Indices)
	return *scratch
}

// value hashes one row of a flat vector.
func value(seed int32, v *vector.Vector, row int) int32 {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return seed
	case kind.HasViews():
		return kernel.MurmurBytes(seed, vector.Values[vector.View](v)[row].Bytes())
	case kind.IsNested():
		from, to := row, row+1
		if kind != vector.Struct {
			from, to = int(v.Offsets[row]), int(v.Offsets[row+1])
		}
		for element := from; element < to; element++ {
			for _, child := range v.Children {
				seed = value(seed, child, element)
			}
		}
		return seed
	case kind == vector.Float32:
		f := vector.Values[float32](v)[row]
		return kernel.MurmurInt32(seed, canonical(float64(f), int32(math.Float32bits(f)), 0x7fc00000))
	case kind == vector.Float64:
		f := vector.Values[float64](v)[row]
		return kernel.MurmurInt64(seed, canonical(f, int64(math.Float64bits(f)), 0x7ff8000000000000))
	case v.Width == 16:
		return bigInteger(seed, vector.Values[kernel.Int128](v)[row])
	case v.Type.MayBeWide():
		return bigInteger(seed, kernel.Widen(vector.Values[int64](v)[row]))
	case v.Width == 8:
		return kernel.MurmurInt64(seed, vector.Values[int64](v)[row])
	default:
		return kernel.MurmurInt32(seed, int32(vector.IntegerAt(v, row)))
	}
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

// bigInteger hashes what Java's BigInteger.toByteArray gives: the fewest big-endian bytes that keep the sign.
func bigInteger(seed int32, x kernel.Int128) int32 {
	var all [16]byte
	binary.BigEndian.PutUint64(all[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(all[8:], x.Lo)
	b := all[8*kernel.Bit(x.IsInt64()):]
	for len(b) > 1 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	return kernel.MurmurBytes(seed, b)
}
