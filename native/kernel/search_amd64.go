//go:build goexperiment.simd

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

// indexVector has no AVX-512 form, because most texts end within two of AVX2's vectors.
func indexVector(text, word []byte) (at int, searched bool) {
	if Active() == Portable || len(word) == 0 {
		return 0, false
	}
	return indexAVX2(text, word)
}

// indexAVX2 looks closer only where the word's first, middle and last bytes all match. It takes 64 starts
// at a time, so that a text's length seldom decides a branch, and gives up on a text with so many near
// matches that the search would be quadratic.
func indexAVX2(text, word []byte) (at int, searched bool) {
	last := len(word) - 1
	starts, budget := len(text)-last, len(text)+64
	head, centre, tail := archsimd.BroadcastUint8x32(word[0]), archsimd.BroadcastUint8x32(word[last/2]), archsimd.BroadcastUint8x32(word[last])
	for i := 0; i < starts && budget > 0; i += 64 {
		heads, centres, tails := At(text, i), At(text, i+last/2), At(text, i+last)
		near := load32(heads, 0).Equal(head).And(load32(centres, 0).Equal(centre)).And(load32(tails, 0).Equal(tail))
		far := load32(heads, 32).Equal(head).And(load32(centres, 32).Equal(centre)).And(load32(tails, 32).Equal(tail))
		found := uint64(near.ToBits()) | uint64(far.ToBits())<<32
		beyond := 64 - (starts - i)
		for found &= ^uint64(0) >> (beyond &^ (beyond >> 63) & 63); found != 0; found &= found - 1 {
			at, same := i+bits.TrailingZeros64(found), 1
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

func load32(start *byte, offset int) archsimd.Uint8x32 {
	return archsimd.LoadUint8x32((*[32]byte)(unsafe.Add(unsafe.Pointer(start), offset)))
}
