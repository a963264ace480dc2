package hashtable

import (
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// chunkRows is how many stored keys are processed at a time.
	chunkRows = 4096
	// chunkBytes bounds a chunk of nested keys, whose encoding takes scratch space for each element.
	chunkBytes = 128 << 10
	// cachedBytes is the size up to which a table is taken to stay in the processor's cache.
	cachedBytes = 512 << 10
	// probeGroup is how many slots are loaded ahead, so that their cache misses overlap.
	probeGroup = 256
)

// hashMask is narrowed by tests, to make hashes collide.
var hashMask = ^uint64(0)

// slotBits returns the size of a table that is at most half full.
func slotBits(keys int) uint { return uint(bits.Len(uint(max(2*keys, 16) - 1))) }

func forEachChunk(keys *vector.Batch, visit func(first int, chunk *vector.Batch)) {
	hasNested := slices.ContainsFunc(keys.Types(), isNested)
	for first := 0; first < keys.Len; {
		chunk := keys.Slice(first, min(first+chunkRows, keys.Len))
		if hasNested {
			chunk = chunk.Slice(0, vector.RowsWithin(chunk.Columns, chunk.Len, chunkBytes))
		}
		visit(first, chunk)
		first += chunk.Len
	}
}

// A rowSlot holds the top half of a key's hash, and its number plus one.
type rowSlot struct {
	hash uint32
	id   int32
}

// A rowTable numbers keys of any type, by linear probing.
type rowTable struct {
	account *memory.Account
	slots   []rowSlot
	shift   uint
	// keys has the distinct keys by number and then, if some are nested, a column of their encoding.
	keys     *vector.Table
	compared []int
	// borrows makes keys hold only what is compared, and point to the strings of the keys that came.
	borrows bool
}

func newKeyTable(account *memory.Account, types []*vector.Type) *vector.Table {
	if slices.ContainsFunc(types, isNested) {
		types = append(slices.Clone(types), encodedType)
	}
	return vector.NewTable(account, types)
}

func isNested(t *vector.Type) bool { return t.Kind.IsNested() }

// newRowTable returns a table over the distinct keys already in a table from newKeyTable.
func newRowTable(account *memory.Account, keys *vector.Table, p *rowProber) *rowTable {
	t := &rowTable{account: account, keys: keys}
	for i, column := range keys.Columns {
		if !isNested(column.Type) {
			t.compared = append(t.compared, i)
		}
	}
	t.reserve(keys.Len)
	forEachChunk(&keys.Batch, func(first int, chunk *vector.Batch) {
		for i, hash := range p.hasher.Hash(chunk, 0) {
			t.place(rowSlot{uint32((hash & hashMask) >> 32), int32(first + i + 1)})
		}
	})
	return t
}

func (t *rowTable) reserve(keys int) {
	size := slotBits(keys)
	if 1<<size <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots, t.shift = memory.MakeZeroed[rowSlot](t.account, 1<<size), 32-size
	for _, slot := range old {
		if slot.id != 0 {
			t.place(slot)
		}
	}
	memory.Free(t.account, old)
}

func (t *rowTable) append(keys *vector.Batch, rows []int32) {
	if !t.borrows {
		t.keys.Append(keys, rows)
		return
	}
	for _, i := range t.compared {
		if builder := t.keys.Builders[i]; builder.Type == encodedType {
			builder.Append(keys.Columns[i], rows)
		} else {
			builder.AppendBorrowed(keys.Columns[i], rows)
		}
	}
	t.keys.Len += len(rows)
}

func (t *rowTable) place(slot rowSlot) {
	position := slot.hash >> t.shift
	for t.slots[position].id != 0 {
		position = (position + 1) & uint32(len(t.slots)-1)
	}
	t.slots[position] = slot
}

// A rowProber is the scratch space of one user of a rowTable.
type rowProber struct {
	account    *memory.Account
	hasher     *Hasher
	positions  []uint32
	pending    []int32
	fresh      []int32
	candidates []int32
	leafRows   []int32
	differs    []bool
	loaded     uint32 // keeps the compiler from dropping the early loads
}

func newRowProber(account *memory.Account, types []*vector.Type) *rowProber {
	return &rowProber{account: account, hasher: NewHasher(account, types)}
}

// find sets ids to the number of each key. A missing key is added if insert is set, and is -1 if not.
func (p *rowProber) find(t *rowTable, keys *vector.Batch, ids []int32, insert bool) {
	if insert {
		t.reserve(t.keys.Len + keys.Len)
	}
	hashes := p.hasher.Hash(keys, 0)
	p.positions = memory.Resize(p.account, p.positions, keys.Len)
	p.pending = memory.Resize(p.account, p.pending, keys.Len)
	p.fresh = memory.Resize(p.account, p.fresh, keys.Len)
	for i, hash := range hashes {
		hashes[i] = (hash & hashMask) >> 32
		p.positions[i] = uint32(hashes[i]) >> t.shift
	}
	for rows := vector.AllRows(keys.Len); len(rows) > 0; {
		matched, fresh := p.probe(t, rows, hashes, ids, insert)
		if len(fresh) > 0 {
			if p.hasher.nested != nil {
				keys = &vector.Batch{Columns: append(slices.Clip(keys.Columns), &p.hasher.encoded), Len: keys.Len}
			}
			t.append(keys, fresh)
		}
		rows = p.keepDifferent(t, matched, ids)
	}
}

// probe moves each row to the next slot that has its hash or is empty. It returns the rows of each kind.
func (p *rowProber) probe(t *rowTable, rows []int32, hashes []uint64, ids []int32, insert bool) (matched, fresh []int32) {
	matched, fresh = p.pending[:0], p.fresh[:0]
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for group := range slices.Chunk(rows, probeGroup) {
		if 8*len(slots) > cachedBytes {
			var loaded uint32
			for _, row := range group {
				loaded += kernel.At(slots, p.positions[row]).hash
			}
			p.loaded = loaded
		}
		for _, row := range group {
			hash, position := uint32(hashes[row]), p.positions[row]
			slot := kernel.At(slots, position)
			for slot.id != 0 && slot.hash != hash {
				position = (position + 1) & mask
				slot = kernel.At(slots, position)
			}
			if slot.id != 0 {
				matched = append(matched, row)
				p.positions[row] = (position + 1) & mask
			} else if insert {
				fresh = append(fresh, row)
				*slot = rowSlot{hash, int32(t.keys.Len + len(fresh))}
			}
			ids[row] = slot.id - 1
		}
	}
	return matched, fresh
}

// keepDifferent returns the rows whose key is not the stored one that ids names.
func (p *rowProber) keepDifferent(t *rowTable, rows, ids []int32) []int32 {
	p.candidates = memory.Resize(p.account, p.candidates, len(rows))
	p.leafRows = memory.Resize(p.account, p.leafRows, len(rows))
	p.differs = memory.Resize(p.account, p.differs, len(rows))
	kernel.Gather(p.candidates, ids, rows)
	clear(p.differs)
	for i, column := range p.hasher.columns {
		kernel.Gather(p.leafRows, leafRows(column), rows)
		markDifferent(p.differs, pairs{column, rows, p.leafRows, t.keys.Columns[t.compared[i]], p.candidates})
	}
	different := kernel.Positions(p.candidates, p.differs, true)
	kernel.Gather(different, rows, different)
	return append(rows[:0], different...)
}
