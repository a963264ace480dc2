package hashtable

import (
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// bloomBitsPerKey lets about 1% of other keys through, with three bits in one word.
const bloomBitsPerKey = 16

// A Set holds at least the values of one key column: exactly those if they are dense integers, and
// otherwise as a bloom filter. It never changes.
type Set struct {
	valueType *vector.Type
	values    valueRange
	bitmap    *bitmap
	bloom     []uint64
}

// FreeSet returns the set of a key column if the index has it anyway, and otherwise nil.
func (x *Index) FreeSet() *Set {
	if x.bitmap == nil || len(x.types) > 1 {
		return nil
	}
	return &Set{valueType: x.types[0], values: x.ranges[0], bitmap: x.bitmap}
}

// NewSet returns the set of one column of the keys that the index was built from.
func (x *Index) NewSet(account *memory.Account, keys *vector.Batch, column int) *Set {
	if free := x.FreeSet(); free != nil {
		return free
	}
	s := &Set{valueType: x.types[column], values: x.ranges[column]}
	scratch := account.Child()
	defer scratch.Close()
	values := &vector.Batch{Columns: keys.Columns[column : column+1], Len: keys.Len}
	if isWord(s.valueType) && suitsBitmap(account, s.values.size(), x.Keys) {
		s.bitmap = newBitmap(account, s.values.size())
		single := &Index{types: x.types[column : column+1], digits: []digit{{s.values.low, s.values.size(), 1}}}
		p := single.NewProber(scratch)
		p.resize(chunkRows)
		forEachChunk(values, func(_ int, chunk *vector.Batch) { s.bitmap.add(p.pack(chunk)) })
		return s
	}
	s.bloom = memory.MakeZeroed[uint64](account, x.Keys*bloomBitsPerKey/64+1)
	hasher := NewHasher(scratch, []*vector.Type{s.valueType})
	forEachChunk(values, func(_ int, chunk *vector.Batch) {
		for _, hash := range hasher.Hash(chunk, 0) {
			word, mask := bloomBits(s.bloom, hash)
			*word |= mask
		}
	})
	return s
}

func bloomBits(bloom []uint64, hash uint64) (word *uint64, mask uint64) {
	return kernel.At(bloom, (hash>>32)*uint64(len(bloom))>>32), 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

// A Filter tests values against a Set, for one thread. It is an exec.KeyFilter.
type Filter struct {
	set     *Set
	account *memory.Account
	hasher  *Hasher
	values  []int64
}

// NewFilter returns a filter that keeps its scratch space in account.
func (s *Set) NewFilter(account *memory.Account) *Filter {
	return &Filter{set: s, account: account, hasher: NewHasher(account, []*vector.Type{s.valueType})}
}

// Bounds implements exec.KeyFilter.
func (f *Filter) Bounds() (low, high int64, nullsPass bool) {
	if !f.set.valueType.IsInteger() {
		return math.MinInt64, math.MaxInt64, false
	}
	return f.set.values.low, f.set.values.high, false
}

// Select implements exec.KeyFilter.
func (f *Filter) Select(keys *vector.Vector, dst []int32) []int32 {
	if s := f.set; s.bitmap != nil {
		f.values = memory.Resize(f.account, f.values, keys.Len)
		values := withNullsAs(vector.Integers(keys, f.values), keys.Nulls, s.values.low-1, f.values)
		return s.bitmap.members(dst, values, s.values.low)
	}
	n := 0
	forEachChunk(&vector.Batch{Columns: []*vector.Vector{keys}, Len: keys.Len}, func(first int, chunk *vector.Batch) {
		for i, hash := range f.hasher.Hash(chunk, 0) {
			word, mask := bloomBits(f.set.bloom, hash)
			dst[n] = int32(first + i)
			n += kernel.Bit(*word&mask == mask)
		}
	})
	return dst[:n]
}
