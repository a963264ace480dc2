//go:build !amd64

package kernel

func unpackVectors[T int32 | int64]([]T, []byte, int, T) (done int) { return 0 }

func packVectors[T int32 | int64]([]byte, []T, int, T) (done int) { return 0 }

func extremesOfVectors[T int32 | int64](values []T) (low, high T, done int) {
	return values[0], values[0], 0
}
