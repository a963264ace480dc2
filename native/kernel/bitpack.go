package kernel

import "unsafe"

// Packed values lie end to end, least significant bit first, as in Parquet. Eight values fill a whole
// number of bytes, so the vector forms take groups of eight and leave the rest to the portable loops.

// MaxPackedWidth is the most bits that a packed 64-bit value may have.
const MaxPackedWidth = 56

// PackedSize returns the bytes that n packed values take.
func PackedSize(n, bitWidth int) int { return (n*bitWidth + 7) / 8 }

// Unpack32 fills dst from values of up to 32 bits. It may read memory.Slack bytes past src.
func Unpack32(dst []int32, src []byte, bitWidth int) { Unpack(dst, src, bitWidth, 0) }

// Unpack fills dst with base plus each packed value. It may read memory.Slack bytes past src.
func Unpack[T int32 | int64](dst []T, src []byte, bitWidth int, base T) {
	if bitWidth == 0 {
		Fill(dst, base)
		return
	}
	src = src[:PackedSize(len(dst), bitWidth)]
	done := unpackVectors(dst, src, bitWidth, base)
	mask, bit := uint64(1)<<bitWidth-1, done*bitWidth
	for i := done; i < len(dst); i++ {
		dst[i] = base + T(*wordAt(src, bit>>3)>>(bit&7)&mask)
		bit += bitWidth
	}
}

// Pack stores each value's distance from base, which must fit in bitWidth bits. It may overwrite
// memory.Slack bytes past the PackedSize of dst.
func Pack[T int32 | int64](dst []byte, src []T, bitWidth int, base T) {
	if bitWidth == 0 {
		return
	}
	dst = dst[:PackedSize(len(src), bitWidth)]
	done := packVectors(dst, src, bitWidth, base)
	mask, at := uint64(1)<<bitWidth-1, done/8*bitWidth
	var pending uint64
	var filled uint
	for _, value := range src[done:] {
		pending |= uint64(value-base) & mask << (filled & 7)
		filled = filled&7 + uint(bitWidth)
		*wordAt(dst, at) = pending
		at += int(filled >> 3)
		pending >>= filled & 56
	}
}

// Extremes returns the least and the greatest of one or more values.
func Extremes[T int32 | int64](values []T) (low, high T) {
	low, high, done := extremesOfVectors(values)
	for _, value := range values[done:] {
		low, high = min(low, value), max(high, value)
	}
	return low, high
}

func wordAt(b []byte, offset int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), offset))
}
