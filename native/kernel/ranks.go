package kernel

// Ranks sets dst[i] to the rank of the last false element of nulls[:i+1] among all false ones, or to 0 if
// there is none. It returns how many are false.
func Ranks(dst []int32, nulls []bool) (values int) {
	dst = dst[:len(nulls)]
	done, values := ranksVector(dst, nulls)
	for i := done; i < len(nulls); i++ {
		values += Bit(!nulls[i])
		dst[i] = int32(values - 1)
	}
	for i := 0; i < len(dst) && dst[i] < 0; i++ {
		dst[i] = 0
	}
	return values
}
