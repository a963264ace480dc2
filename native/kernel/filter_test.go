package kernel_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
)

// BenchmarkFilter finds the rows of a column of 32-bit integers that are in a range.
func BenchmarkFilter(b *testing.B) {
	const n = 4096
	r := rand.New(rand.NewPCG(1, 0))
	values, mask, rows := generated(n, func() int32 { return r.Int32N(100) }), make([]bool, n), make([]int32, n)
	defer kernel.Limit(kernel.AVX512)
	for _, percent := range []int32{1, 50, 99} {
		for _, level := range kernel.Levels() {
			b.Run(fmt.Sprintf("percent=%d/%s", percent, level), func(b *testing.B) {
				kernel.Limit(level)
				kerneltest.Measure(b, n, func() {
					kernel.InRange(mask, values, 0, percent-1, true)
					kernel.Positions(rows, mask, true)
				}, kerneltest.Copy(4*n))
			})
		}
	}
}
