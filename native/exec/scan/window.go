package scan

import (
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A window is a run of rows that filters narrow, stage by stage. It decodes a column when that is first asked
// for, and only for the rows that remain.
type window struct {
	account *memory.Account
	columns []column
	first   int64
	// size is how many rows the window spans, and count how many remain.
	size, count int
	// stages[:depth] are the narrowings so far.
	stages []stage
	depth  int
}

type stage struct {
	// kept are the positions, among the rows before this stage, of those after it.
	kept []int32
	// remaining are those of the rows that remained when the window's depth was knownAt.
	remaining []int32
	knownAt   int
}

type column struct {
	// A column is stored in the file, or else has the constant value in every row.
	stored     *parquet.Column
	reader     *parquet.Reader
	constant   *vector.Builder
	isFiltered bool

	// decoded has the rows that remained when the window's depth was decodedAt.
	decoded   *vector.Vector
	decodedAt int
	repeated  vector.Vector
	selector  *vector.Selector
	flat      *vector.Builder
}

func (w *window) init(account *memory.Account, types []*vector.Type) {
	w.account = account
	for _, t := range types {
		w.columns = append(w.columns, column{
			constant: vector.NewBuilder(account, t), flat: vector.NewBuilder(account, t), selector: vector.NewSelector(account),
		})
	}
}

// setConstant gives every row the value of a vector's only row, or null if the vector is nil.
func (c *column) setConstant(value *vector.Vector) {
	c.constant.Reset()
	if value == nil {
		c.constant.AppendNulls(1)
	} else {
		c.constant.Append(value, nil)
	}
	c.constant.Freeze()
}

func (w *window) moveTo(first int64, size int) {
	w.first, w.size, w.count, w.depth = first, size, size, 0
	for i := range w.columns {
		w.columns[i].decoded = nil
	}
}

// moveOver makes the window a batch that holds its first columns.
func (w *window) moveOver(batch *vector.Batch) {
	w.moveTo(0, batch.Len)
	for i, v := range batch.Columns {
		w.columns[i].decoded, w.columns[i].decodedAt = v, 0
	}
}

// narrow keeps the remaining rows at the given positions, which must stay unchanged until the window moves.
func (w *window) narrow(kept []int32) {
	if len(kept) == w.count {
		return
	}
	if w.depth == len(w.stages) {
		w.stages = append(w.stages, stage{})
	}
	w.stages[w.depth].kept, w.stages[w.depth].knownAt = kept, 0
	w.depth++
	w.count = len(kept)
}

// remainingOf returns where the remaining rows were at an earlier depth, or nil if they are the same rows.
func (w *window) remainingOf(depth int) []int32 {
	if depth == w.depth {
		return nil
	}
	s := &w.stages[depth]
	if depth == w.depth-1 {
		return s.kept
	}
	if s.knownAt != w.depth {
		s.remaining, s.knownAt = memory.Resize(w.account, s.remaining, w.count), w.depth
		kernel.Gather(s.remaining, s.kept, w.remainingOf(depth+1))
	}
	return s.remaining
}

// values returns a column's remaining rows, of which there must be some.
func (w *window) values(position int) *vector.Vector {
	c := &w.columns[position]
	switch {
	case c.decoded == nil && c.stored == nil:
		c.repeated = vector.Constant(&c.constant.Vector, w.count)
		return &c.repeated
	case c.decoded == nil:
		c.decoded, c.decodedAt = c.reader.Read(w.first, w.size, w.remainingOf(0)), w.depth
		return c.decoded
	case c.decodedAt == w.depth:
		return c.decoded
	default:
		return c.selector.Select([]*vector.Vector{c.decoded}, w.remainingOf(c.decodedAt))[0]
	}
}

// output is values in the form that suits the operators above. Few gain by a dictionary of numbers, and
// each would have to look its values up again.
func (w *window) output(position int) *vector.Vector {
	v, c := w.values(position), &w.columns[position]
	if kind := v.Type.Kind; c.isFiltered || c.stored == nil || kind.HasViews() || kind.IsNested() {
		return v
	}
	return c.flat.Flatten(v)
}
