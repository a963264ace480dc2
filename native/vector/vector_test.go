package vector_test

import (
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func requireRows(t *testing.T, batch *vector.Batch, want []vectortest.Row) {
	t.Helper()
	if err := batch.Validate(); err != nil {
		t.Fatal(err)
	}
	if got := vectortest.Rows(batch); vectortest.Format(got) != vectortest.Format(want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestSelectedAndCopiedRowsOutliveTheirSource(t *testing.T) {
	r, types := vectortest.NewRand(t), vectortest.Types()
	account, source := vectortest.NewAccount(t), vectortest.NewAccount(t)
	table, selector := vector.NewTable(account, types), vector.NewSelector(account)
	var copied []vectortest.Row
	for range 40 {
		rows := vectortest.RandomRows(r, types, 2+r.IntN(40))
		batch := vectortest.Reencode(r, source, vectortest.Batch(source, types, rows)).Slice(1, len(rows))
		picks, absent := make([]int32, 1+r.IntN(50)), make([]bool, 50)
		selected := make([]vectortest.Row, len(picks))
		for i := range picks {
			picks[i], absent[i] = r.Int32N(int32(batch.Len)), r.IntN(5) == 0
			if selected[i] = rows[1+picks[i]]; absent[i] {
				selected[i] = make(vectortest.Row, len(types))
			}
		}
		wrapped := &vector.Batch{Columns: selector.SelectOrNull(batch.Columns, picks, absent[:len(picks)]), Len: len(picks)}
		requireRows(t, wrapped, selected)
		table.Append(wrapped, nil)
		table.Append(batch, picks[:1])
		copied = append(append(copied, selected...), rows[1+picks[0]])
		source.FreeAll()
	}
	requireRows(t, &table.Batch, copied)
}

func TestViewsCompareAsTheirBytes(t *testing.T) {
	r, arena := vectortest.NewRand(t), memory.NewArena(vectortest.NewAccount(t))
	for range 5000 {
		a, _ := vectortest.RandomValue(r, vector.Of(vector.String)).(string)
		b, _ := vectortest.RandomValue(r, vector.Of(vector.String)).(string)
		inArena := arena.Allocate(len(b))
		copy(inArena, b)
		x, y := vector.CopyView(&arena, []byte(a)), vector.ViewOf(inArena)
		if string(y.Bytes()) != b || x.Equal(&y) != (a == b) || x.Compare(&y) != strings.Compare(a, b) {
			t.Fatalf("%q and %q: equal %t, order %d", a, b, x.Equal(&y), x.Compare(&y))
		}
	}
}
