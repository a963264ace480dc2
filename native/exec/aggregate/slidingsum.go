package aggregate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/kernel"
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

// ofIntegers returns a sum of values of up to 64 bits.
func (p prefixSum) ofIntegers() kernel.Int128 { return kernel.Int128{Lo: p.low, Hi: int64(p.middle)} }

// An extent has the least and the greatest of some prefix sums of integers.
type extent struct{ least, greatest kernel.Int128 }

var noExtent = extent{kernel.Int128{Hi: math.MaxInt64}, kernel.Int128{Hi: math.MinInt64}}

func (e extent) join(other extent) extent {
	if other.least.Less(e.least) {
		e.least = other.least
	}
	if e.greatest.Less(other.greatest) {
		e.greatest = other.greatest
	}
	return e
}

func (e extent) including(p prefixSum) extent { return e.join(extent{p.ofIntegers(), p.ofIntegers()}) }

// A frame whose weight is below safeWeight cannot overflow an integer sum.
const safeWeight = 1 << 31

type slidingSum struct {
	*integerSum
	prefixes *tape.Tape[prefixSum]
	last     prefixSum
	start    int
	base     prefixSum // at start

	// argument is a decimal, or else the sum overflows if any sum on the way leaves kind, unless it wraps.
	argument    *vector.Type
	kind        vector.Kind
	wraps       bool
	weightShift int
	divisor     *rowCount // of an average, or nil

	// These follow the sums on the way. A position stands for the prefix sum after it.
	twoStacks
	running  extent
	suffixes suffixes[extent]
}

func newSlidingSum(env *exec.Env, sum *integerSum, argument *vector.Type, mode string, divisor *rowCount) *slidingSum {
	s := &slidingSum{integerSum: sum, prefixes: tape.New[prefixSum](env, 0), argument: argument, kind: vector.Int64, weightShift: 32, divisor: divisor}
	s.suffixes = suffixes[extent]{env: env, empty: noExtent, foldBack: s.foldBack, join: extent.join}
	if argument.Kind == vector.YearMonth {
		s.kind, s.weightShift = argument.Kind, 0
	}
	s.wraps = mode == "LEGACY" && argument.Kind != vector.YearMonth && argument.Kind != vector.DayTime
	s.prefixes.Extend(1, 0)[0] = prefixSum{}
	return s
}

func (s *slidingSum) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, s.source.column)
	values, total := columns[0], s.last
	prefixes := s.prefixes.Extend(values.Len, keep)
	if leaf := values.Leaf(); leaf.Width == 16 {
		wide := vector.Values[kernel.Int128](leaf)
		for i := range prefixes {
			total = total.plus(wide[values.LeafRow(i)], 0)
			prefixes[i] = total
		}
	} else {
		shift := s.weightShift & 63
		for i, value := range in.integers(values) {
			total = total.plus(kernel.Widen(value), uint64(value^value>>63)>>shift+1)
			prefixes[i] = total
		}
	}
	s.last = total
}

func (s *slidingSum) spill(keep int, _ bool) { s.prefixes.Spill(keep) }

func (s *slidingSum) slide(starts, ends []int) {
	clear(s.carries[:min(len(starts), len(s.carries))])
	isDecimal := s.argument.Kind == vector.Decimal
	for i, start := range starts {
		if start != s.start {
			s.start, s.base = start, s.prefixes.At(tape.Lower, start)
		}
		prefix := s.prefixes.At(tape.Upper, ends[i])
		sum, high := prefix.minus(s.base)
		s.sums[i] = int64(sum.Lo)
		switch {
		case isDecimal:
			if !sum.IsInt64() || high != sum.Hi>>63 {
				s.setWide(i, sum, high)
			}
		case s.wraps:
		case prefix.weight-s.base.weight >= safeWeight:
			if s.overflowsOnTheWay(start, ends[i]) {
				*s.carryOf(int32(i)) = lost
			}
		case start >= s.pivot: // Only frames with this start will use running, and for them these sums are safe.
			s.pivot, s.reached, s.running = start, ends[i], noExtent
		}
	}
}

func (s *slidingSum) overflowsOnTheWay(start, end int) bool {
	restart, from := s.move(start, end, tinyFrame)
	if restart {
		if s.running = noExtent; start < s.pivot {
			s.suffixes.reset(start, s.pivot)
		}
	}
	for from < end {
		prefixes := s.prefixes.Piece(tape.Inner, from+1, end+1)
		for _, prefix := range prefixes {
			s.running = s.running.including(prefix)
		}
		from += len(prefixes)
	}
	all := s.running.including(s.base)
	if start < s.pivot {
		all = all.join(s.suffixes.at(start))
	}
	holds := func(prefix kernel.Int128) bool {
		sum := prefix.Sub(s.base.ofIntegers())
		return sum.IsInt64() && s.kind.Holds(int64(sum.Lo))
	}
	return !holds(all.least) || !holds(all.greatest)
}

func (s *slidingSum) foldBack(c tape.Cursor, folds []extent, from int, after extent) {
	for i, prefix := range slices.Backward(s.prefixes.Range(c, from+1, from+1+len(folds))) {
		after = after.including(prefix)
		folds[i] = after
	}
}

// setWide gives a sum past 128 bits, which no buffer holds, a stand-in with the same final result.
func (s *slidingSum) setWide(frame int, sum kernel.Int128, high int64) {
	if high != sum.Hi>>63 {
		fits := false
		if s.divisor != nil {
			sum, fits = s.divideEarly(frame, sum, high)
		}
		if !fits { // This fails the final check.
			if sum = (kernel.Int128{Hi: math.MaxInt64 - 1}); high < 0 {
				sum = sum.Neg()
			}
		}
	}
	s.sums[frame], *s.carryOf(int32(frame)) = int64(sum.Lo), sum.Hi-int64(sum.Lo)>>63
}

// divideEarly returns the digits of a frame's average, and makes its count the power of ten that scales them.
func (s *slidingSum) divideEarly(frame int, sum kernel.Int128, high int64) (kernel.Int128, bool) {
	moreScale := min(4, decimal.MaxPrecision-s.argument.Scale)
	exact, low := decimal.Product(kernel.Int128{Lo: uint64(sum.Hi), Hi: high}, kernel.Int128{Hi: 1}), decimal.Of(kernel.Int128{Lo: sum.Lo})
	exact.Add(&low)
	exact.Shift(moreScale, decimal.HalfUp)
	exact.Divide(kernel.Widen(s.divisor.counts[frame]), decimal.HalfUp)
	s.divisor.counts[frame] = int64(decimal.PowerOfTen(moreScale).Lo)
	return exact.Value(decimal.MaxPrecision)
}
