package arrowdata

import (
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestExportThenImportKeepsEveryValue(t *testing.T) {
	r, account, types := vectortest.NewRand(t), vectortest.NewAccount(t), vectortest.Types()
	exporter, table := NewExporter(account, types), vector.NewTable(account, types)
	var want []vectortest.Row
	for range 30 {
		rows := vectortest.RandomRows(r, types, 2+r.IntN(70))
		from := r.IntN(len(rows))
		batch := vectortest.Reencode(r, account, vectortest.Batch(account, types, rows)).Slice(from, len(rows))
		exported := exporter.Export(batch)
		Import(table.Builders, exported.Data())
		table.Len += exported.Len()
		want = append(want, rows[from:]...)
	}
	if err := table.Validate(); err != nil || table.Len != len(want) {
		t.Fatalf("%d rows, want %d: %v", table.Len, len(want), err)
	}
	for i, row := range vectortest.Rows(&table.Batch) {
		if got, want := vectortest.Format(row), vectortest.Format(want[i]); got != want {
			t.Fatalf("row %d is\n%s, want\n%s", i, got, want)
		}
	}
}

func TestExportStopsBeforeRepeatsGrowHuge(t *testing.T) {
	account, text := vectortest.NewAccount(t), vector.Of(vector.String)
	repeated := vector.Constant(vectortest.Flat(account, text, strings.Repeat("x", 1<<20)), 4096)
	batch := &vector.Batch{Columns: []*vector.Vector{&repeated}, Len: repeated.Len}
	if rows := NewExporter(account, []*vector.Type{text}).Export(batch).Len(); rows == 0 || rows<<20 > maxExportBytes {
		t.Fatalf("exported %d rows of 1 MiB", rows)
	}
}
