package hashtable

import (
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// IndexCost bounds what some keys add to the most memory that building an Index takes, of which a few megabytes
// do not depend on the keys.
func IndexCost(keys *vector.Batch) (bytes int64) {
	// A table that has just doubled, the one before it, and three arrays of row numbers.
	perRow := 60
	for _, column := range keys.Columns {
		switch t := column.Type; {
		case isNested(t):
			const expansion = 4 // of the encoding, and of the arena that holds it
			perRow, bytes = perRow+18, bytes+expansion*column.Footprint()
		case t.MayBeWide():
			perRow += 16 + 3
		default:
			perRow += t.Kind.Width() + 3 // Its nulls double too.
		}
	}
	return bytes + int64(keys.Len*perRow)
}

// An Index finds the rows that have a key. A key with a null in it matches nothing.
// It never changes, so any number of Probers may use it at once.
type Index struct {
	types []*vector.Type
	// Keys counts the distinct keys.
	Keys int
	// Rows has the rows, grouped by key number and ascending within a key. Those of key k are
	// Rows[Starts[k]:Starts[k+1]]; if no key repeats, Starts is nil and they are just Rows[k].
	Rows, Starts []int32

	// Exactly one of bitmap, words and rows is in use.
	ranges []valueRange
	digits []digit
	bitmap *bitmap
	words  *wordTable
	rows   *rowTable
}

// NewIndex indexes flat key columns of any length, which must outlive it. progress is called every few thousand rows.
func NewIndex(account *memory.Account, keys *vector.Batch, progress func()) *Index {
	x := &Index{}
	for _, column := range keys.Columns {
		x.types = append(x.types, column.Type)
	}
	scratch := account.Child()
	defer scratch.Close()
	p := x.NewProber(scratch)
	span := x.chooseDigits(keys, p)
	ids := memory.Make[int32](scratch, keys.Len)
	var number func(chunk *vector.Batch, ids []int32)
	switch {
	case span == tooSparse:
		x.rows = newRowTable(account, newKeyTable(account, x.types), p.rowProber)
		x.rows.borrows = true
		for i, column := range keys.Columns {
			if column.Width > column.Type.Kind.Width() {
				x.rows.keys.Builders[i].Widen()
			}
		}
		x.rows.keys.Reserve(keys.Len)
		number = func(chunk *vector.Batch, ids []int32) {
			p.rowProber.find(x.rows, chunk, ids, true)
			x.Keys = x.rows.keys.Len
		}
	case suitsBitmap(account, span, keys.Len):
		x.bitmap = newBitmap(account, span)
		forEachChunk(keys, func(_ int, chunk *vector.Batch) { x.bitmap.add(p.pack(chunk)) })
		x.Keys = x.bitmap.finish()
		number = func(chunk *vector.Batch, ids []int32) {
			rows, found := p.Find(chunk)
			kernel.Scatter(ids, found, rows)
		}
	default:
		x.words = &wordTable{}
		x.words.reserve(account, keys.Len)
		number = func(chunk *vector.Batch, ids []int32) {
			x.words.insert(p.pack(chunk), ids, p.rows[:0])
			x.Keys = int(x.words.count)
		}
	}
	forEachChunk(keys, func(first int, chunk *vector.Batch) {
		progress()
		p.resize(chunk.Len)
		chunkIDs := ids[first : first+chunk.Len]
		number(chunk, chunkIDs)
		overwriteNullKeys(chunkIDs, chunk, -1)
	})
	x.groupRows(account, ids)
	return x
}

func overwriteNullKeys[T int32 | uint64](dst []T, keys *vector.Batch, value T) {
	for _, column := range keys.Columns {
		for row, null := range column.Nulls {
			element := dst[row]
			if null {
				element = value
			}
			dst[row] = element
		}
	}
}

func (x *Index) chooseDigits(keys *vector.Batch, p *Prober) (span uint64) {
	p.resize(min(keys.Len, chunkRows))
	x.ranges = make([]valueRange, len(x.types))
	for i, t := range x.types {
		if !isWord(t) {
			x.digits = append(x.digits, digit{size: tooSparse})
			continue
		}
		values := emptyRange
		forEachChunk(keys, func(_ int, chunk *vector.Batch) {
			values = values.including(vector.Integers(chunk.Columns[i], p.values), chunk.Columns[i].Nulls)
		})
		x.ranges[i] = values
		x.digits = append(x.digits, digit{low: values.low, size: values.size()})
	}
	return assignStrides(x.digits, 0)
}

// groupRows is a counting sort of the rows by key number. Null keys may have a number, but have no rows.
func (x *Index) groupRows(account *memory.Account, ids []int32) {
	indexed, seenAll := 0, true
	for _, id := range ids {
		indexed += kernel.Bit(id >= 0)
	}
	if x.bitmap == nil {
		seenAll = indexed == len(ids)
	}
	x.Rows = memory.Make[int32](account, indexed)
	if seenAll && indexed == x.Keys {
		for row, id := range ids {
			if id >= 0 {
				*kernel.At(x.Rows, id) = int32(row)
			}
		}
		return
	}
	// Counts go two places up, so that placing the rows leaves each start in its final place.
	starts := memory.MakeZeroed[int32](account, x.Keys+2)
	for _, id := range ids {
		*kernel.At(starts, id+2) += int32(kernel.Bit(id >= 0))
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	for row, id := range ids {
		if id >= 0 {
			next := kernel.At(starts, id+1)
			*kernel.At(x.Rows, *next) = int32(row)
			*next++
		}
	}
	x.Starts = starts[:x.Keys+1]
}

// RowsOf returns the rows of a key number.
func (x *Index) RowsOf(key int32) []int32 {
	if x.Starts == nil {
		return x.Rows[key : key+1]
	}
	return x.Rows[x.Starts[key]:x.Starts[key+1]]
}

// A Prober looks keys up in an Index, for one thread.
type Prober struct {
	index     *Index
	account   *memory.Account
	rowProber *rowProber
	values    []int64
	packed    []uint64
	rows, ids []int32
}

// NewProber returns a prober that keeps its scratch space in account.
func (x *Index) NewProber(account *memory.Account) *Prober {
	return &Prober{index: x, account: account, rowProber: newRowProber(account, x.types)}
}

func (p *Prober) resize(n int) {
	p.values = memory.Resize(p.account, p.values, n)
	p.packed = memory.Resize(p.account, p.packed, n)
	p.rows = memory.Resize(p.account, p.rows, n)
	p.ids = memory.Resize(p.account, p.ids, n)
}

// pack returns the packed keys. One that is null or out of range is not below tooSparse.
func (p *Prober) pack(keys *vector.Batch) []uint64 {
	packed := p.packed[:keys.Len]
	clear(packed)
	for i, d := range p.index.digits {
		values := vector.Integers(keys.Columns[i], p.values)
		for row, value := range values[:len(packed)] {
			code := uint64(value - d.low)
			outside := uint64(kernel.Bit(code >= d.size))
			packed[row] = (packed[row] + code&(outside-1)*d.stride) | outside<<63
		}
	}
	overwriteNullKeys(packed, keys, math.MaxUint64)
	return packed
}

// Find returns the rows whose key is in the index, ascending, and the key's number for each.
// Both are valid until the next call.
func (p *Prober) Find(keys *vector.Batch) (rows, ids []int32) {
	x := p.index
	p.resize(keys.Len)
	if x.bitmap != nil {
		var values []int64
		var low int64
		if len(x.digits) == 1 && keys.Columns[0].Nulls == nil {
			values, low = vector.Integers(keys.Columns[0], p.values), x.digits[0].low
		} else {
			values = memory.Cast[int64](p.pack(keys))
		}
		rows = x.bitmap.members(p.rows, values, low)
		x.bitmap.numbers(p.ids, values, low, rows)
		return rows, p.ids[:len(rows)]
	}
	if x.words != nil {
		x.words.lookup(p.pack(keys), p.ids)
	} else {
		p.rowProber.find(x.rows, keys, p.ids, false)
	}
	overwriteNullKeys(p.ids, keys, -1)
	rows, ids = p.rows, p.ids
	n := 0
	for row, id := range ids {
		*kernel.At(rows, n), *kernel.At(ids, n) = int32(row), id
		n += kernel.Bit(id >= 0)
	}
	return rows[:n], ids[:n]
}
