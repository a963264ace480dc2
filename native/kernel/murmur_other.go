//go:build !amd64

package kernel

func murmurVectors[T int32 | int64]([]int32, []T) (done int) { return 0 }
