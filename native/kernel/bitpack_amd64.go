package kernel

import "unsafe"

// A groupLayout tells the assembly where the eight values of a group lie, for one bit width. Each half of
// a vector holds four values; the upper half starts at byte half, and 4 bits into it if the width is odd.
type groupLayout struct {
	low, high           [32]byte // the four bytes where each value starts, and the fifth
	right, left         [8]uint32
	pairLeft, pairRight [4]uint64 // the shifts that join two pairs of values into 128 bits
	shared              [16]byte  // moves the byte that both halves share to the front
	width, half, mask   uint64
}

var groupLayouts = func() (layouts [33]groupLayout) {
	const zero = 0x80 // as a shuffle index
	for width := range layouts {
		l, w, skew := &layouts[width], uint64(width), uint64(4*width%8)
		l.width, l.half, l.mask = w, w/2, 1<<w-1
		Fill(l.high[:], zero)
		for i := range 8 {
			bit := i%4*width + i/4*int(skew)
			for b := range 4 {
				l.low[4*i+b] = byte(bit/8 + b)
			}
			l.high[4*i] = byte(bit/8 + 4)
			l.right[i], l.left[i] = uint32(bit%8), uint32(32-bit%8)
		}
		l.pairLeft = [4]uint64{0, 2 * w, skew, 2*w + skew}
		l.pairRight = [4]uint64{64, 64 - 2*w, 64, 64 - 2*w - skew}
		Fill(l.shared[:], zero)
		if skew != 0 {
			l.shared[0] = byte(l.half)
		}
	}
	return layouts
}()

//go:noescape
func unpack32AVX2(dst, src unsafe.Pointer, groups int, layout *groupLayout, base int64)

//go:noescape
func unpack64AVX2(dst, src unsafe.Pointer, groups int, layout *groupLayout, base int64)

//go:noescape
func unpack32AVX512(dst, src unsafe.Pointer, groups int, layout *groupLayout, base int64)

//go:noescape
func pack32AVX2(dst, src unsafe.Pointer, groups int, layout *groupLayout, base int64)

//go:noescape
func pack64AVX2(dst, src unsafe.Pointer, groups int, layout *groupLayout, base int64)

//go:noescape
func extremes32AVX2(values unsafe.Pointer, groups int, lanes *[2][8]int32)

//go:noescape
func extremes64AVX2(values unsafe.Pointer, groups int, lanes *[2][8]int64)

func unpackVectors[T int32 | int64](dst []T, src []byte, bitWidth int, base T) (done int) {
	groups := len(dst) / 8
	if active == Portable || groups == 0 || bitWidth > 32 {
		return 0
	}
	to, from, layout := unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), &groupLayouts[bitWidth]
	switch {
	case unsafe.Sizeof(base) == 8:
		unpack64AVX2(to, from, groups, layout, int64(base))
	case active == AVX512 && groups >= 8:
		groups &^= 1
		unpack32AVX512(to, from, groups, layout, int64(base))
	default:
		unpack32AVX2(to, from, groups, layout, int64(base))
	}
	return 8 * groups
}

// Packing is bound by its 16-byte stores, so wider vectors would gain nothing.
func packVectors[T int32 | int64](dst []byte, src []T, bitWidth int, base T) (done int) {
	groups := len(src) / 8
	// Two values of 31 bits, 4 bits into a byte, overflow a lane.
	if active == Portable || groups == 0 || bitWidth > 32 || bitWidth == 31 {
		return 0
	}
	to, from, layout := unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), &groupLayouts[bitWidth]
	if unsafe.Sizeof(base) == 8 {
		pack64AVX2(to, from, groups, layout, int64(base))
	} else {
		pack32AVX2(to, from, groups, layout, int64(base))
	}
	return 8 * groups
}

func extremesOfVectors[T int32 | int64](values []T) (low, high T, done int) {
	low, high = values[0], values[0]
	groups := len(values) / 8
	if active == Portable || groups < 4 {
		return low, high, 0
	}
	var lanes [2][8]T
	if from := unsafe.Pointer(&values[0]); unsafe.Sizeof(low) == 8 {
		extremes64AVX2(from, groups, (*[2][8]int64)(unsafe.Pointer(&lanes)))
	} else {
		extremes32AVX2(from, groups, (*[2][8]int32)(unsafe.Pointer(&lanes)))
	}
	for i := range 8 {
		low, high = min(low, lanes[0][i]), max(high, lanes[1][i])
	}
	return low, high, 8 * groups
}
