package kernel

// maxRegisterMarks is how many marks fit in one vector, as bits.
const maxRegisterMarks = 256

// markedLanes has, for each mask of eight lanes, the numbers of the set ones, a byte each.
//
//nolint:unused // The assembly reads it.
var markedLanes = func() (lanes [256]uint64) {
	for mask := range lanes {
		for lane := 7; lane >= 0; lane-- {
			if mask>>lane&1 == 1 {
				lanes[mask] = lanes[mask]<<8 | uint64(lane)
			}
		}
	}
	return lanes
}()

//go:noescape
func markedByBitsAVX2(dst, indices *int32, groups int, marks *byte) (n int)

//go:noescape
func markedByGatherAVX2(dst, indices *int32, groups int, marks *byte) (n int)

func markedOfVectors(dst, indices []int32, marks []bool) (n, done int) {
	groups := len(indices) / 8
	if active == Portable || groups == 0 {
		return 0, 0
	}
	if len(marks) > maxRegisterMarks {
		return markedByGatherAVX2(&dst[0], &indices[0], groups, &maskBytes(marks)[0]), 8 * groups
	}
	var packed [maxRegisterMarks / 8]byte
	PackBits(packed[:], marks)
	return markedByBitsAVX2(&dst[0], &indices[0], groups, &packed[0]), 8 * groups
}
