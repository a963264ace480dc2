package expand_test

import (
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/expand"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var projections = expand.Projections{Count: 4, Sources: [][]int{{1, 1, 1, 1}, {0, 1, 2, 0}, {3, 4, 5, 6}}}

// inputOf returns rows of three values of a type, and then each projection's number.
func inputOf(h *exectest.Harness, t *vector.Type) ([]*vector.Type, []vectortest.Row) {
	id := vector.Of(vector.Int64)
	rows := vectortest.RandomRows(h.Rand, []*vector.Type{t, t, t}, 150)
	for i := range rows {
		rows[i] = append(rows[i], int64(0), int64(1), int64(2), int64(3))
	}
	return []*vector.Type{t, t, t, id, id, id, id}, rows
}

func expanded(rows []vectortest.Row) (out []vectortest.Row) {
	for _, row := range rows {
		out = append(out,
			vectortest.Row{row[1], row[0], row[3]}, vectortest.Row{row[1], row[1], row[4]},
			vectortest.Row{row[1], row[2], row[5]}, vectortest.Row{row[1], row[0], row[6]})
	}
	return out
}

func TestByRowHasSparksOrder(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, value := range vectortest.Types() {
			types, rows := inputOf(h, value)
			op := expand.ByRow(h.Env(), h.Source(types, rows), types[1:4], projections)
			h.RequireRows(h.Collect(op), expanded(rows))
		}
	})
}

func TestByBatchKeepsEachProjectionInOrder(t *testing.T) {
	byProjection := func(rows []vectortest.Row) []vectortest.Row {
		slices.SortStableFunc(rows, func(a, b vectortest.Row) int { return int(a[2].(int64) - b[2].(int64)) })
		return rows
	}
	exectest.Run(t, func(h *exectest.Harness) {
		types, rows := inputOf(h, vector.Of(vector.String))
		got := h.Collect(expand.ByBatch(h.Source(types, rows), projections))
		h.RequireRows(byProjection(got), byProjection(expanded(rows)))
	})
}

func TestKeyFiltersPassOnlyOnColumnsThatAllProjectionsShare(t *testing.T) {
	input := &exectest.FilterLog{}
	for column := range projections.Sources {
		exec.PushFilter(expand.ByBatch(input, projections), column, nil)
	}
	if !slices.Equal(input.Columns, []int{1}) {
		t.Fatalf("filters on %v", input.Columns)
	}
}
