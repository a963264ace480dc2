package expr

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// NarrowDecimals returns the unscaled values of a decimal or integer argument, or nil unless all fit an int64.
func NarrowDecimals(c *Call, i int) []int64 {
	if c.Arg(i).Width < 16 {
		return Integers(c, i)
	}
	wide := Values[kernel.Int128](c, i)
	if !allNarrow(wide) {
		return nil
	}
	return narrowAll(Scratch[int64](c), wide)
}

// WideDecimals returns the unscaled values of a decimal or integer argument.
func WideDecimals(c *Call, i int) []kernel.Int128 {
	if c.Arg(i).Width == 16 {
		return Values[kernel.Int128](c, i)
	}
	wide := Scratch[kernel.Int128](c)
	kernel.WidenAll(wide, Integers(c, i))
	return wide
}

// SetDecimals makes the result these unscaled values, as int64s if all fit. In a type that is never wide,
// only a null row can hold one that does not.
func SetDecimals(c *Call, values []kernel.Int128) {
	if !c.Type.MayBeWide() || allNarrow(values) {
		narrowAll(Results[int64](c), values)
	} else {
		copy(vector.Start[kernel.Int128](c.Out, c.Len), values)
	}
}

func allNarrow(values []kernel.Int128) bool {
	for _, value := range values {
		if !value.IsInt64() {
			return false
		}
	}
	return true
}

func narrowAll(dst []int64, src []kernel.Int128) []int64 {
	for i, value := range src[:len(dst)] {
		dst[i] = int64(value.Lo)
	}
	return dst
}
