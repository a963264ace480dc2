package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSumIsExactAtEveryLevel(t *testing.T) {
	defer Limit(AVX512)
	r := rand.New(rand.NewPCG(1, 0))
	for n := range 200 {
		values, want := make([]int64, n), Int128{}
		for i := range values {
			values[i] = []int64{math.MinInt64, math.MaxInt64, -1, int64(r.Uint64())}[r.IntN(1+n%4)]
			want = want.Add(Widen(values[i]))
		}
		for _, level := range Levels() {
			if Limit(level); Sum(values) != want {
				t.Fatalf("%s: Sum(%v) = %v, want %v", level, values, Sum(values), want)
			}
		}
	}
}

func BenchmarkSum(b *testing.B) {
	values := make([]int64, 4096)
	b.SetBytes(8 * 4096)
	for b.Loop() {
		Sum(values)
	}
}
