package kernel

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// eightTrue is a word of a mask.
const eightTrue = 0x0101010101010101

func maskBytes(mask []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mask))), len(mask))
}

// lanesAt views the elements from s[i] as an array.
func lanesAt[Array, T any](s []T, i int) *Array { return (*Array)(unsafe.Pointer(At(s, i))) }

// Or sets dst[i] = a[i] || b[i]. dst may be a or b.
func Or(dst, a, b []bool) { combine(dst, a, b, 1, 1, 1) }

// And sets dst[i] = a[i] && b[i]. dst may be a or b.
func And(dst, a, b []bool) { combine(dst, a, b, 0, 0, 0) }

// AndNot sets dst[i] = a[i] && !b[i]. dst may be a or b.
func AndNot(dst, a, b []bool) { combine(dst, a, b, 0, 1, 0) }

// Not sets dst[i] = !a[i]. dst may be a.
func Not(dst, a []bool) { combine(dst, a, a, 0, 0, 1) }

// combine is an AND whose operands and result are each negated if their flip is 1.
func combine(dst, a, b []bool, flipA, flipB, flipDst byte) {
	d, x, y := maskBytes(dst), maskBytes(a[:len(dst)]), maskBytes(b[:len(dst)])
	i := combineVector(d, x, y, flipA, flipB, flipDst)
	wordA, wordB, wordDst := eightTrue*uint64(flipA), eightTrue*uint64(flipB), eightTrue*uint64(flipDst)
	for ; i+8 <= len(d); i += 8 {
		both := (binary.LittleEndian.Uint64(x[i:]) ^ wordA) & (binary.LittleEndian.Uint64(y[i:]) ^ wordB)
		binary.LittleEndian.PutUint64(d[i:], both^wordDst)
	}
	for ; i < len(d); i++ {
		d[i] = (x[i]^flipA)&(y[i]^flipB) ^ flipDst
	}
}

// CountTrue returns how many elements are true.
func CountTrue(mask []bool) int { return bytes.Count(maskBytes(mask), []byte{1}) }

// AnyTrue reports whether an element is true.
func AnyTrue(mask []bool) bool { return bytes.IndexByte(maskBytes(mask), 1) >= 0 }

// Lookup sets dst[i] = table[indices[i]]. The indices must be in range.
func Lookup(dst, table []bool, indices []int32) {
	i, entries := lookupVector(dst[:len(indices)], table, indices), maskBytes(table)
	for ; i+8 <= len(indices); i += 8 {
		at := lanesAt[[8]int32](indices, i)
		first := uint32(*At(entries, at[0])) | uint32(*At(entries, at[1]))<<8 |
			uint32(*At(entries, at[2]))<<16 | uint32(*At(entries, at[3]))<<24
		second := uint32(*At(entries, at[4])) | uint32(*At(entries, at[5]))<<8 |
			uint32(*At(entries, at[6]))<<16 | uint32(*At(entries, at[7]))<<24
		*lanesAt[[2]uint32](dst, i) = [2]uint32{first, second}
	}
	Gather(dst[i:], table, indices[i:])
}
