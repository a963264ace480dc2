package union_test

import (
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/union"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestUnionYieldsEachInputInTurnAndOffersItFilters(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		rows := vectortest.RandomRows(h.Rand, types, 50)
		last := &exectest.FilterLog{Operator: h.Source(types, rows[20:])}
		op := union.New([]exec.Operator{h.Source(types, rows[:20]), h.Source(types, nil), last})
		exec.PushFilter(op, 2, nil)
		h.RequireRows(h.Collect(op), rows)
		if !slices.Equal(last.Columns, []int{2}) {
			h.Fatalf("filters on %v", last.Columns)
		}
	})
}
