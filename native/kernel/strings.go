package kernel

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

// TopBits has the bit of each byte that ASCII never sets.
const TopBits = 0x8080808080808080

// EightBytes returns the bytes from an offset as a little-endian number. It may read 8 bytes past text.
func EightBytes(text []byte, offset int) uint64 { return *wordAt(text, offset) }

// PutEightBytes writes a little-endian number at an offset, which may lie beyond dst's length but not its capacity.
func PutEightBytes(dst []byte, offset int, bytes uint64) {
	binary.LittleEndian.PutUint64(dst[offset:offset+8], bytes)
}

// AllASCII reports whether no byte has its top bit set. It may read 8 bytes past text.
func AllASCII(text []byte) bool {
	var seen uint64
	at := 0
	for ; at+16 <= len(text); at += 16 {
		seen |= *wordAt(text, at) | *wordAt(text, at+8)
	}
	if at+8 <= len(text) {
		seen |= *wordAt(text, at)
		at += 8
	}
	if at < len(text) {
		seen |= *wordAt(text, at) << ((at - len(text)) * 8 & 63)
	}
	return seen&TopBits == 0
}

// AllUTF8 is utf8.Valid for texts that are mostly ASCII. It may read 8 bytes past text.
func AllUTF8(text []byte) bool { return AllASCII(text) || utf8.Valid(text) }

// AppendShort is append, but quicker for a few bytes. It may read 16 bytes from the start of src, and write any
// of dst's capacity.
func AppendShort(dst, src []byte) []byte {
	n := len(dst)
	if uint(len(src)-1) >= 16 || cap(dst)-n < 16 {
		return append(dst, src...)
	}
	*(*[16]byte)(dst[n : n+16]) = *(*[16]byte)(unsafe.Pointer(&src[0]))
	return dst[:n+len(src)]
}

// A ByteMap says what becomes of each byte: another byte, or nothing.
type ByteMap [256]struct{ to, width byte }

// NewByteMap returns the map that changes nothing.
func NewByteMap() *ByteMap {
	m := new(ByteMap)
	for b := range m {
		m.Set(byte(b), byte(b))
	}
	return m
}

// Set makes one byte become another.
func (m *ByteMap) Set(from, to byte) { m[from].to, m[from].width = to, 1 }

// Drop makes a byte become nothing.
func (m *ByteMap) Drop(b byte) { m[b].width = 0 }

// Append appends what src becomes to dst, which must have the capacity for all of src.
func (m *ByteMap) Append(dst, src []byte) []byte {
	n := len(dst)
	dst = dst[:n+len(src)]
	for _, b := range src {
		*At(dst, n) = m[b].to
		n += int(m[b].width)
	}
	return dst[:n]
}

// UTF16Len returns the length that Java gives valid UTF-8. It may read 8 bytes past text.
func UTF16Len(text []byte) (units int) {
	if AllASCII(text) {
		return len(text)
	}
	for _, b := range text {
		units += Bit(utf8.RuneStart(b)) + Bit(b >= 0xF0)
	}
	return units
}

// AppendHex appends two digits for each byte of src to dst, which must have the capacity. The digit for ten is
// 'a' or 'A'.
func AppendHex(dst, src []byte, ten byte) []byte {
	const ones = 0x0101010101010101
	digits := func(four uint64) uint64 {
		four = (four | four<<16) & 0x0000FFFF0000FFFF
		four = (four | four<<8) & 0x00FF00FF00FF00FF
		halves := (four>>4 | four<<8) & (15 * ones)
		return halves + '0'*ones + ((halves+6*ones)>>4&ones)*uint64(ten-'9'-1)
	}
	out := dst[len(dst) : len(dst)+2*len(src)]
	at := 0
	for ; at+4 <= len(src); at += 4 {
		binary.LittleEndian.PutUint64(out[2*at:], digits(uint64(binary.LittleEndian.Uint32(src[at:]))))
	}
	for ; at < len(src); at++ {
		binary.LittleEndian.PutUint16(out[2*at:], uint16(digits(uint64(src[at]))))
	}
	return dst[:len(dst)+len(out)]
}
