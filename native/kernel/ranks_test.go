package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRanks(t *testing.T) {
	defer Limit(AVX512)
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		nulls, share := make([]bool, r.IntN(200)), r.Float64()*1.2
		want, values := make([]int32, len(nulls)), 0
		for i := range nulls {
			if nulls[i] = r.Float64() < share; !nulls[i] {
				values++
			}
			want[i] = int32(max(values-1, 0))
		}
		for _, level := range Levels() {
			Limit(level)
			got := make([]int32, len(nulls))
			if n := Ranks(got, nulls); n != values || !slices.Equal(got, want) {
				t.Fatalf("%s, %v: got %d and %v, want %d and %v", level, nulls, n, got, values, want)
			}
		}
	}
}
