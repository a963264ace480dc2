package block

import (
	"math/bits"

	"github.com/pierrec/lz4/v4"
	"github.com/zeebo/xxh3"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// smallestLZ4 is the size under which setting lz4 up costs more than it can save.
	smallestLZ4 = 512
)

func (e *Encoder) stringColumn(state *columnState, views []vector.View) {
	if len(views) >= 8 && state.dictionary.due() {
		codes := e.entries.build(e.account, views)
		state.dictionary.report(codes != nil)
		if codes != nil {
			e.varint(len(e.entries.views))
			e.strings(state, e.entries.views)
			putIntegers(e, nil, codes)
			e.footprint += e.entries.repeatedBytes
			return
		}
	}
	e.varint(0)
	e.strings(state, views)
}

func (e *Encoder) strings(state *columnState, views []vector.View) {
	lengths, total := e.narrowScratch(len(views)), 0
	for i := range views {
		lengths[i] = int32(views[i].Len())
		total += views[i].Len()
	}
	putIntegers(e, nil, lengths)
	e.footprint += total
	if e.wantsLZ4(state, total) {
		e.bytes = memory.Resize(e.account, e.bytes, total)
		concatenate(e.bytes, views)
		e.compress(state, e.bytes)
		return
	}
	e.varint(0)
	if total > 0 {
		concatenate(e.extend(total), views)
	}
}

func concatenate(dst []byte, views []vector.View) {
	at := 0
	for i := range views {
		at = views[i].CopyTo(dst, at)
	}
}

func (e *Encoder) wantsLZ4(state *columnState, size int) bool {
	return e.lz4Gain > 0 && size >= smallestLZ4 && state != nil && state.lz4.due()
}

func (e *Encoder) putBytes(state *columnState, raw []byte) {
	if e.wantsLZ4(state, len(raw)) {
		e.compress(state, raw)
	} else {
		e.putVerbatim(raw)
	}
}

func (e *Encoder) putVerbatim(raw []byte) {
	e.varint(0)
	copy(e.extend(len(raw)), raw)
}

func (e *Encoder) compress(state *columnState, raw []byte) {
	const prefixRoom = 10
	start := len(e.out)
	room := e.extend(prefixRoom + int(float64(len(raw))/e.lz4Gain))[prefixRoom:]
	// The compressor gives up, with or without an error, once the room is full.
	size, err := lz4.CompressBlock(raw, room[:len(room):len(room)], nil)
	paid := err == nil && size > 0
	state.lz4.report(paid)
	e.out = e.out[:start]
	if !paid {
		e.putVerbatim(raw)
		return
	}
	e.varint(size)
	copy(e.extend(size), room)
}

// A dictionary finds the distinct strings of one block.
type dictionary struct {
	views []vector.View
	slots []uint16 // an entry's position, plus one
	codes []int32
	// repeatedBytes is the length of all strings but the entries themselves.
	repeatedBytes int
}

// build returns each string's entry, or nil once there are too many entries for a dictionary to be smaller.
func (d *dictionary) build(account *memory.Account, views []vector.View) []int32 {
	const mostEntries = 1024
	limit := min(len(views)/3, mostEntries)
	slotBits := bits.Len(uint(4*limit - 1))
	d.slots = memory.Resize(account, d.slots, 1<<slotBits)
	d.views = memory.Resize(account, d.views, limit)
	d.codes = memory.Resize(account, d.codes, len(views))
	clear(d.slots)
	entries, slots, codes, count, repeated := d.views, d.slots, d.codes[:len(views)], 0, 0
	for i := range views {
		view := &views[i]
		for slot := quickHash(view) >> ((64 - slotBits) & 63); ; slot = (slot + 1) & uint64(len(slots)-1) {
			code := int32(*kernel.At(slots, slot)) - 1
			if code < 0 {
				if count == limit {
					return nil
				}
				code, entries[count] = int32(count), *view
				count++
				slots[slot] = uint16(count)
			} else if kernel.At(entries, code).Equal(view) {
				repeated += view.Len()
			} else {
				continue
			}
			codes[i] = code
			break
		}
	}
	d.views, d.repeatedBytes = entries[:count], repeated
	return codes
}

func quickHash(view *vector.View) uint64 {
	const multiplier = 0x9E3779B97F4A7C15
	tail := view.Tail
	if !view.IsInline() {
		tail = xxh3.Hash(view.Bytes())
	}
	return (view.Head*multiplier>>29 ^ view.Head ^ tail) * multiplier
}
