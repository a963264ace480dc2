package kernel

import "unsafe"

//go:noescape
func murmur32AVX2(hashes *int32, values unsafe.Pointer, n int)

//go:noescape
func murmur64AVX2(hashes *int32, values unsafe.Pointer, n int)

//go:noescape
func murmur32AVX512(hashes *int32, values unsafe.Pointer, n int)

//go:noescape
func murmur64AVX512(hashes *int32, values unsafe.Pointer, n int)

func murmurVectors[T int32 | int64](hashes []int32, values []T) (done int) {
	n := len(hashes) &^ 15
	if active == Portable || n == 0 {
		return 0
	}
	switch from, wide := unsafe.Pointer(&values[0]), unsafe.Sizeof(values[0]) == 8; {
	case wide && active == AVX512:
		murmur64AVX512(&hashes[0], from, n)
	case wide:
		murmur64AVX2(&hashes[0], from, n)
	case active == AVX512:
		murmur32AVX512(&hashes[0], from, n)
	default:
		murmur32AVX2(&hashes[0], from, n)
	}
	return n
}
