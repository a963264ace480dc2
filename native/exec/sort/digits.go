package sort

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// loadedRows is how many values are read at a time, so that they stay in the processor's cache.
const loadedRows = 2048

// A part is what a digit reads of its column.
type part uint8

const (
	nullFlag part = iota
	value         // of a wide decimal, its high half
	lowHalf
)

// A digit is an integer that a row sorts by. Less its minimum, it takes only the bits that its range
// needs, so that several columns often share one word.
type digit struct {
	column  *vector.Vector
	part    part
	minimum int64
	flip    uint64 // all ones if descending
	bits    int
}

// A piece is the bits of a digit that fall in one word: digit.bits of them, moved from one place to another.
type piece struct {
	digit
	from, to int
}

type word []piece

// appendDigits adds the digits of one field. It overwrites the values of null rows, so that those tie.
func (r *ranker) appendDigits(digits []digit, column *vector.Vector, field rowkey.Field, entries []uint64) []digit {
	if kernel.AnyTrue(column.Nulls) {
		model := slices.Index(column.Nulls, false)
		if model < 0 {
			return digits
		}
		for row, null := range column.Nulls {
			if null {
				copy(column.Data[row*column.Width:], column.Data[model*column.Width:][:column.Width])
			}
		}
		digits = append(digits, r.newDigit(column, nullFlag, field.NullsFirst, entries))
	}
	digits = append(digits, r.newDigit(column, value, field.Descending, entries))
	if column.Width == 16 {
		digits = append(digits, r.newDigit(column, lowHalf, field.Descending, entries))
	}
	return digits
}

func (r *ranker) newDigit(column *vector.Vector, p part, descending bool, entries []uint64) digit {
	d := digit{column: column, part: p, flip: -uint64(kernel.Bit(descending))}
	minimum, maximum := int64(math.MaxInt64), int64(math.MinInt64)
	for chunk := range slices.Chunk(entries, loadedRows) {
		for _, value := range r.read(&d, chunk) {
			minimum, maximum = min(minimum, value), max(maximum, value)
		}
	}
	d.minimum, d.bits = minimum, bits.Len64(uint64(maximum-minimum))
	return d
}

// packWords lays the digits' bits end to end, in the room that entries have above rowBits.
func packWords(digits []digit, rowBits int) (words []word) {
	free := 0
	for _, d := range digits {
		for left := d.bits; left > 0; {
			if free == 0 {
				words, free = append(words, nil), 64-rowBits
			}
			d.bits = min(left, free)
			left, free = left-d.bits, free-d.bits
			words[len(words)-1] = append(words[len(words)-1], piece{d, left, rowBits + free})
		}
	}
	return words
}

func (r *ranker) loadWord(entries []uint64, w word) {
	for len(entries) > 0 {
		chunk := entries[:min(len(entries), loadedRows)]
		entries = entries[len(chunk):]
		kept := r.rowMask
		for i := range w {
			p := &w[i]
			minimum, flip, mask, from, to := p.minimum, p.flip, uint64(1)<<p.bits-1, uint(p.from)&63, uint(p.to)&63
			for j, value := range r.read(&p.digit, chunk)[:len(chunk)] {
				chunk[j] = chunk[j]&kept | (uint64(value-minimum)^flip)>>from&mask<<to
			}
			kept = math.MaxUint64
		}
	}
}

// read returns the digit of each entry's row, in the ranker's scratch.
func (r *ranker) read(d *digit, entries []uint64) []int64 {
	dst, column, rowMask := memory.Cast[int64](r.scratch)[:len(entries)], d.column, r.rowMask
	switch kind := column.Type.Kind; {
	case d.part == nullFlag:
		readIntegers(dst, memory.Cast[int8](column.Nulls), entries, rowMask)
	case kind == vector.Float64:
		for i, entry := range entries {
			dst[i] = rowkey.OrderedFloat64(*kernel.At(vector.Values[float64](column), entry&rowMask))
		}
	case kind == vector.Float32:
		for i, entry := range entries {
			dst[i] = int64(rowkey.OrderedFloat32(*kernel.At(vector.Values[float32](column), entry&rowMask)))
		}
	case d.part == lowHalf:
		for i, entry := range entries {
			dst[i] = int64(kernel.At(vector.Values[kernel.Int128](column), entry&rowMask).Lo) ^ math.MinInt64
		}
	case column.Width == 16:
		for i, entry := range entries {
			dst[i] = kernel.At(vector.Values[kernel.Int128](column), entry&rowMask).Hi
		}
	case column.Width == 8:
		readIntegers(dst, vector.Values[int64](column), entries, rowMask)
	case column.Width == 4:
		readIntegers(dst, vector.Values[int32](column), entries, rowMask)
	case column.Width == 2:
		readIntegers(dst, vector.Values[int16](column), entries, rowMask)
	default:
		readIntegers(dst, vector.Values[int8](column), entries, rowMask)
	}
	return dst
}

func readIntegers[T int8 | int16 | int32 | int64](dst []int64, values []T, entries []uint64, rowMask uint64) {
	for i, entry := range entries[:len(dst)] {
		dst[i] = int64(*kernel.At(values, entry&rowMask))
	}
}
