//go:build goexperiment.simd

package kernel

import "simd/archsimd"

// The choice of operation is in the loops, where it is never mispredicted and memory sets the pace.

func arithmeticVector[T Number](op operation, dst, a, b []T) int {
	if Active() == Portable {
		return 0
	}
	switch dst := any(dst).(type) {
	case []int32:
		return atLevel(arithmetic32AVX2, arithmetic32AVX512)(op, dst, any(a).([]int32), any(b).([]int32))
	case []int64:
		return atLevel(arithmetic64AVX2, arithmetic64AVX512)(op, dst, any(a).([]int64), any(b).([]int64))
	case []float64:
		return atLevel(arithmeticFloatAVX2, arithmeticFloatAVX512)(op, dst, any(a).([]float64), any(b).([]float64))
	default:
		return 0
	}
}

func atLevel[F any](avx2, avx512 F) F {
	if Active() == AVX512 {
		return avx512
	}
	return avx2
}

func arithmetic32AVX2(op operation, dst, a, b []int32) (i int) {
	for ; i+8 <= len(dst); i += 8 {
		switch x, y, out := int32x8At(a, i), int32x8At(b, i), lanesAt[[8]int32](dst, i); op {
		case addition:
			x.Add(y).Store(out)
		case subtraction:
			x.Sub(y).Store(out)
		default:
			x.Mul(y).Store(out)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func arithmetic32AVX512(op operation, dst, a, b []int32) (i int) {
	for ; i+16 <= len(dst); i += 16 {
		switch x, y, out := int32x16At(a, i), int32x16At(b, i), lanesAt[[16]int32](dst, i); op {
		case addition:
			x.Add(y).Store(out)
		case subtraction:
			x.Sub(y).Store(out)
		default:
			x.Mul(y).Store(out)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func arithmetic64AVX2(op operation, dst, a, b []int64) (i int) {
	half := archsimd.BroadcastUint64x4(32)
	for ; i+4 <= len(dst); i += 4 {
		switch x, y, out := int64x4At(a, i).AsUint64x4(), int64x4At(b, i).AsUint64x4(), lanesAt[[4]uint64](dst, i); op {
		case addition:
			x.Add(y).Store(out)
		case subtraction:
			x.Sub(y).Store(out)
		default:
			// AVX2 multiplies only halves.
			xLow, xHigh := x.AsUint32x8(), x.ShiftRight(half).AsUint32x8()
			yLow, yHigh := y.AsUint32x8(), y.ShiftRight(half).AsUint32x8()
			cross := xLow.MulEvenWiden(yHigh).Add(xHigh.MulEvenWiden(yLow))
			xLow.MulEvenWiden(yLow).Add(cross.ShiftLeft(half)).Store(out)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func arithmetic64AVX512(op operation, dst, a, b []int64) (i int) {
	for ; i+8 <= len(dst); i += 8 {
		switch x, y, out := int64x8At(a, i), int64x8At(b, i), lanesAt[[8]int64](dst, i); op {
		case addition:
			x.Add(y).Store(out)
		case subtraction:
			x.Sub(y).Store(out)
		default:
			x.Mul(y).Store(out)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func arithmeticFloatAVX2(op operation, dst, a, b []float64) (i int) {
	for ; i+4 <= len(dst); i += 4 {
		x, y := archsimd.LoadFloat64x4(lanesAt[[4]float64](a, i)), archsimd.LoadFloat64x4(lanesAt[[4]float64](b, i))
		switch out := lanesAt[[4]float64](dst, i); op {
		case addition:
			x.Add(y).Store(out)
		case subtraction:
			x.Sub(y).Store(out)
		default:
			x.Mul(y).Store(out)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func arithmeticFloatAVX512(op operation, dst, a, b []float64) (i int) {
	for ; i+8 <= len(dst); i += 8 {
		x, y := archsimd.LoadFloat64x8(lanesAt[[8]float64](a, i)), archsimd.LoadFloat64x8(lanesAt[[8]float64](b, i))
		switch out := lanesAt[[8]float64](dst, i); op {
		case addition:
			x.Add(y).Store(out)
		case subtraction:
			x.Sub(y).Store(out)
		default:
			x.Mul(y).Store(out)
		}
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func signChangesVector[T any](values []T) (read int, changes uint64) {
	if Active() == Portable {
		return 0, 0
	}
	switch values := any(values).(type) {
	case []int32:
		return atLevel(signChanges32AVX2, signChanges32AVX512)(values)
	case []int64:
		return atLevel(signChanges64AVX2, signChanges64AVX512)(values)
	default:
		return 0, 0
	}
}

func union[T uint32 | uint64](lanes []T) (all uint64) {
	for _, lane := range lanes {
		all |= uint64(lane)
	}
	return all
}

func signChanges32AVX2(values []int32) (i int, changes uint64) {
	seen := archsimd.BroadcastInt32x8(0)
	for ; i+8 <= len(values); i += 8 {
		x := int32x8At(values, i)
		seen = seen.Or(x.Xor(x.Add(x)))
	}
	var lanes [8]uint32
	seen.AsUint32x8().Store(&lanes)
	archsimd.ClearAVXUpperBits()
	return i, union(lanes[:])
}

func signChanges32AVX512(values []int32) (i int, changes uint64) {
	seen := archsimd.BroadcastInt32x16(0)
	for ; i+16 <= len(values); i += 16 {
		x := int32x16At(values, i)
		seen = seen.Or(x.Xor(x.Add(x)))
	}
	var lanes [16]uint32
	seen.AsUint32x16().Store(&lanes)
	archsimd.ClearAVXUpperBits()
	return i, union(lanes[:])
}

func signChanges64AVX2(values []int64) (i int, changes uint64) {
	seen := archsimd.BroadcastInt64x4(0)
	for ; i+8 <= len(values); i += 8 {
		x, y := int64x4At(values, i), int64x4At(values, i+4)
		seen = seen.Or(x.Xor(x.Add(x)).Or(y.Xor(y.Add(y))))
	}
	var lanes [4]uint64
	seen.AsUint64x4().Store(&lanes)
	archsimd.ClearAVXUpperBits()
	return i, union(lanes[:])
}

func signChanges64AVX512(values []int64) (i int, changes uint64) {
	seen := archsimd.BroadcastInt64x8(0)
	for ; i+8 <= len(values); i += 8 {
		x := int64x8At(values, i)
		seen = seen.Or(x.Xor(x.Add(x)))
	}
	var lanes [8]uint64
	seen.AsUint64x8().Store(&lanes)
	archsimd.ClearAVXUpperBits()
	return i, union(lanes[:])
}
