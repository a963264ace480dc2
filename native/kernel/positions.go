package kernel

// Positions writes to dst each i, ascending, where mask[i] == want, and returns that part of dst,
// which must have room for len(mask) elements.
func Positions(dst []int32, mask []bool, want bool) []int32 {
	dst = dst[:len(mask)]
	i, n := positionsVector(dst, mask, want)
	for ; i < len(mask); i++ {
		*At(dst, n) = int32(i)
		n += Bit(mask[i] == want)
	}
	return dst[:n]
}
