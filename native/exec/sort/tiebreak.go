package sort

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

var flagType = vector.Of(vector.Bool)

// A tieBreaker is a field that Spark computes only for rows that tie on all earlier ones. A flag column
// before it in the order puts the rows where it failed first among their ties.
type tieBreaker struct {
	column, flagColumn int
	earlier            []rowkey.Field
	flags              *vector.Builder
	failure            error // the first
}

type flagger struct {
	input       exec.Operator
	tieBreakers []*tieBreaker
	out         vector.Batch
}

type tieChecker struct {
	sorted      exec.Operator
	tieBreakers []*tieBreaker
	wanted      int
	previous    *vector.Table // the last row of the batch before
}

// NewWithTieBreakers is NewTopN, or New if the limit is math.MaxInt, for input whose lazy columns may have
// failures. One is raised only if the order of two rows depends on that value.
func NewWithTieBreakers(env *exec.Env, input exec.Operator, types []*vector.Type, fields []rowkey.Field,
	limit int, lazy []int) exec.Operator {
	// The sorter's account may be spilling on another thread while these operators run.
	account := env.Pool.NewAccount("sort keys")
	env.OnClose(account.Close)
	flagged, flaggedTypes := &flagger{input: input}, slices.Clone(types)
	var order []rowkey.Field
	for i, field := range fields {
		if slices.Contains(lazy, field.Column) {
			flagged.tieBreakers = append(flagged.tieBreakers, &tieBreaker{
				column: field.Column, flagColumn: len(flaggedTypes), earlier: fields[:i],
				flags: vector.NewBuilder(account, flagType),
			})
			order = append(order, rowkey.Field{Column: len(flaggedTypes), Descending: true})
			flaggedTypes = append(flaggedTypes, flagType)
		}
		order = append(order, field)
	}
	checker := &tieChecker{tieBreakers: flagged.tieBreakers, wanted: limit, previous: vector.NewTable(account, flaggedTypes)}
	if limit == math.MaxInt {
		checker.sorted = New(env, flagged, flaggedTypes, order)
	} else {
		// One more row shows whether the last one wanted has a tie.
		checker.sorted = NewTopN(env, flagged, flaggedTypes, order, limit+1)
	}
	return exec.NewPick(checker, exec.Columns(0, len(types)))
}

func (f *flagger) Next() *vector.Batch {
	batch := f.input.Next()
	if batch == nil {
		return nil
	}
	f.out = vector.Batch{Columns: append(f.out.Columns[:0], batch.Columns...), Len: batch.Len}
	for _, t := range f.tieBreakers {
		flags := vector.Start[bool](t.flags, batch.Len)
		clear(flags)
		for row, failure := range batch.Columns[t.column].Failures {
			if flags[row] = failure != nil; t.failure == nil {
				t.failure = failure
			}
		}
		f.out.Columns = append(f.out.Columns, &t.flags.Vector)
	}
	return &f.out
}

// PushFilter takes the top-N's bound, which is on the first field and so never on a flag.
func (f *flagger) PushFilter(column int, filter exec.KeyFilter) {
	exec.PushFilter(f.input, column, filter)
}

func (c *tieChecker) Next() *vector.Batch {
	batch := c.sorted.Next()
	if batch == nil {
		return nil
	}
	for _, t := range c.tieBreakers {
		if t.failure == nil {
			continue
		}
		if c.previous.Len > 0 {
			t.check(&c.previous.Batch, 0, batch, 0)
		}
		for row := range batch.Len - 1 {
			t.check(batch, row, batch, row+1)
		}
	}
	c.previous.Reset()
	c.previous.Append(batch, []int32{int32(batch.Len - 1)})
	n := min(batch.Len, c.wanted)
	if c.wanted -= n; n == 0 {
		return nil
	}
	return batch.Slice(0, n)
}

// check raises if the field failed on row i of a, which ties with its successor, row j of b.
func (t *tieBreaker) check(a *vector.Batch, i int, b *vector.Batch, j int) {
	flags := a.Columns[t.flagColumn]
	if !vector.Values[bool](flags.Leaf())[flags.LeafRow(i)] {
		return
	}
	for _, field := range t.earlier {
		if rowkey.Compare(a.Columns[field.Column], i, b.Columns[field.Column], j) != 0 {
			return
		}
	}
	fault.Raise(t.failure)
}
