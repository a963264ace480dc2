package limit_test

import (
	"math"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/limit"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// strictSource fails the test if it is pulled after it has given the rows wanted.
type strictSource struct {
	*exectest.Harness
	input  exec.Operator
	wanted int
}

func (s *strictSource) Next() *vector.Batch {
	if s.wanted <= 0 {
		s.Fatal("pulled more than the limit needs")
	}
	batch := s.input.Next()
	if batch != nil {
		s.wanted -= batch.Len
	}
	return batch
}

func TestLimitYieldsItsRowsAndPullsNoMore(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		rows := vectortest.RandomRows(h.Rand, types, 50)
		for _, offset := range []int{0, 1, 17, 50, 60} {
			for _, count := range []int{0, 1, 9, 50, math.MaxInt32} {
				source := &strictSource{h, h.Source(types, rows), offset + count}
				h.RequireRows(h.Collect(limit.New(source, offset, count)), rows[min(offset, 50):min(offset+count, 50)])
			}
		}
	})
}
