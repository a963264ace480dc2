package kernel

import (
	"math/rand/v2"
	"testing"
)

func benchmarkGather[T any](b *testing.B) {
	dst, src, rows := make([]T, 4096), make([]T, 1000), make([]int32, 4096)
	for i := range rows {
		rows[i] = rand.Int32N(1000)
	}
	for b.Loop() {
		Gather(dst, src, rows)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(rows)), "ns/row")
}

func BenchmarkGather(b *testing.B) {
	b.Run("byte", benchmarkGather[bool])
	b.Run("word", benchmarkGather[int64])
	b.Run("pair", benchmarkGather[Int128])
}
