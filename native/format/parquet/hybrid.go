package parquet

import (
	"encoding/binary"
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// A hybrid decodes Parquet's mix of repeated and bit-packed runs, in which levels, dictionary indices and
// booleans are stored. Its bytes must be followed by memory.Slack.
type hybrid struct {
	rest  []byte
	width int
	// The current run has the values at:end. They are in packed, or all equal value if that is nil.
	at, end int
	packed  []byte
	value   int32
}

func newHybrid(data []byte, width int) hybrid {
	if width > 32 {
		damaged("values are packed in %d bits", width)
	}
	if width == 0 {
		return hybrid{end: math.MaxInt}
	}
	return hybrid{rest: data, width: width}
}

// packedBits returns a decoder of plain booleans.
func packedBits(data []byte) hybrid { return hybrid{width: 1, packed: data, end: 8 * len(data)} }

// available returns how many values the current run has left, after moving on from one that has none.
func (h *hybrid) available() int {
	for h.at == h.end {
		h.nextRun()
	}
	return h.end - h.at
}

func (h *hybrid) nextRun() {
	header, size := binary.Uvarint(h.rest)
	if size <= 0 || header > math.MaxUint32 {
		damaged("a page has fewer levels or values than it declares")
	}
	body, count := h.rest[size:], int(header>>1)
	if header&1 == 1 {
		size = count * h.width
		h.at, h.end = 0, 8*count
		if size > len(body) { // Some writers leave out the padding of the last run.
			size, h.end = len(body), 8*len(body)/h.width
		}
		h.packed, h.rest = body[:size], body[size:]
		return
	}
	if size = (h.width + 7) / 8; size > len(body) {
		damaged("a page ends inside a run")
	}
	h.at, h.end, h.packed, h.rest = 0, count, nil, body[size:]
	h.value = kernel.PackedAt(body, 0, h.width)
}

// repeats reports whether the next n values are one run of value.
func (h *hybrid) repeats(value int32, n int) bool {
	return n == 0 || h.available() >= n && h.packed == nil && h.value == value
}

func (h *hybrid) skip(n int) {
	for n > 0 {
		step := min(n, h.available())
		h.at += step
		n -= step
	}
}

// read decodes the next values into dst.
func (h *hybrid) read(dst []int32) {
	for len(dst) > 0 {
		n := min(len(dst), h.available())
		switch {
		case h.packed == nil:
			for i := range n {
				dst[i] = h.value
			}
		case h.at%8 == 0:
			kernel.Unpack32(dst[:n], h.packed[h.at/8*h.width:], h.width)
		default:
			n = min(n, 8-h.at%8)
			for i := range n {
				dst[i] = kernel.PackedAt(h.packed, h.at+i, h.width)
			}
		}
		h.at += n
		dst = dst[n:]
	}
}

// pick passes the next n values, and decodes only those at the positions, which must not descend.
func (h *hybrid) pick(dst, positions []int32, n int) {
	dst = dst[:len(positions)]
	i := 0
	for passed := 0; passed < n; {
		step := min(n-passed, h.available())
		packed, width, shift, end := h.packed, h.width, h.at-passed, int32(passed+step)
		if packed == nil {
			for ; i < len(positions) && positions[i] < end; i++ {
				dst[i] = h.value
			}
		} else {
			for ; i < len(positions) && positions[i] < end; i++ {
				dst[i] = kernel.PackedAt(packed, int(positions[i])+shift, width)
			}
		}
		h.at += step
		passed += step
	}
}
