package kernel

// Both stop at the first block that has an answer or reaches end, and return it as a Cursor holds it.

//go:noescape
func seekAVX2(set *ByteSet, text *byte, at, end int, flip uint64) (blockEnd int, members uint64)

//go:noescape
func findTripleAVX2(sets *[3]ByteSet, text *byte, at, end int) (blockEnd int, members uint64)
