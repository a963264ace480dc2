package kernel

import "math/bits"

// PackedAt returns the packed value at a position, of up to 32 bits. It may read 8 bytes past src.
func PackedAt(src []byte, position, bitWidth int) int32 {
	bit := position * bitWidth
	return int32(*wordAt(src, bit>>3) >> (bit & 7) & (1<<(bitWidth&63) - 1))
}

// BitsAt returns at least 57 bits, from a position on. It may read 8 bytes past src.
func BitsAt(src []byte, position int) uint64 { return *wordAt(src, position>>3) >> (position & 7) }

// BigEndianAt returns the 8 bytes from an offset as a big-endian number. It may read 8 bytes past src.
func BigEndianAt(src []byte, offset int) uint64 { return bits.ReverseBytes64(*wordAt(src, offset)) }

// MarkedPositions writes to dst each i, ascending, where marks[indices[i]] is true, and returns that part of
// dst. The indices must be in range. It may read memory.Slack bytes past marks.
func MarkedPositions(dst, indices []int32, marks []bool) []int32 {
	dst = dst[:len(indices)]
	n, done := markedOfVectors(dst, indices, marks)
	for i := done; i < len(indices); i++ {
		*At(dst, n) = int32(i)
		n += Bit(*At(marks, indices[i]))
	}
	return dst[:n]
}
