//go:build goexperiment.simd

package kernel

import "simd/archsimd"

// clearBitsUpTo counts, for each byte and each of its bits, the zeros up to and with that bit.
var clearBitsUpTo = func() (counts [256][8]int32) {
	for pattern := range counts {
		zeros := int32(0)
		for bit := range 8 {
			zeros += int32(^pattern >> bit & 1)
			counts[pattern][bit] = zeros
		}
	}
	return counts
}()

// ranksVector has no AVX-512 form, whose table would not fit the cache.
func ranksVector(dst []int32, nulls []bool) (done, values int) {
	if Active() == Portable {
		return 0, 0
	}
	return ranksAVX2(dst, maskBytes(nulls))
}

func ranksAVX2(dst []int32, nulls []byte) (i, values int) {
	last, set, lastLane := archsimd.BroadcastInt32x8(-1), archsimd.BroadcastUint8x32(1), archsimd.BroadcastUint32x8(7)
	for ; i+32 <= len(nulls); i += 32 {
		bits := uint8x32At(nulls, i).Equal(set).ToBits()
		for group := 0; group < 32; group += 8 {
			counts := archsimd.LoadInt32x8(&clearBitsUpTo[byte(bits>>group)])
			counts.Add(last).Store(lanesAt[[8]int32](dst, i+group))
			last = last.Add(counts.Permute(lastLane))
		}
	}
	archsimd.ClearAVXUpperBits()
	if i > 0 {
		values = int(dst[i-1]) + 1
	}
	return i, values
}
