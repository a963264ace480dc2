package snappy

const (
	tagLiteral = iota
	tagCopy1
	tagCopy2
	tagCopy4

	// maxShortLiteral is the longest literal whose length fits in its tag.
	maxShortLiteral = 60
	// rareLength stands for the length of an element that the assembly leaves to decodeRare.
	rareLength = 255
)

// tags tells the assembly what each tag byte means, so that it need not branch on the element's type.
// A copy's offset is the two bytes after the tag, masked, plus offsetBase. A literal gets an offset equal
// to its length, which passes the test for overlap.
var tags = func() (table struct{ length, offsetMask, offsetBase [256]uint32 }) {
	for tag := range uint32(256) {
		length := tag>>2 + 1
		switch tag & 3 {
		case tagLiteral:
			table.offsetBase[tag] = length
			if length > maxShortLiteral {
				length = rareLength
			}
		case tagCopy1:
			length = tag>>2&7 + 4
			table.offsetMask[tag], table.offsetBase[tag] = 0xFF, tag>>5<<8
		case tagCopy2:
			table.offsetMask[tag] = 0xFFFF
		case tagCopy4:
			length = rareLength
		}
		table.length[tag] = length
	}
	return table
}()

// decodeCommon decodes from src[s:] to dst[d:] until either ends or is overrun, or an element is rare or bad.
//
//go:noescape
func decodeCommon(dst, src []byte, d, s int) (nextD, nextS int)

func decodeElements(dst, src []byte) error {
	d, s := 0, 0
	for s < len(src) && d < len(dst) {
		if d, s = decodeCommon(dst, src, d, s); s < len(src) && d < len(dst) {
			written, read := decodeRare(dst, d, src[s:])
			if written == 0 {
				return ErrCorrupt
			}
			d, s = d+written, s+read
		}
	}
	if d != len(dst) || s != len(src) {
		return ErrCorrupt
	}
	return nil
}

// decodeRare decodes a literal, or a copy with a four-byte offset. It writes nothing for anything else.
func decodeRare(dst []byte, d int, src []byte) (written, read int) {
	kind, length := src[0]&3, int(src[0]>>2)+1
	operandBytes := 4
	if kind == tagLiteral {
		operandBytes = max(length-maxShortLiteral, 0)
	}
	if read = 1 + operandBytes; read > len(src) {
		return 0, 0
	}
	operand := 0
	for i, b := range src[1:read] {
		operand |= int(b) << (8 * i)
	}
	if kind == tagLiteral && operandBytes > 0 {
		length = operand + 1
	}
	switch {
	case length > len(dst)-d:
	case kind == tagLiteral && length <= len(src)-read:
		return copy(dst[d:], src[read:read+length]), read + length
	case kind == tagCopy4 && operand > 0 && operand <= d:
		for i := d; i < d+length; i++ {
			dst[i] = dst[i-operand]
		}
		return length, read
	}
	return 0, 0
}
