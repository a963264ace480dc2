package aggregate

import (
	"math"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	anyPrecision = -1
	// lost is the carry of a sum that has left 128 bits.
	lost = math.MinInt64
)

// integerSum adds integers and unscaled decimals exactly. A sum is carries·2⁶⁴ + sums, both signed,
// so that the carries need not exist until a sum leaves 64 bits.
type integerSum struct {
	account        *memory.Account
	source         source
	nullIsOverflow bool
	companion      int // the buffer's other column, which is null only in a row that has no buffer
	sums, carries  []int64
}

func integerSumOf(g *groups, s source) *integerSum {
	type key source
	return share(g, key(s), func() *integerSum { return &integerSum{account: g.account, source: s} })
}

func (s *integerSum) grow(capacity int) {
	if s.sums = memory.GrowZeroed(s.account, s.sums, capacity); s.carries != nil {
		s.carries = memory.GrowZeroed(s.account, s.carries, capacity)
	}
}

func (s *integerSum) add(in *input) {
	if s.nullIsOverflow {
		for row, null := range in.batch.Columns[s.source.column].Nulls {
			if null && !in.batch.Columns[s.companion].IsNull(row) {
				*s.carryOf(in.groups[row]) = lost
			}
		}
	}
	values, groups := in.take(s.source)
	switch leaf := values.Leaf(); {
	case leaf.Width == 16:
		wide := vector.Values[kernel.Int128](leaf)
		for row, group := range groups {
			s.addWide(group, wide[values.LeafRow(row)])
		}
	case in.global:
		s.addWide(0, kernel.Sum(in.integers(values)))
	default:
		for words := in.integers(values); len(words) > 0; {
			added := addUntilOverflow(s.sums, groups, words)
			if added < len(words) {
				s.addWide(groups[added], kernel.Widen(words[added]))
				added++
			}
			words, groups = words[added:], groups[added:]
		}
	}
}

// addUntilOverflow has no call in its loop, which keeps everything in registers.
//
//go:noinline
func addUntilOverflow(sums []int64, groups []int32, values []int64) (added int) {
	groups = groups[:len(values)]
	for i, value := range values {
		sum := kernel.At(sums, groups[i])
		total := *sum + value
		if (total^*sum)&(total^value) < 0 {
			return i
		}
		*sum = total
	}
	return len(values)
}

func (s *integerSum) carryOf(group int32) *int64 {
	if s.carries == nil {
		s.carries = memory.MakeZeroed[int64](s.account, len(s.sums))
	}
	return &s.carries[group]
}

// total returns a group's sum, unless it is lost.
func (s *integerSum) total(group int) (sum kernel.Int128, known bool) {
	sum = kernel.Widen(s.sums[group])
	if s.carries == nil {
		return sum, true
	}
	sum.Hi += s.carries[group]
	return sum, s.carries[group] != lost
}

func (s *integerSum) addWide(group int32, value kernel.Int128) {
	before, known := s.total(int(group))
	if !known {
		return
	}
	after := before.Add(value)
	s.sums[group] = int64(after.Lo)
	if (after.Hi^before.Hi)&(after.Hi^value.Hi) < 0 {
		*s.carryOf(group) = lost
	} else if carry := after.Hi - int64(after.Lo)>>63; carry != 0 || s.carries != nil {
		*s.carryOf(group) = carry
	}
}

func (s *integerSum) writeWrapped(out *vector.Builder, from, to int) {
	out.AppendIntegers(s.sums[from:to])
}

// writeChecked gives null or raises where a sum does not fit the builder's type.
func (s *integerSum) writeChecked(out *vector.Builder, from, to int, nullOnOverflow bool) {
	s.writeWrapped(out, from, to)
	if s.carries == nil && out.Width == 8 {
		return
	}
	for i := range to - from {
		if sum, known := s.total(from + i); !known || sum != kernel.Widen(vector.IntegerAt(&out.Vector, i)) {
			if !nullOnOverflow {
				fault.Raise(&fault.Error{Code: fault.SumOverflow, Subject: out.Type.Kind.String()})
			}
			out.WritableNulls()[i] = true
		}
	}
}

// writeDecimals gives null where a sum has more digits than precision.
func (s *integerSum) writeDecimals(out *vector.Builder, from, to, precision int) {
	s.writeWrapped(out, from, to)
	if s.carries == nil && out.Type.MayBeWide() {
		return
	}
	for i := range to - from {
		sum, known := s.total(from + i)
		switch {
		case !known || precision != anyPrecision && !decimal.Fits(sum, precision):
			out.WritableNulls()[i] = true
		case !sum.IsInt64():
			out.Widen()
			vector.Values[kernel.Int128](&out.Vector)[i] = sum
		}
	}
}

// floatSum adds in row order, as Spark does, so that it rounds as Spark does.
type floatSum struct {
	account *memory.Account
	source  source
	sums    []float64
}

func floatSumOf(g *groups, s source) *floatSum {
	type key source
	return share(g, key(s), func() *floatSum { return &floatSum{account: g.account, source: s} })
}

func (s *floatSum) grow(capacity int) { s.sums = memory.GrowZeroed(s.account, s.sums, capacity) }

func (s *floatSum) add(in *input) {
	column, groups := in.take(s.source)
	values, sums := in.floats(column), s.sums
	if in.global {
		sum := sums[0]
		for _, value := range values {
			sum += value
		}
		sums[0] = sum
		return
	}
	for i, group := range groups[:len(values)] {
		*kernel.At(sums, group) += values[i]
	}
}

func (s *floatSum) write(out *vector.Builder, from, to int) {
	copy(vector.Start[float64](out, to-from), s.sums[from:to])
}
