//go:build goexperiment.simd

package kernel

import (
	"math"
	"simd/archsimd"
)

func inRangeVector[T int32 | int64](dst []bool, values []T, low, high T, want bool) int {
	narrow, isNarrow := any(values).([]int32)
	wide, _ := any(values).([]int64)
	switch flip := flipUnless(!want); {
	case Active() == Portable:
		return 0
	case Active() == AVX2 && isNarrow:
		return outside32AVX2(dst, narrow, int32(low), int32(high), uint8(flip))
	case Active() == AVX2:
		return outside64AVX2(dst, wide, int64(low), int64(high), uint8(flip))
	case isNarrow:
		return outside32AVX512(dst, narrow, int32(low), int32(high), uint16(flip))
	default:
		return outside64AVX512(dst, wide, int64(low), int64(high), uint8(flip))
	}
}

// A value is outside a range if value-low exceeds high-low as unsigned numbers. Adding the least
// integer to both lets a signed comparison say so.

func outside32AVX2(dst []bool, values []int32, low, high int32, flip uint8) (i int) {
	origin, span := archsimd.BroadcastInt32x8(low+math.MinInt32), archsimd.BroadcastInt32x8(high-low+math.MinInt32)
	for ; i+8 <= len(values); i += 8 {
		storeMask8(dst, i, int32x8At(values, i).Sub(origin).Greater(span).ToBits()^flip)
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func outside32AVX512(dst []bool, values []int32, low, high int32, flip uint16) (i int) {
	origin, span := archsimd.BroadcastInt32x16(low+math.MinInt32), archsimd.BroadcastInt32x16(high-low+math.MinInt32)
	for ; i+16 <= len(values); i += 16 {
		storeMask16(dst, i, int32x16At(values, i).Sub(origin).Greater(span).ToBits()^flip)
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func outside64AVX2(dst []bool, values []int64, low, high int64, flip uint8) (i int) {
	origin, span := archsimd.BroadcastInt64x4(low+math.MinInt64), archsimd.BroadcastInt64x4(high-low+math.MinInt64)
	for ; i+8 <= len(values); i += 8 {
		first, second := int64x4At(values, i).Sub(origin).Greater(span), int64x4At(values, i+4).Sub(origin).Greater(span)
		storeMask8(dst, i, (first.ToBits()|second.ToBits()<<4)^flip)
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func outside64AVX512(dst []bool, values []int64, low, high int64, flip uint8) (i int) {
	origin, span := archsimd.BroadcastInt64x8(low+math.MinInt64), archsimd.BroadcastInt64x8(high-low+math.MinInt64)
	for ; i+8 <= len(values); i += 8 {
		storeMask8(dst, i, int64x8At(values, i).Sub(origin).Greater(span).ToBits()^flip)
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func lessVector[T int32 | int64](dst []bool, a, b []T, want bool) int {
	return compareVector(dst, a, b, false, want)
}

func equalVector[T int32 | int64](dst []bool, a, b []T, want bool) int {
	return compareVector(dst, a, b, true, want)
}

// compareVector tests for equality, or else for a < b. That branch is in the loops, where it is never missed.
func compareVector[T int32 | int64](dst []bool, a, b []T, equality, want bool) int {
	narrow, isNarrow := any(a).([]int32)
	switch flip := flipUnless(want); {
	case Active() == Portable:
		return 0
	case Active() == AVX2 && isNarrow:
		return compare32AVX2(dst, narrow, any(b).([]int32), equality, uint8(flip))
	case Active() == AVX2:
		return compare64AVX2(dst, any(a).([]int64), any(b).([]int64), equality, uint8(flip))
	case isNarrow:
		return compare32AVX512(dst, narrow, any(b).([]int32), equality, uint16(flip))
	default:
		return compare64AVX512(dst, any(a).([]int64), any(b).([]int64), equality, uint8(flip))
	}
}

func compare32AVX2(dst []bool, a, b []int32, equality bool, flip uint8) (i int) {
	for ; i+8 <= len(a); i += 8 {
		if x, y := int32x8At(a, i), int32x8At(b, i); equality {
			storeMask8(dst, i, y.Equal(x).ToBits()^flip)
		} else {
			storeMask8(dst, i, y.Greater(x).ToBits()^flip)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func compare32AVX512(dst []bool, a, b []int32, equality bool, flip uint16) (i int) {
	for ; i+16 <= len(a); i += 16 {
		if x, y := int32x16At(a, i), int32x16At(b, i); equality {
			storeMask16(dst, i, y.Equal(x).ToBits()^flip)
		} else {
			storeMask16(dst, i, y.Greater(x).ToBits()^flip)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func compare64AVX2(dst []bool, a, b []int64, equality bool, flip uint8) (i int) {
	for ; i+8 <= len(a); i += 8 {
		x, y, nextX, nextY := int64x4At(a, i), int64x4At(b, i), int64x4At(a, i+4), int64x4At(b, i+4)
		if equality {
			storeMask8(dst, i, (y.Equal(x).ToBits()|nextY.Equal(nextX).ToBits()<<4)^flip)
		} else {
			storeMask8(dst, i, (y.Greater(x).ToBits()|nextY.Greater(nextX).ToBits()<<4)^flip)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func compare64AVX512(dst []bool, a, b []int64, equality bool, flip uint8) (i int) {
	for ; i+8 <= len(a); i += 8 {
		if x, y := int64x8At(a, i), int64x8At(b, i); equality {
			storeMask8(dst, i, y.Equal(x).ToBits()^flip)
		} else {
			storeMask8(dst, i, y.Greater(x).ToBits()^flip)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}
