package unsaferow

import (
	"encoding/binary"
	"slices"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Decode resets a nested builder to the rows of a binary vector with no nulls, whose long strings it borrows.
func Decode(out *vector.Builder, v *vector.Vector) {
	out.Reset()
	views := vector.Values[vector.View](v.Leaf())
	for row := range v.Len {
		readBody(out, views[v.LeafRow(row)].Bytes())
	}
}

func part(b []byte, start, size int) []byte {
	if start < 0 || size < 0 || start > len(b) || size > len(b)-start {
		fault.Raisef("a serialized row is corrupt: a value of %d bytes has no %d bytes at %d", len(b), size, start)
	}
	return b[start : start+size]
}

// countAt reads the first word, which counts bytes or elements of the rest.
func countAt(b []byte) int {
	return len(part(b, word, int(binary.LittleEndian.Uint64(part(b, 0, word)))))
}

func readBody(out *vector.Builder, body []byte) {
	row := out.Len
	out.Extend(1)
	switch kind := out.Type.Kind; {
	case kind.HasViews():
		vector.Values[vector.View](&out.Vector)[row] = vector.ViewOf(body)
	case kind == vector.Decimal:
		setDecimal(out, row, body)
	case kind == vector.Struct:
		slots := nullBytes(len(out.Fields))
		part(body, slots, word*len(out.Fields))
		end := slots + word*len(out.Fields)
		for i, field := range out.Fields {
			end = readSlot(field, body, isSet(body, i), slots+word*i, end)
		}
	case kind == vector.Array:
		readArray(out.Fields[0], body)
	default:
		keys := countAt(body)
		readArray(out.Fields[0], body[word:word+keys])
		if readArray(out.Fields[1], body[word+keys:]); out.Fields[0].Len != out.Fields[1].Len {
			fault.Raisef("a serialized row is corrupt: a map's keys and values differ in number")
		}
	}
	if out.Offsets != nil {
		out.Offsets[row+1] = int32(out.Fields[0].Len)
	}
}

func isSet(bits []byte, i int) bool { return bits[i/8]>>(i%8)&1 != 0 }

// readSlot returns the end of the bodies so far. They may not overlap, which bounds the size of the result.
func readSlot(out *vector.Builder, parent []byte, isNull bool, slot, end int) int {
	switch {
	case isNull || out.Type.Kind == vector.Null:
		out.AppendNulls(1)
	case hasBody(out.Type):
		size, start := int(binary.LittleEndian.Uint32(parent[slot:])), int(binary.LittleEndian.Uint32(parent[slot+4:]))
		readBody(out, part(parent[end:], start-end, size))
		return start + size
	default:
		appendNumbers(out, parent[slot:], 1)
	}
	return end
}

func appendNumbers(out *vector.Builder, numbers []byte, n int) {
	first := len(out.Data)
	out.Extend(n)
	copy(out.Data[first:], numbers)
}

func readArray(out *vector.Builder, body []byte) {
	n, width := countAt(body), slotWidth(out.Type)
	nulls := part(body, word, nullBytes(n))
	slots := word + len(nulls)
	numbers := part(body, slots, n*width)
	if width == out.Width && !hasBody(out.Type) && !slices.ContainsFunc(nulls, func(b byte) bool { return b != 0 }) {
		appendNumbers(out, numbers, n)
		return
	}
	end := slots + len(numbers)
	for i := range n {
		end = readSlot(out, body, isSet(nulls, i), slots+width*i, end)
	}
}

func setDecimal(out *vector.Builder, row int, bigEndian []byte) {
	if len(bigEndian) == 0 || len(bigEndian) > decimalRoom {
		fault.Raisef("a serialized row is corrupt: a decimal has %d bytes", len(bigEndian))
	}
	value := kernel.BigEndian128(bigEndian)
	if out.Width == 8 && value.IsInt64() {
		vector.Values[int64](&out.Vector)[row] = int64(value.Lo)
		return
	}
	out.Widen()
	vector.Values[kernel.Int128](&out.Vector)[row] = value
}
