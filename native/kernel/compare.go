package kernel

// Each comparison gives want where it holds, and !want elsewhere.

// InRange tests low <= values[i] <= high, where low <= high.
func InRange[T int32 | int64](dst []bool, values []T, low, high T, want bool) {
	dst = dst[:len(values)]
	span := uint64(high) - uint64(low)
	for i := inRangeVector(dst, values, low, high, want); i < len(values); i++ {
		dst[i] = (uint64(values[i])-uint64(low) <= span) == want
	}
}

// Less tests a[i] < b[i].
func Less[T int32 | int64](dst []bool, a, b []T, want bool) {
	dst, b = dst[:len(a)], b[:len(a)]
	for i := lessVector(dst, a, b, want); i < len(a); i++ {
		dst[i] = (a[i] < b[i]) == want
	}
}

// Equal tests a[i] == b[i].
func Equal[T int32 | int64](dst []bool, a, b []T, want bool) {
	dst, b = dst[:len(a)], b[:len(a)]
	for i := equalVector(dst, a, b, want); i < len(a); i++ {
		dst[i] = (a[i] == b[i]) == want
	}
}
