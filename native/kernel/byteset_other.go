//go:build !amd64

package kernel

// The level is always Portable here, so nothing calls these.

func seekAVX2(*ByteSet, *byte, int, int, uint64) (int, uint64)  { panic("no AVX2") }
func findTripleAVX2(*[3]ByteSet, *byte, int, int) (int, uint64) { panic("no AVX2") }
