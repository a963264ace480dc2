package vector

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/gluten-go/gluten-go/native/memory"
)

// MaxInline is the length of the longest string that a View holds in itself.
const MaxInline = 12

// View is a string in 16 bytes. The zero View is the empty string.
//
//	length ≤ 12:  | length u32 | the bytes, padded with zeros          |
//	longer:       | length u32 | first 4 bytes | address of all bytes  |
//
// The address is never in Go's heap, and memory.Slack bytes past the string's end are readable.
type View struct{ Head, Tail uint64 }

// ViewOf returns a view of b, which must lie in memory from package memory. It does not copy a long string.
func ViewOf(b []byte) View {
	n, start := uint(len(b)), unsafe.Pointer(unsafe.SliceData(b))
	if n > MaxInline {
		return View{uint64(n) | uint64(*(*uint32)(start))<<32, uint64(uintptr(start))}
	}
	if n == 0 {
		return View{}
	}
	mask := &inlineMasks[n]
	return View{uint64(n) | uint64(*(*uint32)(start))<<32&mask.Head, *(*uint64)(unsafe.Add(start, 4)) & mask.Tail}
}

var inlineMasks = func() (masks [MaxInline + 1]View) {
	for n := range masks {
		masks[n] = View{(1<<(8*min(n, 4)) - 1) << 32, 1<<(8*max(n-4, 0)) - 1}
	}
	return masks
}()

// CopyView returns a view of any bytes, copying a long string into arena.
func CopyView(arena *memory.Arena, b []byte) View {
	if len(b) > MaxInline {
		body := arena.Allocate(len(b))
		copy(body, b)
		return ViewOf(body)
	}
	var padded [16]byte
	copy(padded[4:], b)
	return View{uint64(len(b)) | binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}
}

// Len returns the length in bytes.
func (v View) Len() int { return int(uint32(v.Head)) }

// IsInline reports whether the view holds the string in itself.
func (v View) IsInline() bool { return uint32(v.Head) <= MaxInline }

// Bytes returns the string. A short one aliases *v.
func (v *View) Bytes() []byte {
	start := unsafe.Add(unsafe.Pointer(v), 4)
	if !v.IsInline() {
		start = *(*unsafe.Pointer)(unsafe.Pointer(&v.Tail))
	}
	return unsafe.Slice((*byte)(start), v.Len())
}

// Prefix returns the first eight bytes, big-endian and padded with zeros. A smaller prefix is a smaller string.
func (v *View) Prefix() uint64 {
	if v.IsInline() {
		return bits.ReverseBytes64(v.Head>>32 | v.Tail<<32)
	}
	return binary.BigEndian.Uint64(v.Bytes())
}

// Equal reports whether both strings have the same bytes.
func (v *View) Equal(w *View) bool {
	return v.Head == w.Head && (v.Tail == w.Tail || v.equalBodies(w))
}

func (v *View) equalBodies(w *View) bool { return !v.IsInline() && bytes.Equal(v.Bytes(), w.Bytes()) }

// Compare orders strings by their unsigned bytes, as Spark's binary collation does.
func (v *View) Compare(w *View) int {
	if a, b := uint32(v.Head>>32), uint32(w.Head>>32); a != b {
		return cmp.Compare(bits.ReverseBytes32(a), bits.ReverseBytes32(b))
	}
	return bytes.Compare(v.Bytes(), w.Bytes())
}

// ownBodies copies the long strings of views into arena, and repoints the views.
func ownBodies(arena *memory.Arena, views []View) {
	total := bodyBytes(views)
	if total == 0 {
		return
	}
	bodies := arena.Allocate(total)
	for i := range views {
		if view := &views[i]; !view.IsInline() {
			n := copy(bodies, view.Bytes())
			view.Tail = uint64(uintptr(unsafe.Pointer(unsafe.SliceData(bodies))))
			bodies = bodies[n:]
		}
	}
}

func (v View) bodyLen() int {
	n := v.Len()
	if n <= MaxInline {
		n = 0
	}
	return n
}

func bodyBytes(views []View) (total int) {
	for _, view := range views {
		total += view.bodyLen()
	}
	return total
}
