// Package kernel owns loops over plain slices: vector instructions and their portable twins. It is the only
// user of simd/archsimd and of assembly for them, and imports only invariants.
//
// A kernel with vector forms switches on Active once per call. Its tests run at each of Levels.
package kernel

import "golang.org/x/sys/cpu"

// Level is a set of vector instructions.
type Level uint8

// Each level includes those before it.
const (
	Portable Level = iota
	AVX2           // with BMI2
	AVX512         // F, BW, DQ and VL
)

func (l Level) String() string { return [...]string{"portable", "avx2", "avx512"}[l] }

var supported = detect()

var active = supported

func detect() Level {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI2:
		return Portable
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL:
		return AVX512
	default:
		return AVX2
	}
}

// Active returns the level that kernels use.
func Active() Level { return active }

// Limit makes the whole process use nothing above level. All levels give the same results.
func Limit(level Level) { active = min(level, supported) }

// Levels returns the levels that this processor can run.
func Levels() []Level { return []Level{Portable, AVX2, AVX512}[:supported+1] }
