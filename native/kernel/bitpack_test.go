package kernel_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestPackingMatchesABitAtATime(t *testing.T) {
	r := vectortest.NewRand(t)
	defer kernel.Limit(kernel.AVX512)
	for _, level := range kernel.Levels() {
		kernel.Limit(level)
		for _, n := range []int{1, 7, 8, 9, 31, 32, 47, 64, 203} {
			for width := range kernel.MaxPackedWidth + 1 {
				checkPacking[int64](t, r, n, width)
				checkPacking[int32](t, r, n, min(width, 32))
			}
		}
	}
}

func checkPacking[T int32 | int64](t *testing.T, r *rand.Rand, n, width int) {
	size, base := kernel.PackedSize(n, width), T(r.Uint64())
	values, want := make([]T, n), make([]byte, size)
	for i := range values {
		distance := r.Uint64() & (1<<width - 1)
		values[i] = base + T(distance)
		for bit := range width {
			want[(i*width+bit)/8] |= byte(distance>>bit&1) << ((i*width + bit) % 8)
		}
	}
	name := fmt.Sprintf("%s, %d %Ts of %d bits", kernel.Active(), n, base, width)
	packed := bytes.Repeat([]byte{0xFF}, size+memory.Slack)
	if kernel.Pack(packed, values, width, base); !bytes.Equal(packed[:size], want) {
		t.Fatalf("%s: packed %x, want %x", name, packed[:size], want)
	}
	kernel.Fill(packed[size:], 0xFF)
	got := make([]T, n+1)
	if kernel.Unpack(got[:n], packed[:size], width, base); !slices.Equal(got, append(values, 0)) {
		t.Fatalf("%s: unpacked %v, want %v", name, got, values)
	}
	if low, high := kernel.Extremes(values); low != slices.Min(values) || high != slices.Max(values) {
		t.Fatalf("%s: extremes of %v are not %d and %d", name, values, low, high)
	}
}

func BenchmarkPacking(b *testing.B) {
	narrow, wide, packed := make([]int32, 4096), make([]int64, 4096), make([]byte, 4*4096+memory.Slack)
	defer kernel.Limit(kernel.AVX512)
	for _, level := range kernel.Levels() {
		kernel.Limit(level)
		for _, c := range []struct {
			name       string
			valueBytes int
			run        func()
		}{
			{"unpack32", 4, func() { kernel.Unpack32(narrow, packed, 13) }},
			{"unpack64", 8, func() { kernel.Unpack(wide, packed, 27, 0) }},
			{"pack64", 8, func() { kernel.Pack(packed, wide, 27, 0) }},
			{"extremes64", 8, func() { kernel.Extremes(wide) }},
		} {
			b.Run(c.name+"/"+level.String(), func(b *testing.B) {
				kerneltest.Measure(b, len(wide), c.run, kerneltest.Copy(len(wide)*c.valueBytes))
			})
		}
	}
}
