//go:build goexperiment.simd

package kernel

import (
	"math/bits"
	"simd/archsimd"
)

// indexVector has no AVX-512 form, because most texts end within two of AVX2's vectors.
func indexVector(text, word []byte) (at int, searched bool) {
	if Active() == Portable || len(word) == 0 {
		return 0, false
	}
	return indexAVX2(text, word)
}

// indexAVX2 looks closer only where the word's first and last bytes both match. It gives up on a text
// where that happens so often that the search would be quadratic.
func indexAVX2(text, word []byte) (at int, searched bool) {
	last := len(word) - 1
	starts, budget := len(text)-last, len(text)+64
	head, tail := archsimd.BroadcastUint8x32(word[0]), archsimd.BroadcastUint8x32(word[last])
	for i := 0; i < starts && budget > 0; i += 32 {
		found := uint8x32At(text, i).Equal(head).And(uint8x32At(text, i+last).Equal(tail)).ToBits()
		for found &= uint32(uint64(1)<<(min(starts-i, 32)&63) - 1); found != 0; found &= found - 1 {
			at, same := i+bits.TrailingZeros32(found), 1
			for same < last && *At(text, at+same) == word[same] {
				same++
			}
			if same >= last {
				archsimd.ClearAVXUpperBits()
				return at, true
			}
			budget -= same
		}
	}
	archsimd.ClearAVXUpperBits()
	return -1, budget > 0
}
