package snappy

const (
	tagLiteral = iota
	tagCopy1
	tagCopy2
	tagCopy4

	// maxShortLiteral is the longest literal whose length fits in its tag.
	maxShortLiteral = 60
	// maxPairedLiteral is the longest literal that puts the next tag within 16 bytes of its own.
	maxPairedLiteral = 15
	// tooFar takes a copy's source out of range, so that one test catches whatever a loop does not handle.
	tooFar = 1 << 40
)

// A tagTable says what each tag byte means, so that the assembly need not branch on it.
type tagTable struct {
	// A copy's offset is the two bytes after its tag, masked, plus offsetBase.
	length, offsetMask, offsetBase [256]int64
	// These are the output and input bytes of a literal that is decoded with the copy after it. A copy has 0.
	pairedLength, pairedSize [256]int64
}

var tags = func() (table tagTable) {
	for tag := range int64(256) {
		table.length[tag], table.offsetBase[tag] = tag>>2+1, tooFar
		switch tag & 3 {
		case tagLiteral:
			table.pairedLength[tag] = -tooFar
			if length := table.length[tag]; length <= maxPairedLiteral {
				table.pairedLength[tag], table.pairedSize[tag] = length, 1+length
			}
		case tagCopy1:
			table.length[tag], table.offsetMask[tag], table.offsetBase[tag] = tag>>2&7+4, 0xFF, tag>>5<<8
		case tagCopy2:
			table.offsetMask[tag], table.offsetBase[tag] = 0xFFFF, 0
		}
	}
	return table
}()

// decodeCommon decodes from src[s:] to dst[d:] until either ends or is overrun, or an element is rare or bad.
//
//go:noescape
func decodeCommon(dst, src []byte, d, s int, tags *tagTable) (nextD, nextS int)

func decodeElements(dst, src []byte) error {
	d, s := 0, 0
	for s < len(src) && d < len(dst) {
		if d, s = decodeCommon(dst, src, d, s, &tags); s < len(src) && d < len(dst) {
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

// decodeRare decodes a long literal, or a copy with a four-byte offset. It writes nothing for anything else.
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
