package window_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/window"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const budget = 12 << 20

func TestFramesSurviveSpillsAtAnyMoment(t *testing.T) {
	for _, batchRows := range []int{2, 11} {
		h := exectest.New(t)
		h.BatchRows = batchRows
		check := func(frame window.Frame, calls ...window.Call) {
			h.Logf("%+v", frame)
			spec, rows := testRows(h, frame, calls...)
			got := h.Collect(h.Pressed(window.New(h.Env(), spec, h.Pressed(h.Source(spec.Input, rows)))))
			h.RequireRows(withSortedSets(spec, got), reference(spec, rows))
		}
		for _, frame := range frames() {
			check(frame, framedCalls()...)
		}
		for _, offset := range []int{-50, -9, 9, 50} {
			for _, lead := range picks("Lead") {
				check(window.Frame{Lower: window.Edge{Offset: offset}, Upper: window.Edge{Offset: offset}}, lead)
			}
		}
		if h.Ports.SpillFiles == 0 {
			t.Error("nothing spilled")
		}
	}
}

// label descends as the row ascends, so that every row is the maximum of some frame.
func label(row int) string { return fmt.Sprint("longer than a view holds ", 9_999_999-row) }

func TestEveryFrameFinishesWithTenTimesMoreStateThanMemory(t *testing.T) {
	// With what the functions keep, a row takes over 200 bytes. Every key has two rows, and the first value is null.
	const rows, far = 10 * budget / 200, 8 * budget / 200
	const order, farBelow, farAbove, number, fraction, name = 0, 1, 2, 3, 4, 5
	types := []*vector.Type{long, long, long, long, double, text}
	ignoringNulls := call("First", number, long, boolean)
	ignoringNulls.Options = map[string]string{"ignoreNulls": "true"}
	calls := []window.Call{
		call("Sum", number, long, boolean), call("Min", number, long), call("Sum", fraction, double),
		call("VariancePop", fraction, double, double, double), ignoringNulls, call("Max", name, text),
	}
	for _, c := range []struct {
		name  string
		frame window.Frame
		ends  func(row int) (start, end int)
	}{
		{"rows to the end", window.Frame{Upper: after}, func(row int) (int, int) { return row, rows }},
		{"rows far behind", window.Frame{Lower: window.Edge{Offset: -far}, Upper: window.Edge{Offset: 5 - far}},
			func(row int) (int, int) { return row - far, row - far + 6 }},
		{"range to the end", window.Frame{Range: true, Lower: window.Edge{ByValue: true, Column: farBelow}, Upper: after},
			func(row int) (int, int) { return row&^1 - far&^1, rows }},
		{"range far ahead", window.Frame{Range: true, Upper: window.Edge{ByValue: true, Column: farAbove}},
			func(row int) (int, int) { return row &^ 1, row&^1 + far&^1 + 2 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := exectest.NewWithMemory(t, budget)
			input := h.Generated(types, rows, 4096, func(columns []*vector.Builder, row int) {
				for i, value := range [...]int{order: row / 2, farBelow: row/2 - far/2, farAbove: row/2 + far/2, number: row} {
					if i == number && row == 0 {
						columns[i].AppendNulls(1)
					} else {
						columns[i].AppendIntegers([]int64{int64(value)})
					}
				}
				columns[fraction].AppendValue(float64(row))
				columns[name].AppendValue(label(row))
			})
			env, seen := h.Env(), 0
			op := window.New(env, &window.Spec{Input: types, Order: []rowkey.Field{{}}, Frame: c.frame, Calls: calls}, input)
			for out := op.Next(); out != nil; out = op.Next() {
				for i := seen % 7; i < out.Len; i += 97 {
					start, end := c.ends(seen + i)
					if start, end = max(start, 0), min(end, rows); end < 2 {
						continue
					}
					got, sum := vectortest.Rows(out.Slice(i, i+1))[0], int64((start+end-1)*(end-start)/2)
					first := int64(max(start, 1))
					h.RequireRows([]row{slices.Concat(got[name:name+6], got[name+8:])},
						[]row{{label(seen + i), sum, false, first, float64(sum), float64(end - start), first, true, label(start)}})
				}
				seen += out.Len
			}
			if h.RequireSpilledWithin(env, budget); seen != rows || h.Ports.SpillFiles > 200 {
				t.Errorf("%d rows, %d spill files", seen, h.Ports.SpillFiles)
			}
		})
	}
}

func TestSetOfAPartitionLargerThanMemory(t *testing.T) {
	const rows = 10 * budget / 1000
	h, values := exectest.NewWithMemory(t, budget), []any{strings.Repeat("a", 1000), strings.Repeat("b", 1000)}
	spec := &window.Spec{Input: []*vector.Type{text}, Frame: whole, Calls: []window.Call{call("CollectSet", 0, vector.Of(vector.Array, text))}}
	env, seen := h.Env(), 0
	op := window.New(env, spec, h.Generated(spec.Input, rows, 500, func(columns []*vector.Builder, row int) {
		columns[0].AppendValue(values[row/(rows-1)])
	}))
	for out := op.Next(); out != nil; out = op.Next() {
		h.RequireRows(withSortedSets(spec, vectortest.Rows(out.Slice(0, 1))), []row{{values[seen/(rows-1)], values}})
		seen += out.Len
	}
	if h.RequireSpilledWithin(env, budget); seen != rows {
		t.Errorf("%d rows", seen)
	}
}

func TestFewHugeRowsSpill(t *testing.T) {
	const rows, budget = 160, 16 << 20
	h, value := exectest.NewWithMemory(t, budget), func(row int) string { return fmt.Sprint(999-row, strings.Repeat("x", 1<<20)) }
	spec := &window.Spec{Input: []*vector.Type{text}, Frame: window.Frame{Upper: after}, Calls: picks("Last")[:1]}
	spec.Calls[0].Arguments = []int{0}
	env, seen := h.Env(), 0
	op := window.New(env, spec, h.Generated(spec.Input, rows, 1, func(columns []*vector.Builder, row int) { columns[0].AppendValue(value(row)) }))
	for out := op.Next(); out != nil; out = op.Next() {
		for _, got := range vectortest.Rows(out) {
			if got[0] != value(seen) || got[1] != value(rows-1) {
				t.Fatalf("row %d is wrong", seen)
			}
			seen++
		}
	}
	if h.RequireSpilledWithin(env, budget); seen != rows {
		t.Errorf("%d rows", seen)
	}
}

func TestRepeatsOfAHugeResultAreCutIntoBatches(t *testing.T) {
	const rows = 40
	list, huge := vector.Of(vector.Array, long), strings.Repeat("z", 5<<20)
	for _, frame := range []window.Frame{whole, {Lower: before}, {Lower: window.Edge{Offset: -rows}}} {
		for _, c := range []window.Call{call("Max", 0, text), call("Max", 1, list), call("CollectList", 0, vector.Of(vector.Array, text))} {
			h := exectest.NewWithMemory(t, 96<<20)
			spec := &window.Spec{Input: []*vector.Type{text, list}, Frame: frame, Calls: []window.Call{c}}
			op, seen := window.New(h.Env(), spec, h.Generated(spec.Input, rows, rows, func(columns []*vector.Builder, row int) {
				columns[0].AppendValue(huge[:len(huge)*kernel.Bit(row == 0)])
				columns[1].Extend(1)
				columns[1].Fields[0].AppendIntegers(make([]int64, 600_000*kernel.Bit(row == 0)))
				columns[1].Offsets[row+1] = 600_000
			})), 0
			for out := op.Next(); out != nil; out = op.Next() {
				if h.RequireBounded(out); out.Columns[2].Footprint() < 4<<20 {
					t.Fatalf("%s over %+v: row %d lacks the huge value", c.Function, frame, seen)
				}
				seen += out.Len
			}
			if seen != rows {
				t.Errorf("%s over %+v: %d rows", c.Function, frame, seen)
			}
		}
	}
}

func TestAListLargerThanMemoryNamesTheOperator(t *testing.T) {
	h, value := exectest.NewWithMemory(t, budget), strings.Repeat("x", 10_000)
	spec := &window.Spec{Input: []*vector.Type{text}, Frame: whole, Calls: []window.Call{call("CollectList", 0, vector.Of(vector.Array, text))}}
	input := h.Generated(spec.Input, 10_000, 100, func(columns []*vector.Builder, _ int) { columns[0].AppendValue(value) })
	var failure *fault.Error
	err := fault.Catch(func() { window.New(h.NewEnv("window", 0), spec, input).Next() })
	if !errors.As(err, &failure) || failure.Code != fault.OutOfMemory || failure.Subject != "window" {
		t.Errorf("got %v", err)
	}
}
