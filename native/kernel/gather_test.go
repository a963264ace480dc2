package kernel

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
)

func benchmarkGather[T any](b *testing.B) {
	dst, src, rows := make([]T, 4096), make([]T, 1000), make([]int32, 4096)
	for i := range rows {
		rows[i] = rand.Int32N(1000)
	}
	kerneltest.Measure(b, len(rows), func() { Gather(dst, src, rows) }, kerneltest.Copy(len(dst)*int(unsafe.Sizeof(dst[0]))))
}

func BenchmarkGather(b *testing.B) {
	b.Run("byte", benchmarkGather[bool])
	b.Run("word", benchmarkGather[int64])
	b.Run("pair", benchmarkGather[Int128])
}
