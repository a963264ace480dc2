package kernel

import "encoding/binary"

// PackBits sets bit i of dst, counting from the least significant, to mask[i]. Spare bits are cleared.
func PackBits(dst []byte, mask []bool) {
	src := maskBytes(mask)
	whole := len(src) / 8
	for i := range dst[:whole] {
		dst[i] = byte(*wordAt(src, 8*i) * 0x0102040810204080 >> 56)
	}
	if rest := src[8*whole:]; len(rest) > 0 {
		dst[whole] = 0
		for i, bit := range rest {
			dst[whole] |= bit << i
		}
	}
}

// UnpackBits undoes PackBits.
func UnpackBits(mask []bool, src []byte) {
	dst := maskBytes(mask)
	whole := len(dst) / 8
	for i, bits := range src[:whole] {
		*wordAt(dst, 8*i) = spreadBits[bits]
	}
	for i := 8 * whole; i < len(dst); i++ {
		dst[i] = src[whole] >> (i % 8) & 1
	}
}

var spreadBits = func() (table [256]uint64) {
	for bits := range table {
		for i := range 8 {
			table[bits] |= uint64(bits>>i&1) << (8 * i)
		}
	}
	return table
}()

// Invert flips every bit.
func Invert(bytes []byte) {
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		binary.LittleEndian.PutUint64(bytes, ^binary.LittleEndian.Uint64(bytes))
	}
	for i := range bytes {
		bytes[i] = ^bytes[i]
	}
}
