package aggregate

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A source names the rows of a column that an accumulator takes.
type source struct {
	column    int
	filter    int
	withNulls bool
}

// input is the batch in hand, and the scratch space that the accumulators use in turn.
type input struct {
	batch  *vector.Batch
	groups []int32 // of each row
	global bool    // there are no keys, and one group
	// earlierGroups and totalGroups count the groups before and with this batch.
	earlierGroups, totalGroups int

	account    *memory.Account
	selector   *vector.Selector
	columns    []*vector.Vector
	skip       []bool
	rows, kept []int32
	words      []int64
}

// skipped marks the rows that fail a filter or have a null in one of columns. It is nil if there are none.
func (in *input) skipped(filter int, columns ...int) []bool {
	var skip []bool
	if filter != NoFilter {
		in.skip = memory.Resize(in.account, in.skip, in.batch.Len)
		skip = in.skip
		condition := in.batch.Columns[filter]
		for row, value := range in.integers(condition) {
			skip[row] = value == 0
		}
		if condition.Nulls != nil {
			kernel.Or(skip, skip, condition.Nulls)
		}
	}
	for _, column := range columns {
		switch nulls := in.batch.Columns[column].Nulls; {
		case nulls == nil:
		case skip == nil:
			skip = nulls
		default:
			in.skip = memory.Resize(in.account, in.skip, in.batch.Len)
			kernel.Or(in.skip, skip, nulls)
			skip = in.skip
		}
	}
	if skip != nil && !kernel.AnyTrue(skip) {
		return nil
	}
	return skip
}

func (in *input) skippedBy(s source) []bool {
	if s.withNulls {
		return in.skipped(s.filter)
	}
	return in.skipped(s.filter, s.column)
}

// take returns a source's values and their groups, valid until the next call.
func (in *input) take(s source) (*vector.Vector, []int32) {
	columns, groups := in.takeUnless(in.skippedBy(s), s.column)
	return columns[0], groups
}

// takeUnless returns the rows of columns that are not marked in skip, and their groups.
func (in *input) takeUnless(skip []bool, columns ...int) ([]*vector.Vector, []int32) {
	if in.columns = vector.Pick(in.columns, in.batch.Columns, columns); skip == nil {
		return in.columns, in.groups
	}
	in.rows = memory.Resize(in.account, in.rows, len(skip))
	rows := kernel.Positions(in.rows, skip, false)
	in.kept = memory.Resize(in.account, in.kept, len(rows))
	kernel.Gather(in.kept, in.groups, rows)
	return in.selector.Select(in.columns, rows), in.kept
}

func (in *input) integers(v *vector.Vector) []int64 {
	in.words = memory.Resize(in.account, in.words, v.Len)
	return vector.Integers(v, in.words)
}

// floats returns numbers of any type but decimal as Spark casts them to double.
func (in *input) floats(v *vector.Vector) []float64 {
	words := in.integers(v)
	if v.Type.Kind == vector.Float64 {
		return memory.Cast[float64](words)
	}
	floats := memory.Cast[float64](in.words)
	if v.Type.Kind == vector.Float32 {
		halves := memory.Cast[float32](words)
		for i := range floats {
			floats[i] = float64(halves[2*i])
		}
		return floats
	}
	for i, word := range words {
		floats[i] = float64(word)
	}
	return floats
}
