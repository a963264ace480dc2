package variant

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/memory"
)

// A dictionary numbers a variant's names in the order of their first use. It keeps those of the variant before, since
// most rows use the same names in the same order.
type dictionary struct {
	account *memory.Account
	text    json.Buffer
	entries []entry
	// slots is a hash table of the entries' numbers, plus one.
	slots []uint32
	// used is how many of the entries the present variant has.
	used int
	// changed says that an entry has been added or replaced.
	changed bool
}

type entry struct {
	// prefix is the first eight bytes, big-endian and padded with zeros.
	prefix     uint64
	start, end uint32
}

var seed = maphash.MakeSeed()

func (d *dictionary) name(id int) []byte { return d.text.Bytes[d.entries[id].start:d.entries[id].end] }

// number returns that of a name, or false for one that Java may order otherwise than its bytes do.
func (d *dictionary) number(name []byte) (id int, ok bool) {
	if d.used < len(d.entries) && string(d.name(d.used)) == string(name) {
		d.used++
		return d.used - 1, true
	}
	if d.used > 0 {
		if id := int(*d.slot(name)) - 1; id >= 0 && id < d.used {
			return id, true
		}
	}
	const pairLead = 0xF0
	if slices.ContainsFunc(name, func(c byte) bool { return c >= pairLead }) {
		return 0, false
	}
	d.add(name)
	return d.used - 1, true
}

func (d *dictionary) add(name []byte) {
	if d.used < len(d.entries) || 2*d.used >= len(d.slots) {
		d.entries = d.entries[:d.used]
		d.slots = memory.Resize(d.account, d.slots, 4<<bits.Len(uint(d.used|15)))
		clear(d.slots)
		for id := range d.entries {
			*d.slot(d.name(id)) = uint32(id + 1)
		}
	}
	var prefix [8]byte
	copy(prefix[:], name)
	start := d.size()
	d.text.Bytes = d.text.Bytes[:start]
	d.text.Append(name)
	d.entries = memory.Grow(d.account, d.entries, d.used+1)
	d.entries[d.used] = entry{binary.BigEndian.Uint64(prefix[:]), uint32(start), uint32(start + len(name))}
	d.used, d.changed = d.used+1, true
	*d.slot(name) = uint32(d.used)
}

// slot returns the one that has a name, or else a free one.
func (d *dictionary) slot(name []byte) *uint32 {
	for at := maphash.Bytes(seed, name); ; at++ {
		if slot := &d.slots[at&uint64(len(d.slots)-1)]; *slot == 0 || string(d.name(int(*slot-1))) == string(name) {
			return slot
		}
	}
}

// size returns that of the names in use.
func (d *dictionary) size() int {
	if d.used == 0 {
		return 0
	}
	return int(d.entries[d.used-1].end)
}

// appendMetadata writes the names in use.
func (d *dictionary) appendMetadata(b *json.Buffer) {
	width := widthOf(max(d.size(), d.used))
	b.Put(byte(version | (width-1)<<6))
	b.Reserve((d.used + 2) * width)
	numbers := b.Bytes[len(b.Bytes):][:(d.used+2)*width]
	b.Bytes = b.Bytes[:len(b.Bytes)+len(numbers)]
	numbers = put(put(numbers, d.used, width), 0, width)
	for _, name := range d.entries[:d.used] {
		numbers = put(numbers, int(name.end), width)
	}
	b.Append(d.text.Bytes[:d.size()])
}
