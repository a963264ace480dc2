package parquet

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Reader reads one column of one row group, from front to back. Its memory goes with its account.
type Reader struct {
	file   *File
	flat   *flatReader
	nested *nestedReader
}

// NewReader returns a reader that has read nothing yet.
func (g *RowGroup) NewReader(account *memory.Account, column *Column) *Reader {
	if column.Type.Kind.IsNested() {
		return &Reader{file: g.file, nested: newNestedReader(account, g, column)}
	}
	flat := &flatReader{}
	flat.init(account, g, column)
	return &Reader{file: g.file, flat: flat}
}

// Read returns some of the n rows from first on: those at the ascending positions, or all if that is nil.
// The next call must start at first+n or later, and ends the vector's life. No page is read for the rows
// that are left out. A column with a dictionary comes as a dictionary vector where it can.
func (r *Reader) Read(first int64, n int, positions []int32) (v *vector.Vector) {
	r.file.guard(func() {
		if r.flat != nil {
			v = r.flat.read(first, n, positions)
		} else {
			v = r.nested.read(first, n, positions)
		}
	})
	return v
}

// Dictionary returns the dictionary of a column for which the row group's HasOnlyDictionaryPages is true.
func (r *Reader) Dictionary() *vector.Vector {
	r.file.guard(r.flat.start)
	return r.flat.dictionary
}

// A flatReader reads a column in which each entry is a row.
type flatReader struct {
	collector
	// The page holds the rows pageStart:pageEnd.
	pageStart, pageEnd int64
	shifted            []int32
}

func (r *flatReader) turnTo(row int64) {
	if row < r.pageEnd {
		return
	}
	if r.locations != nil {
		r.pageEnd = r.jumpTo(row)
	}
	for row >= r.pageEnd {
		r.pageStart = r.pageEnd
		r.pageEnd += int64(r.nextHeader())
	}
	r.load(int(r.pageEnd - r.pageStart))
}

func (r *flatReader) read(first int64, n int, positions []int32) *vector.Vector {
	r.begin()
	for row, end := first, first+int64(n); row < end; {
		if positions == nil {
			r.turnTo(row)
		} else {
			r.turnTo(first + int64(positions[0]))
		}
		row = max(row, r.pageStart)
		r.skipEntries(int(row-r.pageStart) - r.nextEntry)
		span := int(min(end, r.pageEnd) - row)
		r.nextEntry += span
		if positions == nil && span == n && r.hasNoNulls && !r.isIndexed {
			r.out = r.nextValues(n)
			return &r.out
		}
		var wanted []int32
		if positions != nil {
			wanted, positions = r.splitPositions(positions, int32(row-first), int32(span))
		}
		if r.hasNoNulls {
			r.take(span, wanted)
		} else {
			r.takeOptional(span, wanted)
		}
		if row += int64(span); wanted != nil && len(positions) == 0 {
			break
		}
	}
	return r.finish(true)
}

// takeOptional is take for a page with nulls.
func (r *flatReader) takeOptional(n int, positions []int32) {
	switch values := r.presence.read(r.account, &r.definitions, n); {
	case values == n:
		r.take(n, positions)
	case positions == nil:
		nulls := r.extendNulls(n)
		r.presence.all(nulls)
		r.takeEach(nulls)
	default:
		nulls := r.extendNulls(len(positions))
		r.presence.pick(nulls, r.ranks, positions)
		r.takeNullable(values)
	}
}

// splitPositions returns the positions before start+span, counted from start, and the others.
func (r *flatReader) splitPositions(positions []int32, start, span int32) (inside, after []int32) {
	n, _ := slices.BinarySearch(positions, start+span)
	inside, after = positions[:n], positions[n:]
	if start == 0 {
		return inside, after
	}
	r.shifted = memory.Resize(r.account, r.shifted, n)
	for i, position := range inside {
		r.shifted[i] = position - start
	}
	return r.shifted, after
}
