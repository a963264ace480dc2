package window

import (
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// boundaries finds the rows whose keys differ from those of the row before, a column at a time.
type boundaries struct {
	account *memory.Account
	columns []int
	started bool
	last    *vector.Table // the keys of the last row seen
	flat    *vector.Table
	differs []bool
}

func newBoundaries(account *memory.Account, input []*vector.Type, columns []int) *boundaries {
	types := vector.Pick(nil, input, columns)
	return &boundaries{account: account, columns: columns, last: vector.NewTable(account, types), flat: vector.NewTable(account, types)}
}

// mark sets marks at each such row of the next batch, and leaves the others as they are.
func (b *boundaries) mark(batch *vector.Batch, marks []bool) {
	marks[0] = marks[0] || !b.started
	for i, column := range b.columns {
		keys, last := batch.Columns[column], b.last.Builders[i]
		marks[0] = marks[0] || rowkey.Compare(keys, 0, &last.Vector, 0) != 0
		last.Reset()
		last.Append(keys.Slice(batch.Len-1, batch.Len), nil)
		if keys.Type.Kind.IsNested() {
			for row := 1; row < len(marks); row++ {
				marks[row] = marks[row] || rowkey.Compare(keys, row, keys, row-1) != 0
			}
		} else {
			b.markValues(b.flat.Builders[i].Flatten(keys), marks[1:])
		}
	}
	b.started = true
}

// markValues sets marks[i] where rows i and i+1 of a flat vector differ.
func (b *boundaries) markValues(keys *vector.Vector, marks []bool) {
	b.differs = memory.Resize(b.account, b.differs, len(marks))
	differs, n := b.differs, len(marks)
	switch kind := keys.Type.Kind; {
	case kind.HasViews():
		views := vector.Values[vector.View](keys)
		for i := range differs {
			differs[i] = !marks[i] && !views[i].Equal(&views[i+1])
		}
	case kind == vector.Float32:
		compareFloats(differs, vector.Values[float32](keys))
	case kind == vector.Float64:
		compareFloats(differs, vector.Values[float64](keys))
	case keys.Width == 1:
		compareValues(differs, vector.Values[int8](keys))
	case keys.Width == 2:
		compareValues(differs, vector.Values[int16](keys))
	case keys.Width == 4:
		kernel.Equal(differs, vector.Values[int32](keys)[:n], vector.Values[int32](keys)[1:], false)
	case keys.Width == 8:
		kernel.Equal(differs, vector.Values[int64](keys)[:n], vector.Values[int64](keys)[1:], false)
	default:
		compareValues(differs, vector.Values[kernel.Int128](keys))
	}
	if nulls := keys.Nulls; nulls != nil {
		for i := range differs {
			before, after := kernel.Bit(nulls[i]), kernel.Bit(nulls[i+1])
			differs[i] = (before^after)|kernel.Bit(differs[i])&^after != 0
		}
	}
	for i, differ := range differs {
		marks[i] = kernel.Bit(marks[i])|kernel.Bit(differ) != 0
	}
}

func compareValues[T comparable](differs []bool, values []T) {
	for i := range differs {
		differs[i] = values[i] != values[i+1]
	}
}

// compareFloats has NaN equal to itself, and both zeros equal.
func compareFloats[T float32 | float64](differs []bool, values []T) {
	for i := range differs {
		a, b := float64(values[i]), float64(values[i+1])
		differs[i] = a != b && (!math.IsNaN(a) || !math.IsNaN(b))
	}
}
