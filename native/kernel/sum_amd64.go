package kernel

//go:noescape
func sumHalvesAVX2(values *int64, groups int, lanes *[2][8]uint64)

//go:noescape
func sumHalvesAVX512(values *int64, groups int, lanes *[2][8]uint64)

func sumHalves(values []int64) (low, high uint64, done int) {
	groups := len(values) / 8
	if active == Portable || groups == 0 {
		return 0, 0, 0
	}
	var lanes [2][8]uint64
	if active == AVX512 {
		sumHalvesAVX512(&values[0], groups, &lanes)
	} else {
		sumHalvesAVX2(&values[0], groups, &lanes)
	}
	var wrapped uint64
	for i := range 8 {
		wrapped += lanes[0][i]
		high += lanes[1][i]
	}
	return wrapped - high<<32, high, 8 * groups
}
