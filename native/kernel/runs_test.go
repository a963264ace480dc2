package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRuns(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		step, offsets := r.Int32N(3)-1, []int32{r.Int32N(5)}
		var firsts, want []int32
		for range r.IntN(8) {
			first, length := []int32{r.Int32N(100), math.MinInt32, math.MaxInt32}[r.IntN(3)], r.Int32N(4)
			firsts, offsets = append(firsts, first), append(offsets, offsets[len(offsets)-1]+length)
			for i := range length {
				want = append(want, first+step*i)
			}
		}
		got := slices.Repeat([]int32{7}, len(want))
		if Runs(got, firsts, offsets, step); !slices.Equal(got, want) {
			t.Fatalf("runs from %v at %v by %d: got %v, want %v", firsts, offsets, step, got, want)
		}
	}
}
