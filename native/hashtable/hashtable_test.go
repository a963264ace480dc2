package hashtable

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	long = vector.Of(vector.Int64)
	text = vector.Of(vector.String)
)

type keyShape struct {
	types []*vector.Type
	row   func(r *rand.Rand, i int) vectortest.Row
}

func sometimesNull(r *rand.Rand, value any) any {
	if r.IntN(50) == 0 {
		return nil
	}
	return value
}

// keyShapes lead the tables into each of their layouts, and from one to the next.
func keyShapes() map[string]keyShape {
	shapes := map[string]keyShape{
		"dense":      {[]*vector.Type{long}, func(r *rand.Rand, _ int) vectortest.Row { return vectortest.Row{r.Int64N(3000) - 5} }},
		"ascending":  {[]*vector.Type{long}, func(_ *rand.Rand, i int) vectortest.Row { return vectortest.Row{int64(i / 2 * 40)} }},
		"descending": {[]*vector.Type{long}, func(_ *rand.Rand, i int) vectortest.Row { return vectortest.Row{int64(-i)} }},
		"sparse": {[]*vector.Type{long}, func(r *rand.Rand, _ int) vectortest.Row {
			return vectortest.Row{sometimesNull(r, r.Int64N(3000)<<40)}
		}},
		"widening": {[]*vector.Type{long, long}, func(r *rand.Rand, i int) vectortest.Row {
			return vectortest.Row{sometimesNull(r, r.Int64N(9)<<(i/100)), sometimesNull(r, r.Int64N(9))}
		}},
		"interned": {[]*vector.Type{text, long}, func(r *rand.Rand, i int) vectortest.Row {
			return vectortest.Row{sometimesNull(r, fmt.Sprint("a long enough name ", r.IntN(i+1))), r.Int64N(3)}
		}},
	}
	for _, t := range vectortest.Types() {
		if t.Kind != vector.Map {
			types := []*vector.Type{vector.Of(vector.Int8), t}
			shapes[t.String()] = keyShape{types, func(r *rand.Rand, _ int) vectortest.Row {
				return vectortest.Normalized(vectortest.RandomRows(r, types, 1)[0]).(vectortest.Row)
			}}
		}
	}
	return shapes
}

func forEachShape(t *testing.T, test func(t *testing.T, r *rand.Rand, types []*vector.Type, rows []vectortest.Row)) {
	defer func() { hashMask = ^uint64(0) }()
	for name, shape := range keyShapes() {
		for mask, count := range map[uint64]int{^uint64(0): 6000, 3 << 62: 300} {
			t.Run(fmt.Sprintf("%s/%d", name, count), func(t *testing.T) {
				hashMask = mask
				r, rows := vectortest.NewRand(t), make([]vectortest.Row, count)
				for i := range rows {
					rows[i] = shape.row(r, i)
				}
				test(t, r, shape.types, rows)
			})
		}
	}
}

func TestGrouperNumbersEachKeyOnce(t *testing.T) {
	forEachShape(t, func(t *testing.T, r *rand.Rand, types []*vector.Type, rows []vectortest.Row) {
		account := vectortest.NewAccount(t)
		grouper, distinct := NewGrouper(account, types), map[string]bool{}
		for part := range slices.Chunk(rows, 97) {
			for i, id := range grouper.Insert(vectortest.Reencode(r, account, vectortest.Batch(account, types, part))) {
				want := vectortest.Format(part[i])
				if got := vectortest.Format(vectortest.Rows(grouper.Keys().Slice(int(id), int(id)+1))[0]); got != want {
					t.Fatalf("%s has the number of %s", want, got)
				}
				distinct[want] = true
			}
		}
		if grouper.Len() != len(distinct) {
			t.Fatalf("%d groups, want %d", grouper.Len(), len(distinct))
		}
	})
}

func TestGrouperStopsInterningManyStrings(t *testing.T) {
	account, types := vectortest.NewAccount(t), []*vector.Type{text}
	grouper := NewGrouper(account, types)
	const count = 5 * maxInterned
	for first := 0; first < 2*count; first += chunkRows {
		rows := make([]vectortest.Row, chunkRows)
		for i := range rows {
			rows[i] = vectortest.Row{fmt.Sprint((first + i) % count)}
		}
		grouper.Insert(vectortest.Batch(account, types, rows))
	}
	if grouper.Len() != count || grouper.rows == nil {
		t.Fatalf("%d groups, want %d; general table in use: %t", grouper.Len(), count, grouper.rows != nil)
	}
}

func TestGrouperTakesShortcutsOverJoinedColumns(t *testing.T) {
	r, account := vectortest.NewRand(t), vectortest.NewAccount(t)
	types := []*vector.Type{text, vector.Of(vector.Array, text), text, long}
	var sides [2]*vector.Table
	for i := range sides {
		sides[i] = vector.NewTable(account, types)
		sides[i].Append(vectortest.Batch(account, types, vectortest.RandomRows(r, types, 12)), nil)
		sides[i].Freeze()
	}
	grouper, numbers := NewGrouper(account, types), map[string]int32{}
	for round := range 300 {
		keys, split := &vector.Batch{Len: 50}, round%3
		for side, columns := range [][]*vector.Vector{sides[0].Columns[:split+1], sides[1].Columns[split+1:]} {
			rows, absent := make([]int32, keys.Len), make([]bool, keys.Len)
			for i := range rows {
				rows[i], absent[i] = r.Int32N(12), round%5 == side && r.IntN(4) == 0
			}
			keys.Columns = append(keys.Columns, vector.NewSelector(account).SelectOrNull(columns, rows, absent)...)
		}
		ids := grouper.Insert(keys)
		for i, row := range vectortest.Rows(keys) {
			if id, seen := numbers[vectortest.Format(row)]; seen && id != ids[i] {
				t.Fatalf("%v has the numbers %d and %d", row, id, ids[i])
			}
			numbers[vectortest.Format(row)] = ids[i]
		}
	}
	if grouper.Len() != len(numbers) || len(grouper.shortcuts.byLayout) < 3 {
		t.Fatalf("%d groups, want %d, by %d shortcuts", grouper.Len(), len(numbers), len(grouper.shortcuts.byLayout))
	}
}

func TestIndexFindsExactlyTheRowsOfAKey(t *testing.T) {
	forEachShape(t, func(t *testing.T, r *rand.Rand, types []*vector.Type, rows []vectortest.Row) {
		account, built := vectortest.NewAccount(t), rows[:len(rows)*3/4]
		want := map[string][]int32{}
		for i, row := range built {
			if !slices.ContainsFunc(row, func(value any) bool { return value == nil }) {
				want[vectortest.Format(row)] = append(want[vectortest.Format(row)], int32(i))
			}
		}
		keys := vectortest.Batch(account, types, built)
		index := NewIndex(account, keys, func() {})
		probe := vectortest.Reencode(r, account, vectortest.Batch(account, types, rows))
		got := make([][]int32, len(rows))
		found, ids := index.NewProber(account).Find(probe)
		for i, row := range found {
			got[row] = index.RowsOf(ids[i])
		}
		for i, row := range rows {
			if !slices.Equal(got[i], want[vectortest.Format(row)]) {
				t.Fatalf("%v is at %v, want %v", row, got[i], want[vectortest.Format(row)])
			}
		}
		for column := range types {
			passed := index.NewSet(account, keys, column).NewFilter(account).Select(probe.Columns[column], make([]int32, probe.Len))
			for _, row := range found {
				if _, kept := slices.BinarySearch(passed, row); !kept {
					t.Fatalf("the filter on column %d drops %v", column, rows[row])
				}
			}
		}
	})
}

func TestSetsDropMostOtherKeys(t *testing.T) {
	account, types := vectortest.NewAccount(t), []*vector.Type{long}
	for _, step := range []int64{1, 1 << 40} {
		var members, others []vectortest.Row
		for i := range int64(4000) {
			members, others = append(members, vectortest.Row{2 * i * step}), append(others, vectortest.Row{(2*i + 1) * step})
		}
		keys := vectortest.Batch(account, types, members)
		filter := NewIndex(account, keys, func() {}).NewSet(account, keys, 0).NewFilter(account)
		if passed := filter.Select(vectortest.Batch(account, types, others).Columns[0], make([]int32, 4000)); len(passed) > 80 {
			t.Errorf("step %d: %d of 4000 other keys pass", step, len(passed))
		}
	}
}

func benchmarkKeys(b *testing.B, loopOver func(b *testing.B, keys *vector.Batch) func()) {
	for _, distinct := range []int64{4, 1 << 14, 1 << 20} {
		for _, step := range []int64{1, 1 << 20} {
			b.Run(fmt.Sprintf("keys=%d/step=%d", distinct, step), func(b *testing.B) {
				table := vector.NewTable(vectortest.NewAccount(b), []*vector.Type{long})
				table.Len = 1 << 22
				values, slots := vector.Start[int64](table.Builders[0], table.Len), make([]int32, table.Len)
				for i := range values {
					slots[i] = rand.Int32N(int32(distinct))
					values[i] = int64(slots[i]) * step
				}
				kerneltest.Measure(b, table.Len, loopOver(b, &table.Batch), kerneltest.Scatter(slots, int(distinct)))
			})
		}
	}
}

func BenchmarkGrouper(b *testing.B) {
	benchmarkKeys(b, func(b *testing.B, keys *vector.Batch) func() {
		account := vectortest.NewAccount(b)
		return func() {
			grouper := NewGrouper(account, []*vector.Type{long})
			forEachChunk(keys, func(_ int, chunk *vector.Batch) { grouper.Insert(chunk) })
			account.FreeAll()
		}
	})
}

func BenchmarkProbe(b *testing.B) {
	benchmarkKeys(b, func(b *testing.B, keys *vector.Batch) func() {
		account := vectortest.NewAccount(b)
		prober := NewIndex(account, keys.Slice(0, 1<<19), func() {}).NewProber(account)
		return func() {
			forEachChunk(keys, func(_ int, chunk *vector.Batch) { prober.Find(chunk) })
		}
	})
}
