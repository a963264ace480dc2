package window_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/window"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	boolean, integer = vector.Of(vector.Bool), vector.Of(vector.Int32)
	long, double     = vector.Of(vector.Int64), vector.Of(vector.Float64)
	text, wide       = vector.Of(vector.String), vector.DecimalOf(30, 0)

	before, after = window.Edge{Offset: window.UnboundedPreceding}, window.Edge{Offset: window.UnboundedFollowing}
	whole         = window.Frame{Lower: before, Upper: after}
)

// The columns of testRows.
const (
	group = iota
	key
	keyLess3
	keyPlus2
	longs
	quarters
	texts
	decimals
)

func testRows(h *exectest.Harness, frame window.Frame, calls ...window.Call) (*window.Spec, []row) {
	spec := &window.Spec{
		Input:     []*vector.Type{long, integer, integer, integer, long, double, text, wide},
		Partition: []int{group}, Order: rowkeytest.RandomFields(h.Rand, key), Frame: frame, Calls: calls,
	}
	rows, sign := vectortest.RandomRows(h.Rand, spec.Input, 260), int64(1)
	if spec.Order[0].Descending {
		sign = -1
	}
	for i, r := range rows {
		r[group], r[quarters] = []int64{0, 0, 40, h.Rand.Int64N(80)}[h.Rand.IntN(4)], float64(h.Rand.IntN(99))/4
		if k := h.Rand.Int64N(40); r[key] != nil {
			r[key], r[keyLess3], r[keyPlus2] = k, k-3*sign, k+2*sign
		} else {
			r[keyLess3], r[keyPlus2] = nil, nil
		}
		if i%5 == 0 && r[group] != int64(0) { // The first nulls come late.
			r[quarters] = nil
		}
	}
	return spec, sorted(spec, rows)
}

func call(function string, column int, output ...*vector.Type) window.Call {
	return window.Call{Function: function, Arguments: []int{column}, Output: output, Options: map[string]string{"evalMode": "TRY"}}
}

func picks(function string) (calls []window.Call) {
	for _, ignoreNulls := range []string{"true", "false"} {
		c := call(function, texts, text, boolean)
		c.Options = map[string]string{"ignoreNulls": ignoreNulls, "n": "3"}
		calls = append(calls, c)
	}
	return calls
}

func run(h *exectest.Harness, spec *window.Spec, rows []row) []row {
	return h.Collect(window.New(h.Env(), spec, h.Source(spec.Input, rows)))
}

func frames() (all []window.Frame) {
	byRows := []window.Edge{before, {Offset: -30}, {Offset: -2}, {}, {Offset: 1}, {Offset: 25}, after}
	byRange := []window.Edge{before, {ByValue: true, Column: keyLess3}, {}, {ByValue: true, Column: keyPlus2}, after}
	for kind, edges := range [][]window.Edge{byRows, byRange} {
		for i, lower := range edges[:len(edges)-1] {
			for _, upper := range edges[max(i, 1):] {
				all = append(all, window.Frame{Range: kind == 1, Lower: lower, Upper: upper})
			}
		}
	}
	return all
}

func framedCalls() []window.Call {
	return slices.Concat(picks("First"), picks("Last"), picks("NthValue"), []window.Call{
		call("CollectList", texts, vector.Of(vector.Array, text)), call("CollectSet", key, vector.Of(vector.Array, integer)),
		call("Count", texts, long), call("Sum", longs, long, boolean), call("Sum", quarters, double),
		call("Sum", decimals, vector.DecimalOf(38, 0), boolean),
		call("Min", longs, long), call("Max", key, integer), call("Min", texts, text), call("Max", decimals, wide),
	})
}

func TestFrames(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, frame := range frames() {
			h.Logf("%+v", frame)
			spec, rows := testRows(h, frame, framedCalls()...)
			h.RequireRows(withSortedSets(spec, run(h, spec, rows)), reference(spec, rows))
		}
	})
}

func TestLeadAndLag(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, offset := range []int{-1000, -9, -1, 0, 1, 9, 1000} {
			for _, lead := range picks("Lead") {
				spec, rows := testRows(h, window.Frame{Lower: window.Edge{Offset: offset}, Upper: window.Edge{Offset: offset}}, lead)
				h.RequireRows(run(h, spec, rows), reference(spec, rows))
			}
		}
	})
}

func TestVariance(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, frame := range frames()[:14] {
			spec, rows := testRows(h, frame, call("VariancePop", quarters, double, double, double))
			spec.Partition, spec.Order = nil, nil
			for i, got := range run(h, spec, rows) {
				var n, sum, squares float64
				for _, value := range valuesOf(spec.Calls[0], frameOf(spec, rows, i)) {
					n, sum, squares = n+1, sum+value.(float64), squares+value.(float64)*value.(float64)
				}
				for field, want := range []float64{n, sum / max(n, 1), squares - sum*sum/max(n, 1)} {
					if value := got[len(spec.Input)+field].(float64); !(math.Abs(value-want) <= 1e-9*(1+want)) {
						h.Fatalf("%+v, row %d, field %d: got %v, want %v", frame, i, field, value, want)
					}
				}
			}
		}
	})
}

func TestFloatSumForgetsWhatLeftTheFrame(t *testing.T) {
	h, rows := exectest.New(t), slices.Repeat([]row{{1.0}}, 300)
	rows[10], rows[20] = row{1e30}, row{math.Inf(1)}
	spec := &window.Spec{Input: []*vector.Type{double}, Calls: []window.Call{call("Sum", 0, double)}}
	spec.Frame.Lower.Offset = -99
	h.RequireRows(run(h, spec, rows)[120:], slices.Repeat([]row{{1.0, 100.0}}, 180))
}

func TestRanksByKeysOfEveryType(t *testing.T) {
	calls := []window.Call{call("RowNumber", 0, integer), call("Rank", 0, integer), call("DenseRank", 0, integer)}
	exectest.Run(t, func(h *exectest.Harness) {
		for _, keyType := range vectortest.Types() {
			if keyType.Kind == vector.Map {
				continue
			}
			spec := &window.Spec{
				Input: []*vector.Type{boolean, keyType, keyType}, Partition: []int{0, 1},
				Order: rowkeytest.RandomFields(h.Rand, 2), Calls: calls,
			}
			rows := sorted(spec, vectortest.RandomRows(h.Rand, spec.Input, 300))
			h.RequireRows(run(h, spec, rows), reference(spec, rows))
		}
	})
}

func TestPrunerKeepsTheRowsWithinTheLimit(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, function := range []string{"RowNumber", "Rank", "DenseRank"} {
			for _, column := range []int{key, texts, decimals} {
				spec, rows := testRows(h, whole, call(function, 0, integer))
				spec.Order, spec.Partition = rowkeytest.RandomFields(h.Rand, column), spec.Partition[:h.Rand.IntN(2)]
				h.Rand.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
				top := func(rows []row) []row {
					return slices.DeleteFunc(reference(spec, sorted(spec, rows)), func(r row) bool { return r[len(r)-1].(int64) > 3 })
				}
				kept := h.Collect(window.NewPruner(h.Env(), spec, 3, h.Source(spec.Input, rows)))
				if h.RequireRows(top(kept), top(rows)); h.Pool.SpillThreshold == 0 && len(kept) == len(rows) {
					h.Errorf("%s by column %d dropped nothing", function, column)
				}
			}
		}
	})
}

type repeater struct {
	batch *vector.Batch
	left  int
}

func (r *repeater) Next() *vector.Batch {
	if r.left--; r.left < 0 {
		return nil
	}
	return r.batch
}

func TestPartitionLargerThanMemory(t *testing.T) {
	const batches, batchRows = 400, 4096
	types, rows := []*vector.Type{long, text}, make([]row, batchRows)
	for i := range rows {
		rows[i] = row{1, fmt.Sprint("a string too long for a view ", i)}
	}
	batch := vectortest.Batch(vectortest.NewAccount(t), types, rows)
	for frame, spills := range map[window.Frame]bool{
		whole: true, {Range: true, Lower: before}: true, {Lower: before}: false, {Lower: window.Edge{Offset: -5}, Upper: window.Edge{Offset: 5}}: false,
	} {
		h := exectest.NewWithMemory(t, 24<<20)
		spec := &window.Spec{
			Input: types, Order: []rowkey.Field{{}}, Frame: frame,
			Calls: []window.Call{call("Sum", 0, long, boolean), call("Max", 1, text)},
		}
		op, seen := window.New(h.Env(), spec, &repeater{batch, batches}), 0
		for out := op.Next(); out != nil; out = op.Next() {
			if got := vectortest.Value(out.Columns[1], 0); got != rows[seen%batchRows][1] {
				t.Fatalf("%+v: row %d has %v", frame, seen, got)
			}
			if sum := vectortest.Value(out.Columns[2], 0); spills && sum != int64(batches*batchRows) {
				t.Fatalf("%+v: row %d has the sum %v", frame, seen, sum)
			}
			seen += out.Len
		}
		if spilled := h.Metrics[0][exec.SpilledBytes]; seen != batches*batchRows || spills != (spilled > 0) {
			t.Errorf("%+v: %d rows, %d bytes spilled", frame, seen, spilled)
		}
	}
}

func BenchmarkWindow(b *testing.B) {
	const batches, batchRows = 256, 4096
	types, sum := []*vector.Type{long, long, long, double}, call("Sum", 1, long, boolean)
	sliding := window.Frame{Lower: window.Edge{Offset: -1000}}
	for _, partitionRows := range []int{1, 4, batches * batchRows} {
		rows := make([]row, batchRows)
		for i := range rows {
			rows[i] = row{i / partitionRows, i * 7919 % 1000, i / 2, float64(i)}
		}
		batch := vectortest.Batch(vectortest.NewAccount(b), types, rows)
		for _, c := range []struct {
			name  string
			frame window.Frame
			call  window.Call
		}{
			{"rank", whole, call("Rank", 0, integer)},
			{"lead", window.Frame{Lower: window.Edge{Offset: 1}, Upper: window.Edge{Offset: 1}}, call("Lead", 1, long, boolean)},
			{"total", whole, sum},
			{"running", window.Frame{Range: true, Lower: before}, sum},
			{"slidingMax", sliding, call("Max", 1, long)},
			{"slidingFloats", sliding, call("Sum", 3, double)},
		} {
			b.Run(fmt.Sprint(c.name, "/", partitionRows), func(b *testing.B) {
				h := exectest.New(b)
				spec := &window.Spec{Input: types, Partition: []int{0}, Order: []rowkey.Field{{Column: 2}}, Frame: c.frame, Calls: []window.Call{c.call}}
				for b.Loop() {
					for op := window.New(h.Env(), spec, &repeater{batch, batches}); op.Next() != nil; {
						continue
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*batches*batchRows), "ns/row")
			})
		}
	}
}
