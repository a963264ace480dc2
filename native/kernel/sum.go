package kernel

// Sum returns the exact sum of fewer than 2³¹ values.
func Sum(values []int64) Int128 {
	// Each value is split into halves, biased so that both are unsigned, which neither sum can overflow.
	low, high, done := sumHalves(values)
	for _, value := range values[done:] {
		low += uint64(uint32(value))
		high += (uint64(value) ^ 1<<63) >> 32
	}
	signedHigh := int64(high) - int64(len(values))<<31
	return Int128{Lo: uint64(signedHigh) << 32, Hi: signedHigh >> 32}.Add(Int128{Lo: low})
}
