package kernel

import (
	"math/bits"
	"unsafe"

	"github.com/gluten-go/gluten-go/native/invariants"
)

// At returns &s[i] with no bounds check, for indices that the engine itself computed.
func At[T any, I ~int | ~int32 | ~uint32 | ~uint64](s []T, i I) *T {
	if invariants.Enabled {
		return &s[i]
	}
	var element T
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), uintptr(i)*unsafe.Sizeof(element)))
}

// Gather sets dst[i] = src[rows[i]]. The rows must be in range. dst may be rows itself.
func Gather[T any](dst, src []T, rows []int32) {
	dst = dst[:len(rows)]
	i := 0
	for ; i+8 <= len(rows); i += 8 {
		r, d := (*[8]int32)(unsafe.Pointer(At(rows, i))), (*[8]T)(unsafe.Pointer(At(dst, i)))
		d[0] = *At(src, r[0])
		d[1] = *At(src, r[1])
		d[2] = *At(src, r[2])
		d[3] = *At(src, r[3])
		d[4] = *At(src, r[4])
		d[5] = *At(src, r[5])
		d[6] = *At(src, r[6])
		d[7] = *At(src, r[7])
	}
	for ; i < len(rows); i++ {
		dst[i] = *At(src, rows[i])
	}
}

// Scatter sets dst[rows[i]] = src[i]. The rows must be in range.
func Scatter[T any](dst, src []T, rows []int32) {
	src = src[:len(rows)]
	for i, row := range rows {
		*At(dst, row) = src[i]
	}
}

// Fill sets every element to value.
func Fill[T any](dst []T, value T) {
	if len(dst) == 0 {
		return
	}
	dst[0] = value
	for filled := 1; filled < len(dst); filled *= 2 {
		copy(dst[filled:], dst[:filled])
	}
}

// Sequence sets dst[i] = first + i.
func Sequence(dst []int32, first int32) {
	for i := range dst {
		dst[i] = first + int32(i)
	}
}

// Bit returns 1 for true and 0 for false, with no branch.
func Bit(b bool) int {
	var bit int
	if b {
		bit = 1
	}
	return bit
}

// AtMost returns min(x, limit) with no branch, which the compiler would otherwise use before a load.
func AtMost(x, limit uint64) uint64 {
	excess, below := bits.Sub64(x, limit, 0)
	return limit + excess&-below
}
