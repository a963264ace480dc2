package aggregate

import (
	"math"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A prefixSum adds up all values before a position in 192 bits, so the difference of two is exact.
type prefixSum struct {
	low, middle, high uint64
	// weight adds up the values' magnitudes, in units of 2^weightShift and rounded up.
	weight uint64
}

func (p prefixSum) plus(value kernel.Int128, weight uint64) prefixSum {
	low, carry := bits.Add64(p.low, value.Lo, 0)
	middle, carry := bits.Add64(p.middle, uint64(value.Hi), carry)
	return prefixSum{low, middle, p.high + uint64(value.Hi>>63) + carry, p.weight + weight}
}

// minus returns the low 128 bits of a difference, and the rest.
func (p prefixSum) minus(q prefixSum) (sum kernel.Int128, high int64) {
	low, borrow := bits.Sub64(p.low, q.low, 0)
	middle, borrow := bits.Sub64(p.middle, q.middle, borrow)
	return kernel.Int128{Lo: low, Hi: int64(middle)}, int64(p.high - q.high - borrow)
}

// A frame whose weight is below safeWeight cannot overflow an integer sum.
const safeWeight = 1 << 31

type slidingSum struct {
	*integerSum
	prefixes memory.FIFO[prefixSum]
	// kind is that of the sum. Unless it is decimal, it overflows if any sum on the way does.
	kind        vector.Kind
	weightShift int
	// longestClamped is the longest frame in which a sum past 128 bits is sure to fail the final check.
	longestClamped int

	start, reached int
	base           prefixSum // at start
	overflowed     bool      // between start and reached
}

func newSlidingSum(sum *integerSum, argument *vector.Type, isAveraged bool) *slidingSum {
	s := &slidingSum{integerSum: sum, kind: vector.Int64, weightShift: 32, longestClamped: math.MaxInt}
	if argument.Kind == vector.Decimal || argument.Kind == vector.YearMonth {
		s.kind, s.weightShift = argument.Kind, 0
	}
	if isAveraged { // An average has up to four more digits of scale.
		s.longestClamped = int(math.Pow10(min(4, 38-argument.Scale)))
	}
	s.prefixes.Extend(sum.account, 1, 0)[0] = prefixSum{}
	return s
}

func (s *slidingSum) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, s.source.column)
	values, total := columns[0], s.prefixes.At(s.prefixes.End()-1)
	prefixes := s.prefixes.Extend(s.account, values.Len, keep)
	if leaf := values.Leaf(); leaf.Width == 16 {
		wide := vector.Values[kernel.Int128](leaf)
		for i := range prefixes {
			total = total.plus(wide[values.LeafRow(i)], 0)
			prefixes[i] = total
		}
		return
	}
	shift := s.weightShift & 63
	for i, value := range in.integers(values) {
		total = total.plus(kernel.Widen(value), uint64(value^value>>63)>>shift+1)
		prefixes[i] = total
	}
}

func (s *slidingSum) slide(starts, ends []int) {
	clear(s.carries[:min(len(starts), len(s.carries))])
	for i, start := range starts {
		if start != s.start {
			s.start, s.reached, s.base, s.overflowed = start, start, s.prefixes.At(start), false
		}
		prefix := s.prefixes.At(ends[i])
		sum, high := prefix.minus(s.base)
		s.sums[i] = int64(sum.Lo)
		if s.kind == vector.Decimal {
			if !sum.IsInt64() || high != sum.Hi>>63 {
				s.setWide(i, sum, high, ends[i]-start)
			}
		} else if prefix.weight-s.base.weight >= safeWeight && s.overflowsBefore(ends[i]) {
			*s.carryOf(int32(i)) = lost
		}
		s.reached = ends[i]
	}
}

func (s *slidingSum) overflowsBefore(end int) bool {
	for position := s.reached + 1; position <= end && !s.overflowed; position++ {
		sum, _ := s.prefixes.At(position).minus(s.base)
		s.overflowed = !sum.IsInt64() || !s.kind.Holds(int64(sum.Lo))
	}
	return s.overflowed
}

func (s *slidingSum) setWide(frame int, sum kernel.Int128, high int64, values int) {
	if high != sum.Hi>>63 {
		if values > s.longestClamped {
			*s.carryOf(int32(frame)) = lost
			return
		}
		sum = kernel.Int128{Hi: math.MaxInt64}
		if high < 0 {
			sum = sum.Neg()
		}
	}
	s.sums[frame], *s.carryOf(int32(frame)) = int64(sum.Lo), sum.Hi-int64(sum.Lo)>>63
}
