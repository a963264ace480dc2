package sparkhash

import (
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
	scratch []int32
	flat    map[vector.Kind]*vector.Builder
	// entries has the hashes of the first column's dictionary, whose identity is entriesID.
	entries   []int32
	entriesID uint64
}

// NewMurmur3 returns a hasher that allocates from account.
func NewMurmur3(account *memory.Account, seed int32) *Murmur3 {
	return &Murmur3{account: account, seed: seed, flat: map[vector.Kind]*vector.Builder{}}
}

// Hash returns the hashes of n rows, which the caller may change until the next call.
func (m *Murmur3) Hash(columns []*vector.Vector, n int) []int32 {
	m.hashes = memory.Resize(m.account, m.hashes, n)
	kernel.Fill(m.hashes, m.seed)
	m.scratch = memory.Resize(m.account, m.scratch, n)
	for i, column := range columns {
		if i > 0 || !m.hashEntries(column) {
			Murmur3Hash.Mix(m.hashes, m.flatIfInteger(column), m.scratch)
			continue
		}
		kernel.Gather(m.hashes, m.entries, column.Indices)
		for row, null := range column.Nulls {
			m.hashes[row] ^= (m.hashes[row] ^ m.seed) & -int32(kernel.Bit(null))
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
		m.entries[i] = Murmur3Hash.value(m.seed, base, i)
	}
	return true
}

func (m *Murmur3) flatIfInteger(column *vector.Vector) *vector.Vector {
	if column.Base == nil || !column.Type.IsInteger() {
		return column
	}
	kind := column.Type.Kind
	if m.flat[kind] == nil {
		m.flat[kind] = vector.NewBuilder(m.account, column.Type)
	}
	return m.flat[kind].Flatten(column)
}
