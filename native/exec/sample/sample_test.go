package sample_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/sample"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestAdjacentBoundsSplitTheRowsWhateverTheBatches(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := []*vector.Type{vector.Of(vector.Int64), vector.Of(vector.String)}
		rows, state := vectortest.RandomRows(h.Rand, types, 4000), h.Rand.Uint64()|1
		low := h.Collect(sample.New(h.Env(), h.Source(types, rows), state, 0, 0.25))
		high := h.Collect(sample.New(h.Env(), h.Source(types, rows), state, 0.25, 1))
		h.RequireRowsInAnyOrder(slices.Concat(low, high), rows)
		if len(low) < 800 || len(low) > 1200 {
			h.Fatalf("a quarter of %d rows is %d", len(rows), len(low))
		}
	})
}

func TestWithReplacementTakesADrawPerRow(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		rows := vectortest.RandomRows(h.Rand, types, 100)
		var draws []byte
		var want []vectortest.Row
		for _, row := range rows {
			count := h.Rand.IntN(5)
			draws = binary.NativeEndian.AppendUint64(draws, uint64(count))
			want = append(want, slices.Repeat([]vectortest.Row{row}, count)...)
		}
		h.RequireRows(h.Collect(sample.WithReplacement(h.Env(), h.Source(types, rows), bytes.NewReader(draws))), want)
	})
}
