package kernel_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestMurmurOfIntegersIsThatOfTheirBytes(t *testing.T) {
	r := vectortest.NewRand(t)
	defer kernel.Limit(kernel.AVX512)
	for _, level := range kernel.Levels() {
		kernel.Limit(level)
		seeds, narrow, wide := make([]int32, 77), make([]int32, 77), make([]int64, 77)
		for i := range seeds {
			seeds[i], wide[i] = int32(r.Uint32()), int64(r.Uint64())
			narrow[i] = int32(wide[i])
		}
		ofNarrow, ofWide := slices.Clone(seeds), slices.Clone(seeds)
		kernel.MurmurInt32s(ofNarrow, narrow)
		kernel.MurmurInt64s(ofWide, wide)
		for i, seed := range seeds {
			b := binary.LittleEndian.AppendUint64(nil, uint64(wide[i]))
			if ofNarrow[i] != kernel.MurmurBytes(seed, b[:4]) || ofWide[i] != kernel.MurmurBytes(seed, b) {
				t.Fatalf("%s: row %d, %d with seed %d", level, i, wide[i], seed)
			}
		}
	}
}

func TestPositiveModulo(t *testing.T) {
	r := vectortest.NewRand(t)
	for _, divisor := range []int32{1, 2, 3, 16, 200, 20_000, 1<<24 + 1, math.MaxInt32} {
		values := []int32{math.MinInt32, math.MaxInt32, -1, 0, divisor, -divisor, divisor - 1}
		for range 1000 {
			values = append(values, int32(r.Uint32()))
		}
		got := slices.Clone(values)
		kernel.PositiveModulo(got, divisor)
		for i, value := range values {
			if want := (int64(value%divisor) + int64(divisor)) % int64(divisor); int64(got[i]) != want {
				t.Fatalf("%d modulo %d is %d, want %d", value, divisor, got[i], want)
			}
		}
	}
}
