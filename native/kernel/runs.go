package kernel

// Runs lays arithmetic sequences end to end. Run i starts at firsts[i], goes up by step, and has
// offsets[i+1]-offsets[i] elements. dst is as long as all of them. No branch depends on a run's length.
func Runs(dst, firsts, offsets []int32, step int32) {
	// dst first takes, where each run starts, how much further than the last it is from step times its place.
	clear(dst)
	var previous int32
	for i, first := range firsts {
		at := offsets[i] - offsets[0]
		if int(at) == len(dst) {
			break
		}
		shift := first - step*at
		dst[at] += shift - previous
		previous = shift
	}
	value := -step
	for i, jump := range dst {
		value += jump + step
		dst[i] = value
	}
}
