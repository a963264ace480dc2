package block

import (
	"encoding/binary"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// MaxEntries is the most strings that a dictionary holds, so that it stays in the first-level cache.
const MaxEntries = 1024

// A Dictionary numbers distinct strings in the order of their first use. It does not copy long ones.
type Dictionary struct {
	Entries []vector.View

	account *memory.Account
	limit   int
	slots   []uint16 // a code plus one
	// codesOfBase has the code plus one of each entry met in the base vector with the identity baseID.
	codesOfBase []uint16
	baseID      uint64
}

// Reset empties the dictionary, and gives it room for limit entries, up to MaxEntries.
func (d *Dictionary) Reset(account *memory.Account, limit int) {
	d.account, d.limit, d.baseID = account, min(limit, MaxEntries), 0
	d.Entries = memory.Resize(account, d.Entries, d.limit)[:0]
	d.slots = memory.Resize(account, d.slots, 1<<bits.Len(uint(4*d.limit-1)))
	clear(d.slots)
}

// Encode writes the codes of the rows of v that start at from, null or not, or returns false once the
// dictionary is full. It looks up an entry of v's own dictionary only once.
func (d *Dictionary) Encode(codes []int32, v *vector.Vector, from int) bool {
	views := vector.Values[vector.View](v.Leaf())
	if v.Base != nil && len(views) <= max(4*len(codes), MaxEntries) {
		return d.encodeByEntry(codes, v.Base, v.Indices[from:][:len(codes)])
	}
	for i := range codes {
		if codes[i] = d.code(&views[v.LeafRow(from+i)]); codes[i] < 0 {
			return false
		}
	}
	return true
}

func (d *Dictionary) encodeByEntry(codes []int32, base *vector.Vector, indices []int32) bool {
	if base.ID == 0 || base.ID != d.baseID {
		d.codesOfBase, d.baseID = memory.Resize(d.account, d.codesOfBase, base.Len), base.ID
		clear(d.codesOfBase)
	}
	views, known := vector.Values[vector.View](base), d.codesOfBase
	for i, index := range indices {
		code := kernel.At(known, index)
		if *code == 0 {
			if *code = uint16(d.code(&views[index]) + 1); *code == 0 {
				return false
			}
		}
		*kernel.At(codes, i) = int32(*code) - 1
	}
	return true
}

func (d *Dictionary) code(view *vector.View) int32 {
	hash := fold(view.Head, view.Tail)
	if !view.IsInline() {
		hash = hashOfLong(view.Bytes())
	}
	for ; ; hash++ {
		slot := kernel.At(d.slots, hash&uint64(len(d.slots)-1))
		if *slot == 0 {
			if len(d.Entries) == d.limit {
				return -1
			}
			d.Entries = append(d.Entries, *view)
			*slot = uint16(len(d.Entries))
		} else if !kernel.At(d.Entries, int(*slot-1)).Equal(view) {
			continue
		}
		return int32(*slot) - 1
	}
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, b^0xD1B54A32D192ED03)
	return high ^ low
}

func hashOfLong(b []byte) uint64 {
	hash := fold(uint64(len(b)), binary.LittleEndian.Uint64(b[len(b)-8:]))
	for ; len(b) > 8; b = b[8:] {
		hash = fold(hash, binary.LittleEndian.Uint64(b))
	}
	return hash
}
