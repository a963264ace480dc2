//go:build !amd64

package kernel

func markedOfVectors(_, _ []int32, _ []bool) (n, done int) { return 0, 0 }
