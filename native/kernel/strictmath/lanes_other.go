//go:build !amd64 || !goexperiment.simd

package strictmath

func expVector(_, _ []float64) int { return 0 }
func logVector(_, _ []float64) int { return 0 }
