package hashtable

import (
	"math"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// isWord reports whether a type's values are compared as single words.
func isWord(t *vector.Type) bool { return t.IsInteger() || t.Kind.IsFloat() }

// A valueRange holds the values from low to high. It is empty if low is greater.
type valueRange struct{ low, high int64 }

var emptyRange = valueRange{math.MaxInt64, math.MinInt64}

func (r valueRange) including(values []int64, nulls []bool) valueRange {
	if nulls == nil {
		low, high := kernel.Extremes(values)
		return valueRange{min(r.low, low), max(r.high, high)}
	}
	for i, value := range values {
		if !nulls[i] {
			r = valueRange{min(r.low, value), max(r.high, value)}
		}
	}
	return r
}

// size returns how many values the range holds: at least 1, and at most 2⁶³.
func (r valueRange) size() uint64 {
	if r.low > r.high {
		return 1
	}
	return min(uint64(r.high-r.low), math.MaxInt64) + 1
}

// A digit places one key column in a packed key, which is the sum of (value - low) * stride over the
// columns. Subtraction wraps around, so a value is in range if that difference is below size.
type digit struct {
	low          int64
	size, stride uint64
}

// tooSparse stands for any count of packed keys from 2⁶³ up.
const tooSparse = 1 << 63

// assignStrides returns how many packed keys the digits span, or tooSparse. spare adds codes to each.
func assignStrides(digits []digit, spare uint64) uint64 {
	span := uint64(1)
	for i := range digits {
		digits[i].stride = span
		overflow, product := bits.Mul64(span, digits[i].size+spare)
		if overflow != 0 || product >= tooSparse {
			return tooSparse
		}
		span = product
	}
	return span
}

// add adds the digit to each packed key, and reports whether all values were in range.
func (d digit) add(packed []uint64, values []int64) bool {
	var largest uint64
	packed = packed[:len(values)]
	for i, value := range values {
		code := uint64(value - d.low)
		largest = max(largest, code)
		packed[i] += code * d.stride
	}
	return largest < d.size
}
