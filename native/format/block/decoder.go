package block

import (
	"encoding/binary"
	"math"

	"github.com/pierrec/lz4/v4"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A decoder trusts nothing in a block, even one whose checksum matches.
type decoder struct {
	account   *memory.Account
	rest      []byte // followed by memory.Slack
	footprint int    // how much of it is left
	narrow    []int32
	wide      []int64
	entries   []vector.View
}

func (d *decoder) appendBlock(table *vector.Table, h header, body []byte) {
	h.verify(body)
	d.rest, d.footprint = body, h.footprint
	for _, builder := range table.Builders {
		d.column(builder, h.rows)
	}
	if len(d.rest) != 0 {
		corrupt("it does not have the columns expected")
	}
	table.Len += h.rows
}

func (d *decoder) take(n int) []byte {
	if n > len(d.rest) {
		corrupt("a column runs past its end")
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) varint(limit int) int {
	value, size := binary.Uvarint(d.rest)
	if size <= 0 || value > uint64(limit) {
		corrupt("a count is out of range")
	}
	d.rest = d.rest[size:]
	return int(value)
}

// charge comes before each allocation.
func (d *decoder) charge(bytes int) {
	if d.footprint -= bytes; d.footprint < 0 {
		corrupt("its rows are larger than its header says")
	}
}

func (d *decoder) column(b *vector.Builder, n int) {
	if n == 0 {
		return
	}
	d.charge(n * rowFootprint(b.Type))
	first, nulls := b.Len, d.varint(onlyNulls)
	if nulls == onlyNulls {
		b.AppendNulls(n)
		return
	}
	b.Extend(n)
	if nulls == someNulls {
		d.bitmap(b.WritableNulls()[first:])
	}
	switch kind := b.Type.Kind; {
	case kind.IsNested():
		d.nested(b, first, n)
	case kind.HasViews():
		d.stringColumn(&b.Strings, vector.Values[vector.View](&b.Vector)[first:])
	case kind == vector.Bool:
		d.bitmap(vector.Values[bool](&b.Vector)[first:])
	case b.Type.MayBeWide():
		d.wideDecimals(b, first, n)
	case b.Width == 1:
		kernel.Convert(vector.Values[int8](&b.Vector)[first:], d.smallIntegers(n))
	case b.Width == 2:
		kernel.Convert(vector.Values[int16](&b.Vector)[first:], d.smallIntegers(n))
	case b.Width == 4:
		getIntegers(d, vector.Values[int32](&b.Vector)[first:])
	default:
		getIntegers(d, vector.Values[int64](&b.Vector)[first:])
	}
}

func (d *decoder) bitmap(dst []bool) { kernel.UnpackBits(dst, d.take(kernel.PackedSize(len(dst), 1))) }

func (d *decoder) nested(b *vector.Builder, first, n int) {
	if b.Type.Kind != vector.Struct {
		start := int(b.Offsets[first])
		end := start
		for i, length := range d.smallIntegers(n) {
			end += int(uint32(length))
			b.Offsets[first+i+1] = int32(end)
		}
		if end > math.MaxInt32 {
			corrupt("an array's length is out of range")
		}
		n = end - start
	}
	for _, field := range b.Fields {
		d.column(field, n)
	}
}

func (d *decoder) wideDecimals(b *vector.Builder, first, n int) {
	wide := d.varint(1) == 1
	if !wide && b.Width == 8 {
		getIntegers(d, vector.Values[int64](&b.Vector)[first:])
		return
	}
	b.Widen()
	values := vector.Values[kernel.Int128](&b.Vector)[first:]
	d.wide = memory.Resize(d.account, d.wide, n)
	getIntegers(d, d.wide)
	kernel.WidenAll(values, d.wide)
	if wide {
		getIntegers(d, d.wide)
		for i, word := range d.wide {
			values[i].Hi = word
		}
	}
}

func (d *decoder) smallIntegers(n int) []int32 {
	d.narrow = memory.Resize(d.account, d.narrow, n)
	getIntegers(d, d.narrow)
	return d.narrow
}

func getIntegers[T int32 | int64](d *decoder, dst []T) {
	width, raw := int(d.take(1)[0]), memory.Cast[byte](dst)
	if width == unpacked {
		d.bytes(raw)
		return
	}
	base, size := binary.Varint(d.rest)
	if size <= 0 || width > kernel.MaxPackedWidth || width*len(dst) > 8*len(raw) {
		corrupt("its packed integers are malformed")
	}
	d.rest = d.rest[size:]
	kernel.Unpack(dst, d.take(kernel.PackedSize(len(dst), width)), width, T(base))
}

func (d *decoder) bytes(dst []byte) {
	compressed := d.varint(len(d.rest))
	if compressed == 0 {
		copy(dst, d.take(len(dst)))
		return
	}
	if len(dst) == 0 { // The library's assembly faults on a nil target.
		corrupt("it has lz4 data for no bytes")
	}
	if n, err := lz4.UncompressBlock(d.take(compressed), dst[:len(dst):len(dst)]); err != nil || n != len(dst) {
		corrupt("its lz4 data is malformed")
	}
}

func (d *decoder) stringColumn(arena *memory.Arena, views []vector.View) {
	entries := d.varint(len(views))
	if entries == 0 {
		d.strings(arena, views)
		return
	}
	d.entries = memory.Resize(d.account, d.entries, entries)
	d.strings(arena, d.entries)
	codes := d.smallIntegers(len(views))
	if low, high := kernel.Extremes(codes); low < 0 || int(high) >= entries {
		corrupt("a row is not in its dictionary")
	}
	kernel.Gather(views, d.entries, codes)
}

func (d *decoder) strings(arena *memory.Arena, views []vector.View) {
	lengths, total := d.smallIntegers(len(views)), 0
	for _, length := range lengths {
		total += int(uint32(length))
	}
	if total > math.MaxInt32 {
		corrupt("a string's length is out of range")
	}
	d.charge(total)
	bodies := arena.Allocate(total)
	d.bytes(bodies)
	at := 0
	for i, length := range lengths {
		views[i] = vector.ViewOf(bodies[at : at+int(length)])
		at += int(length)
	}
}
