package spill_test

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestRunReadsBackRepeatedlyAndHoldsNoMemory(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		for _, n := range []int{0, 1, 1500} {
			env, rows := h.Env(), vectortest.RandomRows(h.Rand, types, n)
			run, source := spill.NewRun(env, types), h.Source(types, rows)
			for batch := source.Next(); batch != nil; batch = source.Next() {
				run.Append(batch)
			}
			for range 2 {
				h.RequireRows(h.Collect(run.Open()), rows)
			}
			run.Open().Next()
			run.Remove()
			if used := env.Memory.Used(); used != 0 || run.Rows != int64(n) {
				h.Fatalf("a removed run of %d rows (want %d) holds %d bytes", run.Rows, n, used)
			}
		}
	})
}
