package memory

import "unsafe"

// The element type T of these slices must hold no Go pointer. A slice handed back to Free, Resize or Grow
// must start where its allocation does.

const (
	// maxSpareBytes bounds what Resize allocates beyond what it was asked for.
	maxSpareBytes = 1 << 20
	// outsizeBytes is more than a buffer needs for a batch, unless that is one huge row.
	outsizeBytes = 16 << 20
)

func sizeOf[T any]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

// Make returns n uninitialized elements, aligned to a cache line.
func Make[T any](account *Account, n int) []T {
	return Cast[T](account.allocate(max(n, 1) * sizeOf[T]()))[:n]
}

// MakeZeroed returns n zero elements.
func MakeZeroed[T any](account *Account, n int) []T {
	s := Make[T](account, n)
	clear(s)
	return s
}

// Free returns a slice to its account. A nil slice is ignored.
func Free[T any](account *Account, s []T) {
	if s != nil {
		account.free(uintptr(unsafe.Pointer(unsafe.SliceData(s))))
	}
}

// Resize returns n elements of unspecified value, in s if they fit. The result is never nil.
func Resize[T any](account *Account, s []T, n int) []T {
	if n <= cap(s) && s != nil {
		return s[:n]
	}
	Free(account, s)
	return Make[T](account, n+min(n/4, maxSpareBytes/sizeOf[T]()))[:n]
}

// Grow returns n elements that begin with those of s. Its cost is constant per element over many calls.
func Grow[T any](account *Account, s []T, n int) []T {
	if n <= cap(s) && s != nil {
		return s[:n]
	}
	return Reallocate(account, s, max(n, 2*cap(s)))[:n]
}

// Reallocate returns a new slice of n elements that begin with those of s, and frees s.
func Reallocate[T any](account *Account, s []T, n int) []T {
	moved := Make[T](account, n)
	copy(moved, s)
	Free(account, s)
	return moved
}

// Trim returns a buffer whose contents are no longer needed, or frees it and returns nil if it is outsize.
func Trim[T any](account *Account, s []T) []T {
	if cap(s)*sizeOf[T]() <= outsizeBytes {
		return s
	}
	Free(account, s)
	return nil
}

// GrowZeroed is Grow with the new elements set to zero.
func GrowZeroed[T any](account *Account, s []T, n int) []T {
	old := min(len(s), n)
	s = Grow(account, s, n)
	clear(s[old:])
	return s
}

// Cast views the bytes of s as elements of another type.
func Cast[To, From any](s []From) []To {
	from, to := sizeOf[From](), sizeOf[To]()
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), cap(s)*from/to)[:len(s)*from/to]
}
