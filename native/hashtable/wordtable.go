package hashtable

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// A wordSlot holds a packed key and its number plus one. Halves keep it to 12 bytes.
type wordSlot struct {
	low, high uint32
	id        int32
}

func (s *wordSlot) key() uint64 { return uint64(s.low) | uint64(s.high)<<32 }

// A wordTable numbers packed keys, by linear probing.
type wordTable struct {
	slots []wordSlot
	shift uint
	count int32
}

func (t *wordTable) home(key uint64) uint64 {
	return ((key ^ key>>29) * goldenRatio & hashMask) >> (t.shift & 63)
}

// slotOf returns the slot that has a key, or the empty one where it belongs.
func (t *wordTable) slotOf(key uint64) *wordSlot {
	for position := t.home(key); ; position++ {
		if slot := kernel.At(t.slots, position&uint64(len(t.slots)-1)); slot.id == 0 || slot.key() == key {
			return slot
		}
	}
}

func (t *wordTable) reserve(account *memory.Account, keys int) {
	size := slotBits(keys)
	if 1<<size <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots, t.shift = memory.MakeZeroed[wordSlot](account, 1<<size), 64-size
	for i := range old {
		if slot := &old[i]; slot.id != 0 {
			*t.slotOf(slot.key()) = *slot
		}
	}
	memory.Free(account, old)
}

// load brings the slots of keys into the cache, with no branch between the loads. It writes to ids only
// so that the compiler keeps them.
func (t *wordTable) load(keys []uint64, ids []int32) {
	if 12*len(t.slots) > cachedBytes {
		table := *t
		for i, key := range keys {
			*kernel.At(ids, i) = kernel.At(table.slots, table.home(key)).id
		}
	}
}

// insert sets ids to the number of each key, and appends to fresh the rows that brought a new one.
// Keys are numbered in order of appearance. There must be room for them.
func (t *wordTable) insert(keys []uint64, ids, fresh []int32) []int32 {
	for first := 0; first < len(keys); first += probeGroup {
		group := keys[first:min(first+probeGroup, len(keys))]
		t.load(group, ids[first:])
		for i, key := range group {
			slot := t.slotOf(key)
			if slot.id == 0 {
				t.count++
				*slot = wordSlot{uint32(key), uint32(key >> 32), t.count}
				fresh = append(fresh, int32(first+i))
			}
			ids[first+i] = slot.id - 1
		}
	}
	return fresh
}

// lookup sets ids to the number of each key, or -1.
func (t *wordTable) lookup(keys []uint64, ids []int32) {
	for first := 0; first < len(keys); first += probeGroup {
		group := keys[first:min(first+probeGroup, len(keys))]
		t.load(group, ids[first:])
		for i, key := range group {
			ids[first+i] = t.slotOf(key).id - 1
		}
	}
}
