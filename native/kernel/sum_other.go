//go:build !amd64

package kernel

func sumHalves([]int64) (low, high uint64, done int) { return 0, 0, 0 }
