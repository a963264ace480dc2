package vector

import (
	"unsafe"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// Concatenate copies strings end to end, and may overwrite memory.Slack bytes past them. Both slices must
// come from package memory. Up to 48 bytes move with no branch, since mixed lengths defeat prediction.
func Concatenate(dst []byte, views []View) {
	if len(dst) == 0 { // Such a slice may point anywhere in its allocation.
		return
	}
	at := 0
	for i := range views {
		view, to := &views[i], (*[3]View)(unsafe.Add(unsafe.Pointer(&dst[0]), at))
		n := view.Len()
		if _ = dst[:at+n]; n > 48 {
			copy(dst[at:], view.Bytes())
		} else {
			starts := [2]uint64{uint64(uintptr(unsafe.Pointer(view))) + 4, view.Tail}
			from := *(**[3]View)(unsafe.Pointer(&starts[kernel.Bit(n > MaxInline)]))
			to[0], to[1], to[2] = from[0], from[1], from[2]
		}
		at += n
	}
}
