//go:build goexperiment.simd

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

func combineVector(dst, a, b []byte, flipA, flipB, flipDst byte) int {
	switch Active() {
	case AVX512:
		return combineAVX512(dst, a, b, flipA, flipB, flipDst)
	case AVX2:
		return combineAVX2(dst, a, b, flipA, flipB, flipDst)
	default:
		return 0
	}
}

func combineAVX2(dst, a, b []byte, flipA, flipB, flipDst byte) (i int) {
	x, y, z := archsimd.BroadcastUint8x32(flipA), archsimd.BroadcastUint8x32(flipB), archsimd.BroadcastUint8x32(flipDst)
	for ; i+32 <= len(dst); i += 32 {
		uint8x32At(a, i).Xor(x).And(uint8x32At(b, i).Xor(y)).Xor(z).Store(lanesAt[[32]byte](dst, i))
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func combineAVX512(dst, a, b []byte, flipA, flipB, flipDst byte) (i int) {
	x, y, z := archsimd.BroadcastUint8x64(flipA), archsimd.BroadcastUint8x64(flipB), archsimd.BroadcastUint8x64(flipDst)
	for ; i+64 <= len(dst); i += 64 {
		uint8x64At(a, i).Xor(x).And(uint8x64At(b, i).Xor(y)).Xor(z).Store(lanesAt[[64]byte](dst, i))
	}
	archsimd.ClearAVXUpperBits()
	return i
}

// lookupVector serves tables that fit in one register as bits. AVX-512 would gain nothing on its stores.
func lookupVector(dst, table []bool, indices []int32) int {
	var padded [256]bool
	if Active() == Portable || len(table) > len(padded) || len(indices) < len(padded)/4 {
		return 0
	}
	copy(padded[:], table)
	return lookupAVX2(dst, maskBytes(padded[:]), indices)
}

func lookupAVX2(dst []bool, table []byte, indices []int32) (i int) {
	var words [8]uint32
	set := archsimd.BroadcastUint8x32(1)
	for w := range words {
		words[w] = uint8x32At(table, 32*w).Equal(set).ToBits()
	}
	entries := archsimd.LoadUint32x8(&words)
	one, five, lowBits := archsimd.BroadcastUint32x8(1), archsimd.BroadcastUint32x8(5), archsimd.BroadcastUint32x8(31)
	for ; i+8 <= len(indices); i += 8 {
		index := int32x8At(indices, i).AsUint32x8()
		entry := entries.Permute(index.ShiftRight(five)).ShiftRight(index.And(lowBits)).And(one)
		storeMask8(dst, i, entry.Equal(one).ToBits())
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func positionsVector(dst []int32, mask []bool, want bool) (read, written int) {
	switch Active() {
	case AVX512:
		return positionsAVX512(dst, maskBytes(mask), byte(Bit(want)))
	case AVX2:
		return positionsAVX2(dst, maskBytes(mask), byte(Bit(want)))
	default:
		return 0, 0
	}
}

// Both forms store whole vectors at dst[n], which has room because n never passes i.

func positionsAVX2(dst []int32, mask []byte, want byte) (i, n int) {
	wanted, eight := archsimd.BroadcastUint8x32(want), archsimd.BroadcastUint32x8(8)
	first := archsimd.BroadcastUint32x8(0)
	for ; i+32 <= len(mask); i += 32 {
		found := uint8x32At(mask, i).Equal(wanted).ToBits()
		n, first = storePositions(dst, n, first, uint8(found)), first.Add(eight)
		n, first = storePositions(dst, n, first, uint8(found>>8)), first.Add(eight)
		n, first = storePositions(dst, n, first, uint8(found>>16)), first.Add(eight)
		n, first = storePositions(dst, n, first, uint8(found>>24)), first.Add(eight)
	}
	archsimd.ClearAVXUpperBits()
	return i, n
}

func storePositions(dst []int32, n int, first archsimd.Uint32x8, pattern uint8) int {
	archsimd.LoadUint8x16((*[16]byte)(unsafe.Pointer(&setBits[pattern]))).ExtendLo8ToUint32().Add(first).
		Store((*[8]uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), 4*n)))
	return n + bits.OnesCount8(pattern)
}

func positionsAVX512(dst []int32, mask []byte, want byte) (i, n int) {
	wanted, sixteen := archsimd.BroadcastUint32x16(uint32(want)), archsimd.BroadcastInt32x16(16)
	rows := archsimd.LoadInt32x16(&[16]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
	for ; i+16 <= len(mask); i += 16 {
		found := archsimd.LoadUint8x16(lanesAt[[16]byte](mask, i)).ExtendToUint32().Equal(wanted)
		rows.Compress(found).Store(lanesAt[[16]int32](dst, n))
		n += bits.OnesCount16(found.ToBits())
		rows = rows.Add(sixteen)
	}
	archsimd.ClearAVXUpperBits()
	return i, n
}
