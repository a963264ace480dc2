package cache

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// store fills a cache, and returns the stream of some of its columns.
func store(h *exectest.Harness, types []*vector.Type, rows []vectortest.Row, columns []int) (stream []byte) {
	filler := NewFiller(h.Env(), h.Source(types, rows), types, 1.5)
	for entry := filler.Next(); entry != nil; entry = filler.Next() {
		stream = append(stream, vector.Values[vector.View](entry.Columns[leaderField])[0].Bytes()...)
		for _, column := range columns {
			field := entry.Columns[entryFields+column*columnFields+blockField]
			stream = append(stream, vector.Values[vector.View](field)[0].Bytes()...)
		}
	}
	return stream
}

func TestAnyChoiceOfColumnsComesBack(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		rows := vectortest.RandomRows(h.Rand, types, 300)
		for _, count := range []int{0, 3, len(types)} {
			columns := h.Rand.Perm(len(types))[:count]
			h.Ports.Bytes[0] = store(h, types, rows, columns)
			want := make([]vectortest.Row, len(rows))
			for i, row := range rows {
				want[i] = vector.Pick(vectortest.Row{}, row, columns)
			}
			h.RequireRows(h.Collect(NewScanner(h.Env(), 0, vector.Pick(nil, types, columns))), want)
		}
	})
}

func TestStatisticsDescribeTheirRows(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		rows := vectortest.RandomRows(h.Rand, types, 300)
		filler := NewFiller(h.Env(), h.Source(types, rows), types, 0)
		for entry := filler.Next(); entry != nil; entry = filler.Next() {
			count := vector.IntegerAt(entry.Columns[rowsField], 0)
			for i, column := range vectortest.Batch(h.Env().Memory, types, rows[:count]).Columns {
				requireStatistics(h, column, entry.Columns[entryFields+i*columnFields:])
			}
			rows = rows[count:]
		}
	})
}

func requireStatistics(h *exectest.Harness, column *vector.Vector, fields []*vector.Vector) {
	bounded := !column.Type.Kind.IsNested() && column.Type.Kind != vector.Binary
	nulls := vector.IntegerAt(fields[nullsField], 0)
	for row := range column.Len {
		if column.IsNull(row) {
			nulls--
		} else if bounded && (fields[lowestField].IsNull(0) ||
			rowkey.Compare(column, row, fields[lowestField], 0) < 0 || rowkey.Compare(column, row, fields[highestField], 0) > 0) {
			h.Fatalf("the %s %v is out of bounds", column.Type, vectortest.Value(column, row))
		}
	}
	if nulls != 0 {
		h.Fatalf("the nulls of a %s column are miscounted by %d", column.Type, nulls)
	}
}

func TestAMissingColumnIsAnError(t *testing.T) {
	h, types := exectest.New(t), []*vector.Type{vector.Of(vector.Int64), vector.Of(vector.Int64)}
	h.Ports.Bytes[0] = store(h, types, vectortest.RandomRows(h.Rand, types, 10), []int{0})
	if fault.Catch(func() { h.Collect(NewScanner(h.Env(), 0, types)) }) == nil {
		t.Fatal("two columns were read from a stream of one")
	}
}
