package block

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Past doublingBytes a block grows in smaller steps, so that a huge row does not take twice its size.
const doublingBytes = 1 << 20

// An Encoder turns batches of one schema into blocks.
type Encoder struct {
	parent   *memory.Account
	limits   Limits
	lz4Gain  float64
	columns  []*columnState
	variable bool // whether rows differ in footprint
	workspace
}

// workspace is all that an Encoder allocates.
type workspace struct {
	account    *memory.Account
	flat       []*vector.Builder
	out        []byte
	footprint  int
	narrow     []int32
	wide       []int64
	bytes      []byte
	views      []vector.View
	codes      []int32
	dictionary Dictionary
}

// columnState is what the earlier blocks of a column taught.
type columnState struct {
	lz4, dictionary attempts
	children        []*columnState
}

func newColumnStates(types []*vector.Type) (states []*columnState) {
	for _, t := range types {
		states = append(states, &columnState{children: newColumnStates(t.Children)})
	}
	return states
}

// attempts spaces out the tries of an encoding that has been failing.
type attempts struct{ skip, gap int }

func (a *attempts) due() bool {
	a.skip--
	return a.skip < 0
}

func (a *attempts) report(paid bool) {
	const longestGap = 256
	if a.gap = min(4*a.gap+2, longestGap); paid {
		a.gap = 0
	}
	a.skip = a.gap
}

// NewEncoder returns an encoder that keeps lz4's output where it is at least lz4Gain times smaller than
// its input. A gain of 0 turns lz4 off.
func NewEncoder(account *memory.Account, types []*vector.Type, limits Limits, lz4Gain float64) *Encoder {
	limits.Rows = min(limits.Rows, vector.MaxRows, max(limits.Bytes/vector.FixedBytes(types), 1))
	return &Encoder{
		parent: account, limits: limits, lz4Gain: lz4Gain, columns: newColumnStates(types),
		variable: slices.ContainsFunc(types, func(t *vector.Type) bool { return t.Kind.IsVariable() }),
	}
}

// Release frees the encoder's memory. It can still be used.
func (e *Encoder) Release() {
	if e.account != nil {
		e.account.Close()
	}
	e.workspace = workspace{}
}

// Encode hands emit the rows from:to of columns, as blocks of even size. Each is valid during that call.
func (e *Encoder) Encode(columns []*vector.Vector, from, to int, emit func(block []byte)) {
	if e.account == nil {
		e.account, e.flat = e.parent.Child(), make([]*vector.Builder, len(e.columns))
	}
	rows := to - from
	pieces := (rows + e.limits.Rows - 1) / e.limits.Rows
	if pieces == 1 && e.variable {
		pieces = min(rows, 1+footprintOf(columns, from, to)/e.limits.Bytes)
	}
	if pieces == 1 {
		emit(e.block(columns, from, to))
		e.out, e.bytes = memory.Trim(e.account, e.out), memory.Trim(e.account, e.bytes)
		return
	}
	for i := range pieces {
		e.Encode(columns, from+rows*i/pieces, from+rows*(i+1)/pieces, emit)
	}
}

func footprintOf(columns []*vector.Vector, from, to int) (bytes int) {
	for _, column := range columns {
		bytes += int(column.RangeFootprint(from, to))
	}
	return bytes
}

func (e *Encoder) block(columns []*vector.Vector, from, to int) []byte {
	e.out, e.footprint = memory.Resize(e.account, e.out, headerSize), 0
	for i, column := range columns {
		if column.Base == nil || column.Type.Kind.HasViews() {
			e.column(e.columns[i], column, from, to)
			continue
		}
		if e.flat[i] == nil {
			e.flat[i] = vector.NewBuilder(e.account, column.Type)
		}
		e.column(e.columns[i], e.flat[i].Flatten(column.Slice(from, to)), 0, to-from)
	}
	body := e.out[headerSize:]
	if size := max(len(body), e.footprint); size > math.MaxInt32-headerSize {
		fault.Raisef("a row of %d bytes is too large to shuffle, spill or broadcast", size)
	}
	header{len(body), e.footprint, to - from, crc32.Checksum(body, castagnoli)}.put(e.out)
	return e.out
}

// extend adds n bytes to the block, for the caller to write.
func (e *Encoder) extend(n int) []byte {
	end := len(e.out)
	if size := end + n; size > cap(e.out) {
		e.out = memory.Reallocate(e.account, e.out, size+max(min(size, doublingBytes), size/8))
	}
	e.out = e.out[:end+n]
	return e.out[end:]
}

func (e *Encoder) varint(value int) {
	end := len(e.out)
	e.out = e.out[:end+binary.PutUvarint(e.extend(binary.MaxVarintLen64), uint64(value))]
}

func (e *Encoder) column(state *columnState, v *vector.Vector, from, to int) {
	if from == to {
		return
	}
	e.footprint += (to - from) * rowFootprint(v.Type)
	var nulls []bool
	if v.Nulls != nil {
		nulls = v.Nulls[from:to]
	}
	switch kernel.CountTrue(nulls) {
	case to - from:
		e.varint(onlyNulls)
		return
	case 0:
		e.varint(noNulls)
		nulls = nil
	default:
		e.varint(someNulls)
		e.bitmap(nulls)
	}
	switch kind := v.Type.Kind; {
	case kind.IsNested():
		e.nested(state, v, from, to)
	case kind.HasViews():
		e.stringColumn(state, v, from, to, nulls)
	case kind == vector.Bool:
		e.bitmap(vector.Values[bool](v)[from:to])
	default:
		e.numbers(state, v, from, to, nulls)
	}
}

func (e *Encoder) bitmap(mask []bool) {
	kernel.PackBits(e.extend(kernel.PackedSize(len(mask), 1)), mask)
}

func (e *Encoder) nested(state *columnState, v *vector.Vector, from, to int) {
	if v.Type.Kind != vector.Struct {
		lengths, offsets := e.narrowScratch(to-from), v.Offsets[from:to+1]
		for i := range lengths {
			lengths[i] = offsets[i+1] - offsets[i]
		}
		putIntegers(e, nil, lengths)
		from, to = int(v.Offsets[from]), int(v.Offsets[to])
	}
	for i, child := range v.Children {
		e.column(state.children[i], child, from, to)
	}
}

func (e *Encoder) narrowScratch(n int) []int32 {
	e.narrow = memory.Resize(e.account, e.narrow, n)
	return e.narrow
}

func (e *Encoder) wideScratch(n int) []int64 {
	e.wide = memory.Resize(e.account, e.wide, n)
	return e.wide
}

func (e *Encoder) numbers(state *columnState, v *vector.Vector, from, to int, nulls []bool) {
	n := to - from
	switch v.Width {
	case 1:
		values := kernel.Convert(e.narrowScratch(n), vector.Values[int8](v)[from:to])
		putNumbers(e, state, values, values, nulls)
	case 2:
		values := kernel.Convert(e.narrowScratch(n), vector.Values[int16](v)[from:to])
		putNumbers(e, state, values, values, nulls)
	case 4:
		putNumbers(e, state, vector.Values[int32](v)[from:to], e.narrowScratch(len(nulls)), nulls)
	case 8:
		if v.Type.MayBeWide() {
			e.varint(0)
		}
		putNumbers(e, state, vector.Values[int64](v)[from:to], e.wideScratch(len(nulls)), nulls)
	default:
		e.wideDecimals(state, vector.Values[kernel.Int128](v)[from:to], nulls)
	}
}

func (e *Encoder) wideDecimals(state *columnState, values []kernel.Int128, nulls []bool) {
	words, wide := e.wideScratch(len(values)), false
	for i, value := range values {
		words[i] = int64(value.Lo)
		if !value.IsInt64() && (nulls == nil || !nulls[i]) {
			wide = true
		}
	}
	e.varint(kernel.Bit(wide))
	putNumbers(e, state, words, words, nulls)
	if wide {
		for i, value := range values {
			words[i] = value.Hi
		}
		putNumbers(e, state, words, words, nulls)
	}
}

// withoutNulls returns values, or a copy in scratch with filler in the null rows.
func withoutNulls[T any](scratch, values []T, nulls []bool, filler T) []T {
	if nulls == nil {
		return values
	}
	for i, null := range nulls {
		choice := [2]T{values[i], filler}
		scratch[i] = choice[kernel.Bit(null)]
	}
	return scratch
}

// putNumbers keeps whatever the null rows hold from widening the range.
func putNumbers[T int32 | int64](e *Encoder, state *columnState, values, scratch []T, nulls []bool) {
	putIntegers(e, state, withoutNulls(scratch, values, nulls, values[max(slices.Index(nulls, false), 0)]))
}

func putIntegers[T int32 | int64](e *Encoder, state *columnState, values []T) {
	low, high := kernel.Extremes(values)
	width, raw := bits.Len64(uint64(int64(high)-int64(low))), memory.Cast[byte](values)
	if width == 31 {
		width = 32 // which has a vector form
	}
	if width > kernel.MaxPackedWidth || width*len(values) == 8*len(raw) {
		e.extend(1)[0] = unpacked
		e.putBytes(state, raw)
		return
	}
	start, size := len(e.out), kernel.PackedSize(len(values), width)
	out := e.extend(1 + binary.MaxVarintLen64 + size)
	out[0] = byte(width)
	prefix := 1 + binary.PutVarint(out[1:], int64(low))
	kernel.Pack(out[prefix:], values, width, low)
	e.out = e.out[:start+prefix+size]
}
