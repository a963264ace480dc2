package compare

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An order compares the arguments of a call, which all have one type.
type order interface {
	less(c *expr.Call, dst []bool, lesser, greater int, want bool)
	equal(c *expr.Call, dst []bool)
	extreme(c *expr.Call, greatest bool)
}

// orderAs is the order of values that are compared as Ts.
type orderAs[T any] struct {
	load             func(c *expr.Call, argument int) []T
	store            func(c *expr.Call, values []T)
	lessAll, equalTo func(dst []bool, a, b []T, want bool)
}

var (
	int32Order   order = &orderAs[int32]{expr.Values[int32], store[int32], kernel.Less[int32], kernel.Equal[int32]}
	integerOrder order = &orderAs[int64]{expr.Integers, storeIntegers, kernel.Less[int64], kernel.Equal[int64]}
	wideOrder    order = &orderAs[kernel.Int128]{expr.WideDecimals, expr.SetDecimals, lessWide, equalWide}
	float32Order order = &orderAs[float32]{expr.Values[float32], store[float32], lessFloats[float32], equalFloats[float32]}
	float64Order order = &orderAs[float64]{expr.Values[float64], store[float64], lessFloats[float64], equalFloats[float64]}
	textOrder    order = &orderAs[vector.View]{expr.Values[vector.View], store[vector.View], lessTexts, equalTexts}
)

func orderOf(c *expr.Call) order {
	switch kind := c.Args[0].Type.Kind; {
	case kind.HasViews():
		return textOrder
	case kind == vector.Float32:
		return float32Order
	case kind == vector.Float64:
		return float64Order
	case kind.Width() == 4:
		return int32Order
	}
	for i := range c.Args {
		if c.Encoded(i).Leaf().Width == 16 {
			return wideOrder
		}
	}
	return integerOrder
}

func (o *orderAs[T]) less(c *expr.Call, dst []bool, lesser, greater int, want bool) {
	o.lessAll(dst, o.load(c, lesser), o.load(c, greater), want)
}

func (o *orderAs[T]) equal(c *expr.Call, dst []bool) {
	o.equalTo(dst, o.load(c, 0), o.load(c, 1), true)
}

// extreme skips nulls, and keeps the first of equal values, such as 0.0 and -0.0.
func (o *orderAs[T]) extreme(c *expr.Call, greatest bool) {
	best, better, missing := expr.Scratch[T](c), expr.Scratch[bool](c), expr.Scratch[bool](c)
	copy(best, o.load(c, 0))
	kernel.Fill(missing, true)
	for i := range c.Args {
		values, nulls := o.load(c, i), c.Arg(i).Nulls
		if greatest {
			o.lessAll(better, best, values, true)
		} else {
			o.lessAll(better, values, best, true)
		}
		kernel.Or(better, better, missing)
		if nulls != nil {
			kernel.AndNot(better, better, nulls)
		}
		kernel.AndNot(missing, missing, better)
		for row, isBetter := range better {
			best[row] = [2]T{best[row], values[row]}[kernel.Bit(isBetter)]
		}
	}
	o.store(c, best)
	if slices.Contains(missing, true) {
		copy(c.Out.WritableNulls(), missing)
	}
}

func store[T any](c *expr.Call, values []T) { copy(expr.Results[T](c), values) }

func storeIntegers(c *expr.Call, values []int64) { c.Out.AppendIntegers(values) }

func lessWide(dst []bool, a, b []kernel.Int128, want bool) {
	for i := range dst {
		dst[i] = a[i].Less(b[i]) == want
	}
}

func equalWide(dst []bool, a, b []kernel.Int128, want bool) {
	for i := range dst {
		dst[i] = (a[i] == b[i]) == want
	}
}

// In Spark, NaN equals itself and exceeds every other number.

func lessFloats[T float32 | float64](dst []bool, a, b []T, want bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = (kernel.Bit(a[i] >= b[i])|kernel.Bit(math.IsNaN(float64(a[i]))) == 0) == want
	}
}

func equalFloats[T float32 | float64](dst []bool, a, b []T, want bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		bothNaN := kernel.Bit(math.IsNaN(float64(a[i]))) & kernel.Bit(math.IsNaN(float64(b[i])))
		dst[i] = (kernel.Bit(a[i] == b[i])|bothNaN != 0) == want
	}
}

func lessTexts(dst []bool, a, b []vector.View, want bool) {
	for i := range dst {
		dst[i] = (a[i].Compare(&b[i]) < 0) == want
	}
}

func equalTexts(dst []bool, a, b []vector.View, want bool) {
	for i := range dst {
		dst[i] = a[i].Equal(&b[i]) == want
	}
}

func equalsText(dst []bool, views []vector.View, text *vector.View) {
	views = views[:len(dst)]
	if !text.IsInline() {
		for i := range dst {
			dst[i] = views[i].Equal(text)
		}
		return
	}
	head, tail := text.Head, text.Tail
	for i := range dst {
		dst[i] = (views[i].Head^head)|(views[i].Tail^tail) == 0
	}
}
