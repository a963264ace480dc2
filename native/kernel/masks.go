package kernel

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

func maskBytes(mask []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mask))), len(mask))
}

// Or sets dst[i] = a[i] || b[i]. dst may be a or b.
func Or(dst, a, b []bool) {
	d, x, y := maskBytes(dst), maskBytes(a[:len(dst)]), maskBytes(b[:len(dst)])
	i := 0
	for ; i+8 <= len(d); i += 8 {
		binary.LittleEndian.PutUint64(d[i:], binary.LittleEndian.Uint64(x[i:])|binary.LittleEndian.Uint64(y[i:]))
	}
	for ; i < len(d); i++ {
		d[i] = x[i] | y[i]
	}
}

// CountTrue returns how many elements are true.
func CountTrue(mask []bool) int { return bytes.Count(maskBytes(mask), []byte{1}) }

// AnyTrue reports whether an element is true.
func AnyTrue(mask []bool) bool { return bytes.IndexByte(maskBytes(mask), 1) >= 0 }
