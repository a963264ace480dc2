package aggregate

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/sparkhash"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Spark's buffer of a tally has, for each value, a big-endian size and a row of the value and its count.
// A size of -1 ends it.
const (
	sizeBytes = 4
	// The row has a word of null bits and one for each field. A string or a wide decimal comes after those.
	valueAt, countAt, bodyAt = 8, 16, 24
	wideBytes                = 16
)

// A tally counts how often each value comes. Its table is laid out as Spark's OpenHashMap is, whose order
// decides the ties of mode and which of the two zeros a percentile is.
type tally struct {
	entries []entry // in arrival order
	table   []cell
	strings memory.Arena
}

// An entry's key is a string, or has the low and high words of an integer, a decimal or a float's bits.
type entry struct {
	key   vector.View
	count int64
}

// A cell is vacant if its entry, which counts from 1, is 0.
type cell struct{ hash, entry int32 }

// tallies are the states of the percentiles and of mode.
type tallies struct {
	account *memory.Account
	value   *vector.Type
	merges  bool
	// keepsOrder repeats all that Spark does to the order of a table, and not just the last step.
	keepsOrder bool
	// finish appends the result of a tally that is not empty.
	finish func(t *tally, out *vector.Builder)

	slots   []tally
	in      input
	rows    *vector.Vector
	keys    []vector.View
	hashes  []int32
	part    tally
	ordered []entry
	spare   []cell
}

func newTallies(account *memory.Account, call Call) *tallies {
	return &tallies{account: account, value: call.Element, merges: call.mergesSparksBuffers(), in: input{account: account}}
}

func (s *tallies) open() { s.empty(stateIn(&s.slots, 0)) }

func (s *tallies) empty(t *tally) {
	const firstCells = 64
	if t.table == nil {
		t.strings = memory.NewArena(s.account)
	}
	t.entries, t.table = t.entries[:0], memory.Resize(s.account, t.table, firstCells)
	clear(t.table)
	t.strings.Reset()
}

func (s *tallies) at(slot int32) *tally {
	t := stateIn(&s.slots, slot)
	if t.table == nil {
		s.empty(t)
	}
	return t
}

func (s *tallies) load(rows *vector.Vector) {
	if s.rows = rows; s.merges {
		return
	}
	s.keys, s.hashes = memory.Resize(s.account, s.keys, rows.Len), memory.Resize(s.account, s.hashes, rows.Len)
	if rows.Width == 16 {
		copy(s.keys, vector.Values[vector.View](rows))
	} else {
		for row, word := range s.in.integers(rows) {
			s.keys[row] = s.keyOf(word)
		}
	}
	for row := range s.keys {
		s.hashes[row] = s.hash(&s.keys[row])
	}
}

// keyOf has Java's one NaN.
func (s *tallies) keyOf(word int64) vector.View {
	switch kind := s.value.Kind; {
	case kind == vector.Float64 && word&math.MaxInt64 > 0x7ff<<52:
		word = 0x7ff8 << 48
	case kind == vector.Float32 && word&math.MaxInt32 > 0xff<<23:
		word = 0x7fc << 20
	}
	return vector.View{Head: uint64(word), Tail: uint64(word >> 63)}
}

func wideOf(key vector.View) kernel.Int128 { return kernel.Int128{Lo: key.Head, Hi: int64(key.Tail)} }

// hash scrambles Java's hashCode. That of a decimal is slow, so it is used only where it shows.
func (s *tallies) hash(key *vector.View) int32 {
	const stringSeed, ofFalse, ofTrue = 42, 1237, 1231
	code := int32(key.Head)
	switch kind := s.value.Kind; {
	case kind == vector.String:
		code = kernel.MurmurBytes(stringSeed, key.Bytes())
	case kind == vector.Bool:
		code = ofFalse + code*(ofTrue-ofFalse)
	case kind == vector.Decimal && s.keepsOrder:
		code, _ = sparkhash.ScalaDecimal(wideOf(*key), s.value.Scale)
	case kind == vector.Decimal:
		code = kernel.MurmurInt64(int32(key.Tail^key.Tail>>32), int64(key.Head))
	case kind.Width() == 8:
		code ^= int32(key.Head >> 32)
	}
	return kernel.MurmurInt32(0, code)
}

func (s *tallies) feed(steps []int32, from, to int) {
	for row := from; row < to; row++ {
		t := s.at(steps[row] >> slotShift)
		if !s.merges {
			s.count(t, &s.keys[row], s.hashes[row], 1)
			continue
		}
		buffer := vector.Values[vector.View](s.rows)[row].Bytes()
		if !s.keepsOrder {
			s.read(t, buffer)
			continue
		}
		s.empty(&s.part) // Spark reads a buffer into a table before it merges it.
		s.read(&s.part, buffer)
		entries := s.inTableOrder(&s.part)
		for i := range entries {
			s.count(t, &entries[i].key, s.hash(&entries[i].key), entries[i].count)
		}
	}
}

func (s *tallies) count(t *tally, key *vector.View, hash int32, times int64) {
	mask, isText := uint32(len(t.table)-1), s.value.Kind == vector.String
	at := uint32(hash) & mask
	for step := uint32(1); t.table[at].entry != 0; at, step = (at+step)&mask, step+1 {
		if c := t.table[at]; c.hash == hash {
			if e := &t.entries[c.entry-1]; e.key == *key || isText && e.key.Equal(key) {
				e.count += times
				return
			}
		}
	}
	n := len(t.entries)
	t.entries = memory.Grow(s.account, t.entries, n+1)
	if t.entries[n] = (entry{*key, times}); isText && !key.IsInline() {
		t.entries[n].key = vector.CopyView(&t.strings, key.Bytes())
	}
	if t.table[at] = (cell{hash, int32(n + 1)}); n+1 > len(t.table)*7/10 {
		s.double(t)
	}
}

func (s *tallies) double(t *tally) {
	table := memory.Resize(s.account, s.spare, 2*len(t.table))
	clear(table)
	mask := uint32(len(table) - 1)
	for _, c := range t.table {
		if c.entry == 0 {
			continue
		}
		at := uint32(c.hash) & mask
		for step := uint32(1); table[at].entry != 0; step++ {
			at = (at + step) & mask
		}
		table[at] = c
	}
	t.table, s.spare = table, memory.Trim(s.account, t.table)
}

// inTableOrder returns entries that are valid until the next call.
func (s *tallies) inTableOrder(t *tally) []entry {
	if len(t.entries) < 2 {
		return t.entries
	}
	s.ordered = memory.Resize(s.account, s.ordered, len(t.entries))[:0]
	for _, c := range t.table {
		if c.entry != 0 {
			s.ordered = append(s.ordered, t.entries[c.entry-1])
		}
	}
	return s.ordered
}

// listed returns the entries, in the table's order if that can show.
func (s *tallies) listed(t *tally) []entry {
	isNegativeZero := func(e entry) bool { return int64(e.key.Head) == -1<<(8*s.value.Kind.Width()-1) }
	if s.keepsOrder || s.value.Kind.IsFloat() && slices.ContainsFunc(t.entries, isNegativeZero) {
		return s.inTableOrder(t)
	}
	return t.entries
}

func (s *tallies) yield(slot int32, out *vector.Builder) {
	t := s.at(slot)
	switch {
	case out.Type.Kind == vector.Binary:
		appendView(out, vector.ViewOf(s.serialize(s.listed(t), &out.Strings)))
	case len(t.entries) == 0:
		out.AppendNulls(1)
	default:
		s.finish(t, out)
	}
	if slot != 0 {
		memory.Free(s.account, t.entries)
		memory.Free(s.account, t.table)
		t.strings.Reset()
		*t = tally{}
	}
}

// suspend keeps the arrival order, from which resume builds the same table.
func (s *tallies) suspend(slot int32, from, limit int, arena *memory.Arena) (piece []byte, next int) {
	entries := s.at(slot).entries
	for next = from; next < len(entries) && limit >= 0; next++ {
		limit -= sizeBytes + s.rowBytes(entries[next].key)
	}
	return s.serialize(entries[from:next], arena), next * kernel.Bit(next < len(entries))
}

func (s *tallies) resume(slot int32, piece []byte) { s.read(s.at(slot), piece) }

func (s *tallies) rowBytes(key vector.View) int {
	if s.value.Kind == vector.String {
		return bodyAt + (key.Len()+7)&^7
	}
	return bodyAt + wideBytes*kernel.Bit(s.value.MayBeWide())
}

func (s *tallies) serialize(entries []entry, arena *memory.Arena) []byte {
	total := sizeBytes
	for i := range entries {
		total += sizeBytes + s.rowBytes(entries[i].key)
	}
	buffer := allocateValue(arena, total)
	clear(buffer)
	var digits [wideBytes]byte
	rest, unusedBits := buffer, 64-8*min(s.value.Kind.Width(), 8)
	for i := range entries {
		key, size := &entries[i].key, s.rowBytes(entries[i].key)
		row, word := rest[sizeBytes:][:size], key.Head<<unusedBits>>unusedBits
		if s.value.Kind == vector.String {
			word = bodyAt<<32 | uint64(copy(row[bodyAt:], key.Bytes()))
		} else if s.value.MayBeWide() {
			word = bodyAt<<32 | uint64(copy(row[bodyAt:], sparkhash.BigIntegerBytes(&digits, wideOf(*key))))
		}
		binary.BigEndian.PutUint32(rest, uint32(size))
		binary.LittleEndian.PutUint64(row[valueAt:], word)
		binary.LittleEndian.PutUint64(row[countAt:], uint64(entries[i].count))
		rest = rest[sizeBytes+size:]
	}
	binary.BigEndian.PutUint32(rest, math.MaxUint32)
	return buffer
}

func (s *tallies) read(t *tally, buffer []byte) {
	unusedBits := 64 - 8*min(s.value.Kind.Width(), 8)
	for len(buffer) > sizeBytes {
		size := int(binary.BigEndian.Uint32(buffer))
		if size < bodyAt || size > len(buffer)-2*sizeBytes {
			fault.Raisef("a serialized tally is corrupt: a row of %d bytes is not within %d", size, len(buffer))
		}
		row := buffer[sizeBytes : sizeBytes+size : sizeBytes+size]
		word := binary.LittleEndian.Uint64(row[valueAt:])
		key := s.keyOf(int64(word) << unusedBits >> unusedBits)
		if s.value.Kind == vector.String {
			key = vector.ViewOf(row[bodyAt:][:uint32(word)])
		} else if s.value.MayBeWide() {
			wide := kernel.BigEndian128(row[bodyAt:][:uint32(word)])
			key = vector.View{Head: wide.Lo, Tail: uint64(wide.Hi)}
		}
		s.count(t, &key, s.hash(&key), int64(binary.LittleEndian.Uint64(row[countAt:])))
		buffer = buffer[sizeBytes+size:]
	}
}
