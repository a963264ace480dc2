package sort_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	long      = vector.Of(vector.Int64)
	text      = vector.Of(vector.String)
	ascending = []rowkey.Field{{NullsFirst: true}}
)

func sorted(rows []vectortest.Row, fields []rowkey.Field) []vectortest.Row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b vectortest.Row) int {
		return rowkeytest.CompareRows(fields, a, b)
	})
}

// numbered returns rows of a key and their position, which shows whether a sort is stable.
func numbered(n int, key func(row int) any) []vectortest.Row {
	rows := make([]vectortest.Row, n)
	for i := range rows {
		rows[i] = vectortest.Row{key(i), int64(i)}
	}
	return rows
}

// forRandomOrders calls check with each type as the first of up to three fields.
func forRandomOrders(h *exectest.Harness, check func([]*vector.Type, []rowkey.Field, []vectortest.Row)) {
	all := vectortest.Types()
	for _, first := range slices.Concat(all, all) {
		types := []*vector.Type{first, all[h.Rand.IntN(len(all))], all[h.Rand.IntN(len(all))], long}
		rows := vectortest.RandomRows(h.Rand, types, h.Rand.IntN(900))
		for i, row := range rows {
			row[3] = int64(i)
		}
		check(types, rowkeytest.RandomFields(h.Rand, 0, 1, 2)[:1+h.Rand.IntN(3)], rows)
	}
}

func TestSortIsStableForEveryType(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		forRandomOrders(h, func(types []*vector.Type, fields []rowkey.Field, rows []vectortest.Row) {
			h.RequireRows(h.Collect(sort.New(h.Env(), h.Source(types, rows), types, fields)), sorted(rows, fields))
		})
		if spilled, forced := h.Ports.SpillFiles > 0, h.Pool.SpillThreshold > 0; spilled != forced {
			h.Fatalf("spilled: %v, want %v", spilled, forced)
		}
	})
}

func TestKeyDistributions(t *testing.T) {
	h := exectest.New(t)
	for name, test := range map[string]struct {
		keyType *vector.Type
		key     func(row int) any
	}{
		"ascending":    {long, func(row int) any { return int64(row / 3) }},
		"descending":   {long, func(row int) any { return int64(-row / 3) }},
		"constant":     {long, func(int) any { return int64(7) }},
		"uniform":      {long, func(int) any { return int64(h.Rand.Uint64()) }},
		"skewed":       {long, func(int) any { return int64(h.Rand.Uint64()) >> h.Rand.IntN(64) }},
		"long prefix":  {text, func(int) any { return strings.Repeat("p", 70) + string(rune(h.Rand.IntN(900))) }},
		"slow to part": {text, func(int) any { return strings.Repeat("a", h.Rand.IntN(400)) }},
	} {
		t.Log(name)
		types, rows := []*vector.Type{test.keyType, long}, numbered(20_000, test.key)
		h.RequireRows(h.Collect(sort.New(h.Env(), h.Source(types, rows), types, ascending)), sorted(rows, ascending))
	}
}

func TestEmptyInputAndEmptyOrder(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types, rows := []*vector.Type{text, long}, numbered(700, func(int) any { return "x" })
		h.RequireRows(h.Collect(sort.New(h.Env(), h.Source(types, nil), types, ascending)), nil)
		h.RequireRows(h.Collect(sort.New(h.Env(), h.Source(types, rows), types, nil)), rows)
		h.RequireRows(h.Collect(sort.NewTopN(h.Env(), h.Source(types, rows), types, nil, 5)), rows[:5])
	})
}

// filteringSource applies a pushed filter as a scan would, and checks that its bounds agree with it.
type filteringSource struct {
	*exectest.Harness
	input    exec.Operator
	column   int
	filter   exec.KeyFilter
	selector *vector.Selector
	dropped  int
}

func (s *filteringSource) PushFilter(column int, filter exec.KeyFilter) {
	s.column, s.filter, s.selector = column, filter, vector.NewSelector(vectortest.NewAccount(s))
}

func (s *filteringSource) Next() *vector.Batch {
	for batch := s.input.Next(); batch != nil; batch = s.input.Next() {
		keys := batch.Columns[s.column]
		rows := s.filter.Select(keys, make([]int32, batch.Len))
		low, high, nullsPass := s.filter.Bounds()
		for _, row := range rows {
			value := vectortest.Value(keys, int(row))
			if n, isInteger := value.(int64); value == nil && !nullsPass || isInteger && (n < low || n > high) {
				s.Fatalf("%v passes, but the bounds are %d, %d, %v", value, low, high, nullsPass)
			}
		}
		if s.dropped += batch.Len - len(rows); len(rows) > 0 {
			return &vector.Batch{Columns: s.selector.Select(batch.Columns, rows), Len: len(rows)}
		}
	}
	return nil
}

func TestTopNIsTheStartOfTheSort(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		forRandomOrders(h, func(types []*vector.Type, fields []rowkey.Field, rows []vectortest.Row) {
			limit, source := []int{1, 7, 120, 280, 2000}[h.Rand.IntN(5)], h.Source(types, rows)
			if h.Rand.IntN(2) == 0 {
				source = &filteringSource{Harness: h, input: source}
			}
			h.RequireRows(h.Collect(sort.NewTopN(h.Env(), source, types, fields, limit)),
				sorted(rows, fields)[:min(limit, len(rows))])
		})
	})
}

func TestTopNPushesItsBoundAndKeepsFewRows(t *testing.T) {
	h := exectest.New(t)
	h.BatchRows = 100
	types, rows := []*vector.Type{long, long}, numbered(100_000, func(row int) any { return int64(row) })
	rising := &filteringSource{Harness: h, input: h.Source(types, rows)}
	h.RequireRows(h.Collect(sort.NewTopN(h.Env(), rising, types, ascending, 10)), rows[:10])
	if rising.dropped < 99_000 {
		t.Errorf("the bound dropped only %d rows", rising.dropped)
	}
	env, descending := h.Env(), []rowkey.Field{{Descending: true}}
	h.RequireRows(h.Collect(sort.NewTopN(env, h.Source(types, rows), types, descending, 10)), sorted(rows, descending)[:10])
	if peak := env.Memory.Peak(); peak > 128<<10 {
		t.Errorf("ten rows took %d bytes", peak)
	}
}

func paddedRows(h *exectest.Harness, n int) ([]*vector.Type, []vectortest.Row) {
	padding := strings.Repeat("-", 500)
	return []*vector.Type{text, long}, numbered(n, func(int) any { return string(rune(h.Rand.IntN(3000))) + padding })
}

func TestSortStaysWithinItsBudget(t *testing.T) {
	const budget = 6 << 20
	h := exectest.New(t)
	h.BatchRows, h.Pool = 256, memory.NewPool(&memory.FixedBudget{Limit: budget})
	types, rows := paddedRows(h, 60_000)
	env := h.Env()
	h.RequireRows(h.Collect(sort.New(env, h.Source(types, rows), types, ascending)), sorted(rows, ascending))
	if peak := env.Memory.Peak(); peak > budget*3/2 {
		t.Errorf("held %d bytes of a budget of %d", peak, budget)
	}
}

func TestSortGivesMemoryBackWhileItEmits(t *testing.T) {
	h := exectest.New(t)
	h.BatchRows = 100
	types, rows := paddedRows(h, 10_000)
	env := h.Env()
	op := sort.New(env, h.Source(types, rows), types, ascending)
	first, before := op.Next(), env.Memory.Used()
	h.Pool.Spill(math.MaxInt64)
	if after := env.Memory.Used(); after > before/8 {
		t.Errorf("still holds %d of %d bytes", after, before)
	}
	got := vectortest.Rows(first)
	h.RequireRows(append(got, h.Collect(op)...), sorted(rows, ascending))
}

func TestBatchesOfLargeRowsAreCappedInBytes(t *testing.T) {
	for _, threshold := range []int64{0, 8 << 20} {
		h := exectest.New(t)
		h.Pool.SpillThreshold = threshold
		types := []*vector.Type{text, long}
		rows := numbered(200, func(row int) any { return strings.Repeat(string(rune('a'+row%26)), 100_000) })
		op, total := sort.New(h.Env(), h.Source(types, rows), types, ascending), 0
		for batch := op.Next(); batch != nil; batch = op.Next() {
			if total += batch.Len; batch.Footprint() > exec.BatchBytes+200_000 {
				t.Fatalf("a batch of %d bytes", batch.Footprint())
			}
		}
		if total != len(rows) {
			t.Fatalf("got %d rows", total)
		}
	}
}

func TestSortNoticesCancellation(t *testing.T) {
	h := exectest.New(t)
	types, rows := paddedRows(h, 5000)
	op := sort.New(h.Env(), h.Source(types, rows), types, ascending)
	h.Cancel()
	var failure *fault.Error
	if err := fault.Catch(func() { op.Next() }); !errors.As(err, &failure) || failure.Code != fault.Cancelled {
		t.Fatalf("got %v", err)
	}
}

// failingOnNull marks each null of the second column as a failure.
type failingOnNull struct{ input exec.Operator }

var errBadKey = errors.New("bad key")

func (f failingOnNull) Next() *vector.Batch {
	batch := f.input.Next()
	if batch != nil {
		keys := batch.Columns[1]
		keys.Failures = make([]error, batch.Len)
		for row := range batch.Len {
			if keys.IsNull(row) {
				keys.Failures[row] = errBadKey
			}
		}
	}
	return batch
}

func TestTieBreakerFailsOnlyOnATie(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types, fields := []*vector.Type{long, long}, []rowkey.Field{{Column: 0}, {Column: 1}}
		run := func(rows []vectortest.Row, limit int) []vectortest.Row {
			source := failingOnNull{h.Source(types, rows)}
			return h.Collect(sort.NewWithTieBreakers(h.Env(), source, types, fields, limit, []int{1}))
		}
		rows := append(numbered(20, func(row int) any { return int64(9-row/2) * 2 }), vectortest.Row{int64(1), nil})
		for _, limit := range []int{3, math.MaxInt} {
			h.RequireRows(run(rows, limit), sorted(rows, fields)[:min(limit, len(rows))])
			tied := append(slices.Clone(rows), vectortest.Row{int64(1), int64(5)})
			if err := fault.Catch(func() { run(tied, limit) }); !errors.Is(err, errBadKey) {
				h.Fatalf("limit %d: got %v", limit, err)
			}
		}
	})
}
