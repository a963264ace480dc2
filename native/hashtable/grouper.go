package hashtable

import (
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// An array of up to minDirectSpan packed keys is always used, and a larger one if it has at most
	// directSpanPerKey entries for each key that there is room for.
	minDirectSpan    = 1 << 17
	directSpanPerKey = 8
)

// A Grouper gives each distinct key a number, counting from zero. Null is a key like any other.
type Grouper struct {
	account  *memory.Account
	types    []*vector.Type
	keys     *vector.Table
	capacity int

	// While keys can be packed, one of direct and words is in use. A null has the code digit.size.
	packing   *memory.Account
	interners []*interner // nil for columns that are words
	digits    []digit
	usedSpan  uint64  // of the values seen when the digits were chosen
	direct    []int32 // -1 where there is no key
	words     wordTable
	settled   bool // the last batch brought no new key
	values    []int64
	packed    []uint64

	rows      *rowTable
	prober    *rowProber
	shortcuts *shortcuts // nil if all keys are words

	ids, fresh []int32
}

// NewGrouper returns a grouper with no keys.
func NewGrouper(account *memory.Account, types []*vector.Type) *Grouper {
	g := &Grouper{account: account, types: types, keys: newKeyTable(account, types), packing: account.Child()}
	if slices.ContainsFunc(types, func(t *vector.Type) bool { return !isWord(t) }) {
		g.shortcuts = newShortcuts(account, len(types))
	}
	if slices.ContainsFunc(types, isNested) {
		g.stopPacking()
		return g
	}
	g.interners = make([]*interner, len(types))
	for i, t := range types {
		if !isWord(t) {
			g.interners[i] = newInterner(g.packing, t)
		}
	}
	return g
}

// Len returns the number of distinct keys.
func (g *Grouper) Len() int { return g.keys.Len }

// Keys returns the distinct keys by number, valid until the next Insert.
func (g *Grouper) Keys() *vector.Batch {
	return &vector.Batch{Columns: g.keys.Columns[:len(g.types):len(g.types)], Len: g.keys.Len}
}

// Reserve makes room for a total of capacity keys, so that the large allocations happen now.
func (g *Grouper) Reserve(capacity int) {
	if capacity <= g.capacity {
		return
	}
	g.capacity = capacity
	g.keys.Reserve(capacity)
	switch {
	case g.rows != nil:
		g.rows.reserve(capacity)
	case g.words.slots == nil:
	case g.usedSpan <= g.directLimit()/2:
		g.digits = nil // The keys have become dense: choose anew at the next batch.
	default:
		g.words.reserve(g.packing, capacity)
	}
}

// Headroom bounds what inserting may allocate while the keys stay within the capacity, apart from their strings.
func (g *Grouper) Headroom() (bytes int64) {
	perKey := 0
	for _, column := range g.keys.Columns {
		switch {
		case isNested(column.Type):
			return 2 * g.account.Used() // Its children double at times of their own.
		case column.Type.MayBeWide() && column.Width < 16:
			perKey += 16
		}
		perKey += 2 // for nulls
	}
	if g.rows == nil { // The largest form of table may replace the one there.
		bytes = max(4*int64(g.directLimit())-int64(4*len(g.direct)+12*len(g.words.slots)), 0)
	}
	return bytes + int64(perKey*g.capacity)
}

func (g *Grouper) directLimit() uint64 {
	return uint64(max(minDirectSpan, directSpanPerKey*g.capacity))
}

// Insert returns the number of each row's key, valid until the next call.
func (g *Grouper) Insert(keys *vector.Batch) []int32 {
	if needed := g.Len() + keys.Len; needed > g.capacity {
		g.Reserve(1 << bits.Len(uint(needed-1)))
	}
	scratchRows := max(keys.Len, min(g.Len(), chunkRows))
	g.ids = memory.Resize(g.account, g.ids, scratchRows)
	g.fresh = memory.Resize(g.account, g.fresh, scratchRows)
	if g.rows == nil {
		g.values = memory.Resize(g.packing, g.values, scratchRows)
		g.packed = memory.Resize(g.packing, g.packed, scratchRows)
		for g.rows == nil && (g.digits == nil || !g.pack(keys)) {
			g.chooseDigits(keys)
		}
	}
	ids := g.ids[:keys.Len]
	if g.rows != nil {
		if g.shortcuts == nil || !g.shortcuts.find(keys, ids, g.insertUnpacked) {
			g.insertUnpacked(keys, ids)
		}
		return ids
	}
	fresh := g.insertPacked(g.packed[:keys.Len], g.Len())
	if g.settled = len(fresh) == 0; !g.settled {
		g.keys.Append(keys, fresh)
	}
	return ids
}

func (g *Grouper) insertUnpacked(keys *vector.Batch, ids []int32) {
	g.prober.find(g.rows, keys, ids, true)
}

func (g *Grouper) stopPacking() {
	g.packing.Close()
	g.prober = newRowProber(g.account, g.types)
	g.rows = newRowTable(g.account, g.keys, g.prober)
	g.rows.reserve(g.capacity)
}

func (g *Grouper) valuesOf(keys *vector.Batch, column int) []int64 {
	if interner := g.interners[column]; interner != nil {
		return interner.numbers(keys.Columns[column], g.values)
	}
	return vector.Integers(keys.Columns[column], g.values)
}

// pack fills g.packed, or reports that a value is out of its digit's range.
func (g *Grouper) pack(keys *vector.Batch) bool {
	packed := g.packed[:keys.Len]
	clear(packed)
	for i, d := range g.digits {
		nulls := keys.Columns[i].Nulls
		if !d.add(packed, withNullsAs(g.valuesOf(keys, i), nulls, d.low, g.values)) {
			return false
		}
		for row, null := range nulls {
			packed[row] += uint64(kernel.Bit(null)) * d.size * d.stride
		}
	}
	return true
}

// insertPacked fills g.ids and returns the rows whose keys are new. There were count keys before.
func (g *Grouper) insertPacked(packed []uint64, count int) []int32 {
	ids, direct := g.ids[:len(packed)], g.direct
	if direct == nil {
		return g.words.insert(packed, ids, g.fresh[:0])
	}
	if g.settled {
		var signs int32
		for i, key := range packed {
			ids[i] = *kernel.At(direct, key)
			signs |= ids[i]
		}
		if signs >= 0 {
			return nil
		}
	}
	fresh, next := g.fresh, int32(count)
	for i, key := range packed {
		entry := kernel.At(direct, key)
		absent := *entry >> 31
		id := *entry + (next+1)&absent
		*kernel.At(fresh, next-int32(count)) = int32(i)
		*entry, ids[i] = id, id
		next -= absent
	}
	return fresh[:int(next)-count]
}

// chooseDigits packs the stored keys anew, so that those of incoming fit too, or stops packing.
func (g *Grouper) chooseDigits(incoming *vector.Batch) {
	memory.Free(g.packing, g.direct)
	memory.Free(g.packing, g.words.slots)
	g.direct, g.words, g.settled = nil, wordTable{}, false
	g.digits = make([]digit, len(g.types))
	g.usedSpan = 1
	for i := range g.digits {
		var used uint64
		g.digits[i], used = g.paddedDigit(incoming, i)
		g.usedSpan *= used
	}
	span := assignStrides(g.digits, 1)
	switch {
	case span == tooSparse:
		g.stopPacking()
		return
	case span <= g.directLimit():
		g.direct = memory.Make[int32](g.packing, int(span))
		kernel.Fill(g.direct, -1)
	default:
		g.spreadDigits(span)
		g.words.reserve(g.packing, g.capacity)
	}
	forEachChunk(&g.keys.Batch, func(first int, chunk *vector.Batch) {
		g.pack(chunk)
		g.insertPacked(g.packed[:chunk.Len], first)
	})
}

// paddedDigit returns a digit with room for the column's values to come, and the size of those so far.
func (g *Grouper) paddedDigit(incoming *vector.Batch, column int) (d digit, used uint64) {
	latest := emptyRange.including(g.valuesOf(incoming, column), incoming.Columns[column].Nulls)
	if interner := g.interners[column]; interner != nil {
		if used = uint64(interner.table.keys.Len); used > maxInterned {
			return digit{size: tooSparse}, used
		}
		return digit{size: 2 * used}, used
	}
	all := latest
	forEachChunk(&g.keys.Batch, func(_ int, chunk *vector.Batch) {
		all = all.including(g.valuesOf(chunk, column), chunk.Columns[column].Nulls)
	})
	if used = all.size(); used >= tooSparse/4 {
		return digit{size: tooSparse}, used
	}
	below, above := used/8, used/8
	// Sorted input lies at one end of the range, and goes on in that direction.
	if latest.size() < used/2 && latest.high == all.high {
		above = used
	} else if latest.size() < used/2 && latest.low == all.low {
		below = used
	}
	return digit{low: all.low - int64(below), size: below + used + above}, used
}

// spreadDigits shares a word's unused bits among the digits, since a table of words has no use for density.
func (g *Grouper) spreadDigits(span uint64) {
	shift := (bits.LeadingZeros64(span) - 1) / len(g.digits)
	for i := range g.digits {
		d := &g.digits[i]
		if g.interners[i] != nil {
			d.size = min(d.size<<shift, 2*maxInterned)
			continue
		}
		d.low -= int64((d.size<<shift - d.size) / 2)
		d.size <<= shift
	}
	assignStrides(g.digits, 1)
}
