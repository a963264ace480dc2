package kernel

// Positions writes to dst each i, ascending, where mask[i] == want, and returns that part of dst,
// which must have room for len(mask) elements.
func Positions(dst []int32, mask []bool, want bool) []int32 {
	dst = dst[:len(mask)]
	n := 0
	for i, value := range mask {
		*At(dst, n) = int32(i)
		n += Bit(value == want)
	}
	return dst[:n]
}
