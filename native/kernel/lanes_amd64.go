//go:build goexperiment.simd

package kernel

import "simd/archsimd"

// A function named xVector does the whole vectors of kernel x and returns how many elements that was.
// The portable loop does the rest.

func int32x8At(s []int32, i int) archsimd.Int32x8 {
	return archsimd.LoadInt32x8(lanesAt[[8]int32](s, i))
}

func int32x16At(s []int32, i int) archsimd.Int32x16 {
	return archsimd.LoadInt32x16(lanesAt[[16]int32](s, i))
}

func int64x4At(s []int64, i int) archsimd.Int64x4 {
	return archsimd.LoadInt64x4(lanesAt[[4]int64](s, i))
}

func int64x8At(s []int64, i int) archsimd.Int64x8 {
	return archsimd.LoadInt64x8(lanesAt[[8]int64](s, i))
}

func uint8x32At(s []byte, i int) archsimd.Uint8x32 {
	return archsimd.LoadUint8x32(lanesAt[[32]byte](s, i))
}

func uint8x64At(s []byte, i int) archsimd.Uint8x64 {
	return archsimd.LoadUint8x64(lanesAt[[64]byte](s, i))
}

func storeMask8(dst []bool, i int, pattern uint8) { *lanesAt[uint64](dst, i) = spreadBits[pattern] }

func storeMask16(dst []bool, i int, pattern uint16) {
	storeMask8(dst, i, uint8(pattern))
	storeMask8(dst, i+8, uint8(pattern>>8))
}

// flipUnless returns what to XOR a comparison's bits with: all ones unless keep.
func flipUnless(keep bool) uint32 { return uint32(Bit(keep) - 1) }
