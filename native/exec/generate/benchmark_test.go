package generate_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/generate"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type endless struct{ batch *vector.Batch }

func (e endless) Next() *vector.Batch { return e.batch }

func BenchmarkExplode(b *testing.B) {
	long := vector.Of(vector.Int64)
	spec := &generate.Spec{Input: []*vector.Type{long, text, vector.Of(vector.Array, long)}}
	for _, length := range []int{3, 100} {
		b.Run(fmt.Sprint(length, " elements"), func(b *testing.B) {
			h := exectest.New(b)
			row := vectortest.Row{int64(1), "a string of some length", slices.Repeat([]any{int64(2)}, length)}
			batch := vectortest.Batch(vectortest.NewAccount(b), spec.Input, slices.Repeat([]vectortest.Row{row}, h.BatchRows))
			op, rows := generate.NewExplode(h.Env(), spec, endless{batch}), 0
			for b.Loop() {
				rows += op.Next().Len
			}
			b.ReportMetric(float64(b.Elapsed())/float64(rows), "ns/row")
		})
	}
}
