package kernel

import "math/bits"

// Number is what the arithmetic kernels take. Integers wrap around, and dst may be an operand.
type Number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

type operation uint8

const (
	addition operation = iota
	subtraction
	multiplication
)

// Add sets dst[i] = a[i] + b[i].
func Add[T Number](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := arithmeticVector(addition, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] + b[i]
	}
}

// Subtract sets dst[i] = a[i] - b[i].
func Subtract[T Number](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := arithmeticVector(subtraction, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// Multiply sets dst[i] = a[i] * b[i].
func Multiply[T Number](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := arithmeticVector(multiplication, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] * b[i]
	}
}

// SignificantBits returns the least n for which all values lie in [-2^n, 2^n).
func SignificantBits[T int8 | int16 | int32 | int64](values []T) int {
	// x ^ 2x has a bit wherever two neighbours differ, the highest being where the sign's run ends.
	i, changes := signChangesVector(values)
	for _, value := range values[i:] {
		changes |= uint64(value) ^ uint64(value)<<1
	}
	return bits.Len64(changes >> 1)
}

// Convert sets each element of dst to that of src, as Go converts it, and returns dst.
func Convert[To, From Number | uint32](dst []To, src []From) []To {
	for i, value := range src[:len(dst)] {
		dst[i] = To(value)
	}
	return dst
}
