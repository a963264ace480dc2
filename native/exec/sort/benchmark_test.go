package sort_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type slicer struct {
	table *vector.Batch
	next  int
}

func (s *slicer) Next() *vector.Batch {
	if s.next == s.table.Len {
		return nil
	}
	s.next += 4096
	return s.table.Slice(s.next-4096, s.next)
}

func BenchmarkSort(b *testing.B) {
	const rows = 1 << 20
	r := rand.New(rand.NewPCG(1, 0))
	for _, keys := range []struct {
		name    string
		keyType *vector.Type
		key     func(row int) any
	}{
		{"sorted", long, func(row int) any { return row }},
		{"dense", long, func(int) any { return r.IntN(rows) }},
		{"double", vector.Of(vector.Float64), func(int) any { return r.NormFloat64() }},
		{"string", text, func(int) any { return fmt.Sprintf("item-%012d", r.IntN(rows)) }},
	} {
		types := []*vector.Type{keys.keyType, long}
		table := vectortest.Batch(vectortest.NewAccount(b), types, numbered(rows, keys.key))
		for _, mode := range []string{"memory", "spill", "top100"} {
			b.Run(keys.name+"/"+mode, func(b *testing.B) {
				h := exectest.New(b)
				if mode == "spill" {
					h.Pool.SpillThreshold = 8 << 20
				}
				for b.Loop() {
					var op exec.Operator
					if mode == "top100" {
						op = sort.NewTopN(h.Env(), &slicer{table: table}, types, ascending, 100)
					} else {
						op = sort.New(h.Env(), &slicer{table: table}, types, ascending)
					}
					for op.Next() != nil {
						continue
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
