//go:build !amd64 || !goexperiment.simd

package kernel

// With no vector forms, each kernel's portable loop starts at the first element.

func combineVector(_, _, _ []byte, _, _, _ byte) int            { return 0 }
func lookupVector(_, _ []bool, _ []int32) int                   { return 0 }
func positionsVector([]int32, []bool, bool) (read, written int) { return 0, 0 }
func inRangeVector[T any](_ []bool, _ []T, _, _ T, _ bool) int  { return 0 }
func lessVector[T any](_ []bool, _, _ []T, _ bool) int          { return 0 }
func equalVector[T any](_ []bool, _, _ []T, _ bool) int         { return 0 }
func arithmeticVector[T any](_ operation, _, _, _ []T) int      { return 0 }
func signChangesVector[T any]([]T) (read int, changes uint64)   { return 0, 0 }
func indexVector(_, _ []byte) (at int, searched bool)           { return 0, false }

func ranksVector([]int32, []bool) (done, values int) { return 0, 0 }
