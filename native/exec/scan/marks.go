package scan

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// markingRows is how many entries of a dictionary are tested at a time.
	markingRows = 4096
	// A key filter may narrow, so its marks are renewed once they have served this many rows per entry.
	markLifetime = 64
)

// entryMarks says which entries of one dictionary pass a step, and whether null does.
type entryMarks struct {
	dictionary uint64
	entries    []bool
	null       bool
	served     int
	nullValue  *vector.Builder
}

// mark brings a step's marks up to date with a dictionary of its column.
func (f *filter) mark(s *step, dictionary *vector.Vector) {
	m := &s.marks
	isStale := s.keys != nil && m.served > markLifetime*max(dictionary.Len, f.env.BatchRows)
	if m.dictionary == dictionary.ID && !isStale {
		return
	}
	m.dictionary, m.served = dictionary.ID, 0
	m.entries = memory.Resize(f.env.Memory, m.entries, dictionary.Len)
	for from := 0; from < dictionary.Len; from += markingRows {
		to := min(from+markingRows, dictionary.Len)
		f.test(s, dictionary.Slice(from, to), m.entries[from:to])
	}
	if m.nullValue == nil {
		m.nullValue = vector.NewBuilder(f.env.Memory, dictionary.Type)
		m.nullValue.AppendNulls(1)
	}
	var null [1]bool
	f.test(s, &m.nullValue.Vector, null[:])
	m.null = null[0]
}

// test sets whether each of the values passes a step.
func (f *filter) test(s *step, values *vector.Vector, passes []bool) {
	kernel.Fill(passes, true)
	keepOnly := func(rows []int32) {
		next := int32(0)
		for _, row := range rows {
			clear(passes[next:row])
			next = row + 1
		}
		clear(passes[next:])
	}
	if s.keys != nil {
		keepOnly(f.selectKeys(s, values))
	}
	for _, c := range s.conjuncts {
		batch := f.emptyBatch(values.Len)
		batch.Columns[s.columns[0]] = values
		keepOnly(c.selectRows(batch))
	}
}

// selectRows writes to dst the rows of a dictionary vector that pass, and returns that part of dst.
func (m *entryMarks) selectRows(dst []int32, v *vector.Vector) []int32 {
	m.served += v.Len
	if v.Nulls != nil && m.null {
		n := 0
		for i, null := range v.Nulls {
			dst[n] = int32(i)
			n += kernel.Bit(null) | kernel.Bit(m.entries[v.Indices[i]])
		}
		return dst[:n]
	}
	rows := kernel.MarkedPositions(dst, v.Indices, m.entries)
	if v.Nulls == nil {
		return rows
	}
	n := 0
	for _, row := range rows {
		*kernel.At(rows, n) = row
		n += kernel.Bit(!*kernel.At(v.Nulls, row))
	}
	return rows[:n]
}
