package kernel

// maxRegisterMarks is how many marks fit in one vector, as bits.
const maxRegisterMarks = 256

// setBits lists the positions of a byte's ones, a byte each. Its last entry pads a 16-byte load.
var setBits = func() (positions [257]uint64) {
	for pattern := range 256 {
		for bit := 7; bit >= 0; bit-- {
			if pattern>>bit&1 == 1 {
				positions[pattern] = positions[pattern]<<8 | uint64(bit)
			}
		}
	}
	return positions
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
