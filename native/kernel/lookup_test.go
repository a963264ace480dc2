package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMarkedPositions(t *testing.T) {
	defer Limit(AVX512)
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		marks := make([]bool, 1+r.IntN(1<<r.IntN(11)), 2048)
		for i := range marks[:cap(marks)] {
			marks[:cap(marks)][i] = r.IntN(2) == 0
		}
		indices := make([]int32, r.IntN(200))
		var want []int32
		for i := range indices {
			if indices[i] = r.Int32N(int32(len(marks))); marks[indices[i]] {
				want = append(want, int32(i))
			}
		}
		for _, level := range Levels() {
			Limit(level)
			if got := MarkedPositions(make([]int32, len(indices)), indices, marks); !slices.Equal(got, want) {
				t.Fatalf("%s, %d marks: got %v, want %v", level, len(marks), got, want)
			}
		}
	}
}
