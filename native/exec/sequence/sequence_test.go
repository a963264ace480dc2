package sequence_test

import (
	"math"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/sequence"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestSequenceReachesTheEndsOfInt64(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, c := range [][3]int64{{5, 3, 0}, {5, -3, 250}, {math.MaxInt64 - 9, 1, 10}, {math.MinInt64, math.MaxInt64, 3}} {
			var want []vectortest.Row
			for i := range c[2] {
				want = append(want, vectortest.Row{c[0] + i*c[1]})
			}
			h.RequireRows(h.Collect(sequence.New(h.Env(), c[0], c[1], c[2])), want)
		}
	})
}
