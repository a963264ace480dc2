package sparkhash

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	chunkRows = 256
	// Once only one in so many rows has elements left, those rows are finished one by one.
	fewRowsRatio = 8
)

// A mixer hashes nested values a field or an element at a time. One row's hash is a chain of multiplications,
// and those of many rows overlap.
type mixer[H int32 | int64] struct {
	*Function[H]
	// The rows that take part at this depth: where each one's hash goes, that hash, and its value's row.
	places, rows [chunkRows]int32
	hashes       [chunkRows]H
	longs        [chunkRows]int64
	deeper       *mixer[H]
}

func (f *Function[H]) mixNested(hashes []H, column *vector.Vector) {
	m := &mixer[H]{Function: f}
	for from := 0; from < len(hashes); from += chunkRows {
		// An explode or a join repeats a row's columns together, and then both the seed and the value repeat.
		chunk, last, lastRow, lastSeed := hashes[from:min(from+chunkRows, len(hashes))], -1, -1, H(0)
		for i, seed := range chunk {
			row := column.LeafRow(from + i)
			last += kernel.Bit(row != lastRow) | kernel.Bit(seed != lastSeed)
			m.places[i], m.rows[last], m.hashes[last] = int32(last), int32(row), seed
			lastRow, lastSeed = row, seed
		}
		m.below().mix(m.hashes[:last+1], column.Leaf(), m.rows[:last+1])
		kernel.Gather(chunk, m.hashes[:], m.places[:len(chunk)])
	}
}

func (m *mixer[H]) below() *mixer[H] {
	if m.deeper == nil {
		m.deeper = &mixer[H]{Function: m.Function}
	}
	return m.deeper
}

// mix folds some rows of a flat vector into their hashes.
func (m *mixer[H]) mix(hashes []H, v *vector.Vector, rows []int32) {
	if v.Nulls == nil {
		m.mixPresent(hashes, v, rows)
		return
	}
	n := 0
	for i, row := range rows {
		m.places[n], m.rows[n], m.hashes[n] = int32(i), row, hashes[i]
		n += kernel.Bit(!v.Nulls[row])
	}
	m.below().mixPresent(m.hashes[:n], v, m.rows[:n])
	kernel.Scatter(hashes, m.hashes[:n], m.places[:n])
}

func (m *mixer[H]) mixPresent(hashes []H, v *vector.Vector, rows []int32) {
	switch t := v.Type; {
	case t.Kind == vector.Struct:
		for _, field := range v.Children {
			m.mix(hashes, field, rows)
		}
	case t.Kind.IsNested():
		m.mixElements(hashes, v, rows)
	case t.IsInteger() && v.Width == 8:
		kernel.Gather(m.longs[:], vector.Values[int64](v), rows)
		m.ofInt64s(hashes, m.longs[:len(rows)])
	case t.IsInteger() && v.Width == 4:
		kernel.Gather(m.rows[:], vector.Values[int32](v), rows)
		m.ofInt32s(hashes, m.rows[:len(rows)])
	case t.Kind.HasViews():
		views := vector.Values[vector.View](v)
		for i, row := range rows {
			hashes[i] = m.ofBytes(hashes[i], views[row].Bytes())
		}
	default:
		for i, row := range rows {
			hashes[i] = m.value(hashes[i], v, int(row))
		}
	}
}

// mixElements takes the first element of every row, then the second of those that have one, and so on.
func (m *mixer[H]) mixElements(hashes []H, v *vector.Vector, rows []int32) {
	for position := int32(0); ; position++ {
		n := 0
		for i, row := range rows {
			m.places[n], m.rows[n], m.hashes[n] = int32(i), v.Offsets[row]+position, hashes[i]
			n += kernel.Bit(v.Offsets[row]+position < v.Offsets[row+1])
		}
		if n <= max(len(rows)/fewRowsRatio, 2) {
			for i, place := range m.places[:n] {
				hashes[place] = m.elements(hashes[place], v, int(m.rows[i]), int(v.Offsets[rows[place]+1]))
			}
			return
		}
		for _, part := range v.Children {
			m.below().mix(m.hashes[:n], part, m.rows[:n])
		}
		kernel.Scatter(hashes, m.hashes[:n], m.places[:n])
	}
}
