package block

import (
	"github.com/pierrec/lz4/v4"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// smallestLZ4 is the size under which setting lz4 up costs more than it can save.
const smallestLZ4 = 512

// stringColumn takes a vector of any encoding.
func (e *Encoder) stringColumn(state *columnState, v *vector.Vector, from, to int, nulls []bool) {
	if to-from >= 8 && state.dictionary.due() {
		e.codes = memory.Resize(e.account, e.codes, to-from)
		e.dictionary.Reset(e.account, (to-from)/3)
		paid := e.dictionary.Encode(e.codes, v, from)
		if state.dictionary.report(paid); paid {
			e.codedStrings(state, e.dictionary.Entries, e.codes)
			return
		}
	}
	views := vector.Values[vector.View](v.Leaf())
	e.views = memory.Resize(e.account, e.views, to-from)
	if v.Base == nil {
		views = views[from:to]
	} else {
		kernel.Gather(e.views, views, v.Indices[from:to])
		views = e.views
	}
	e.varint(0)
	e.footprint += e.strings(state, withoutNulls(e.views, views, nulls, vector.View{}))
}

func (e *Encoder) codedStrings(state *columnState, entries []vector.View, codes []int32) {
	e.varint(len(entries))
	e.strings(state, entries)
	putIntegers(e, nil, codes)
	total := 0
	for _, code := range codes {
		total += kernel.At(entries, code).Len()
	}
	e.footprint += total
}

func (e *Encoder) strings(state *columnState, views []vector.View) (total int) {
	lengths := e.narrowScratch(len(views))
	for i := range views {
		lengths[i] = int32(views[i].Len())
		total += views[i].Len()
	}
	putIntegers(e, nil, lengths)
	switch {
	case len(views) == 1:
		e.putBytes(state, views[0].Bytes()) // A row that is alone in its block may be huge.
	case e.wantsLZ4(state, total):
		e.bytes = memory.Resize(e.account, e.bytes, total)
		vector.Concatenate(e.bytes, views)
		e.compress(state, e.bytes)
	default:
		e.varint(0)
		vector.Concatenate(e.extend(total), views)
	}
	return total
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
