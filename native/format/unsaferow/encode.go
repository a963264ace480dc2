// Package unsaferow owns Spark's binary form of structs, arrays and maps, in which it serializes some
// aggregation buffers. It imports vector and sparkhash.
//
//	struct: | null bits | a word per field                   | bodies |
//	array:  | length i64 | null bits | a slot per element     | bodies |
//	map:    | size of the keys i64 | array of keys | array of values  |
//
// Each part is padded with zeros to whole little-endian words. A slot holds a number, or the size of a
// body and, in its high half, the body's offset from the start of the struct or array.
package unsaferow

import (
	"encoding/binary"
	"math"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/sparkhash"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	word = 8
	// A struct keeps this much room for a wide decimal, even a null one.
	decimalRoom = 16
)

func padded(bytes int) int { return (bytes + word - 1) &^ (word - 1) }

func nullBytes(values int) int { return (values + 63) / 64 * word }

func hasBody(t *vector.Type) bool { return t.Kind.IsNested() || t.Kind.HasViews() || t.MayBeWide() }

func slotWidth(element *vector.Type) int {
	if hasBody(element) || element.Kind == vector.Null {
		return word
	}
	return element.Kind.Width()
}

// Encode resets a binary builder to the form of each row of a nested vector. A null row gives no bytes.
func Encode(out *vector.Builder, v *vector.Vector) {
	views, leaf := vector.Start[vector.View](out, v.Len), v.Leaf()
	for row := range views {
		if views[row] = (vector.View{}); v.IsNull(row) {
			continue
		}
		size := bodySize(leaf, v.LeafRow(row))
		if size > math.MaxInt32 {
			fault.Raisef("a value of %s takes %d bytes, and Spark's limit is 2 GiB", v.Type, size)
		}
		body := out.Strings.Allocate(size)
		clear(body)
		writeBody(body, leaf, v.LeafRow(row))
		views[row] = vector.ViewOf(body)
	}
}

// bodySize includes the padding.
func bodySize(v *vector.Vector, row int) (size int) {
	switch kind := v.Type.Kind; {
	case !hasBody(v.Type) || v.IsNull(row):
		return 0
	case kind.HasViews():
		return padded(vector.Values[vector.View](v)[row].Len())
	case kind == vector.Decimal:
		return padded(len(sparkhash.BigIntegerBytes(&[16]byte{}, vector.DecimalAt(v, row))))
	case kind == vector.Struct:
		for _, field := range v.Children {
			if field.Type.MayBeWide() {
				size += decimalRoom
			} else {
				size += bodySize(field, row)
			}
		}
		return size + nullBytes(len(v.Children)) + word*len(v.Children)
	case kind == vector.Map:
		size = word
	}
	for _, elements := range v.Children {
		size += arraySize(elements, int(v.Offsets[row]), int(v.Offsets[row+1]))
	}
	return size
}

func arraySize(elements *vector.Vector, from, to int) int {
	size := word + nullBytes(to-from) + padded((to-from)*slotWidth(elements.Type))
	if hasBody(elements.Type) {
		for row := from; row < to; row++ {
			size += bodySize(elements, row)
		}
	}
	return size
}

// writeBody writes over zeros, and returns the size without padding.
func writeBody(dst []byte, v *vector.Vector, row int) int {
	switch kind := v.Type.Kind; {
	case kind.HasViews():
		return copy(dst, vector.Values[vector.View](v)[row].Bytes())
	case kind == vector.Decimal:
		return copy(dst, sparkhash.BigIntegerBytes(&[16]byte{}, vector.DecimalAt(v, row)))
	case kind == vector.Struct:
		return writeStruct(dst, v.Children, row)
	}
	from, to := int(v.Offsets[row]), int(v.Offsets[row+1])
	if v.Type.Kind == vector.Array {
		return writeArray(dst, v.Children[0], from, to)
	}
	keys := writeArray(dst[word:], v.Children[0], from, to)
	binary.LittleEndian.PutUint64(dst, uint64(keys))
	return word + keys + writeArray(dst[word+keys:], v.Children[1], from, to)
}

// writeSlot writes a value that is not null, with its body at end, and returns the new end.
func writeSlot(dst []byte, slot, end int, v *vector.Vector, row int) int {
	if !hasBody(v.Type) {
		copy(dst[slot:], v.Data[row*v.Width:][:v.Width])
		return end
	}
	size := writeBody(dst[end:], v, row)
	binary.LittleEndian.PutUint64(dst[slot:], uint64(end)<<32|uint64(size))
	return end + padded(size)
}

func writeStruct(dst []byte, fields []*vector.Vector, row int) int {
	slots := nullBytes(len(fields))
	end := slots + word*len(fields)
	for i, field := range fields {
		slot, start := slots+word*i, end
		if field.IsNull(row) {
			dst[i/8] |= 1 << (i % 8)
		} else {
			end = writeSlot(dst, slot, end, field, row)
		}
		if field.Type.MayBeWide() {
			binary.LittleEndian.PutUint32(dst[slot+4:], uint32(start))
			end = start + decimalRoom
		}
	}
	return end
}

func writeArray(dst []byte, elements *vector.Vector, from, to int) int {
	n, width := to-from, slotWidth(elements.Type)
	binary.LittleEndian.PutUint64(dst, uint64(n))
	slots := word + nullBytes(n)
	end := slots + padded(n*width)
	if elements.Nulls == nil && !hasBody(elements.Type) {
		copy(dst[slots:], elements.Data[from*elements.Width:to*elements.Width])
		return end
	}
	for i := range n {
		if elements.IsNull(from + i) {
			dst[word+i/8] |= 1 << (i % 8)
		} else {
			end = writeSlot(dst, slots+width*i, end, elements, from+i)
		}
	}
	return end
}
