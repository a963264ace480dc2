package cast

import (
	"math"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func exactToBool(c *expr.Call) {
	out := expr.Results[bool](c)
	if narrow := expr.NarrowDecimals(c, 0); narrow != nil {
		kernel.InRange(out, narrow, 0, 0, false)
		return
	}
	for row, value := range expr.WideDecimals(c, 0) {
		out[row] = value != kernel.Int128{}
	}
}

func floatToBool(c *expr.Call) {
	out := expr.Results[bool](c)
	for row, value := range arithmetic.Doubles(c, 0) {
		out[row] = value != 0
	}
}

func bindIntegerToInteger(site *expr.Site) expr.Kernel {
	to, mode := site.Type.Kind, arithmetic.ModeOf(site)
	isUnchecked := mode == arithmetic.Legacy || site.Args[0].Type.Kind.Width() <= to.Width()
	site.NeverDefers = isUnchecked || mode == arithmetic.Try
	if to == vector.Int64 {
		return func(c *expr.Call) {
			if v := c.Encoded(0); v.Leaf().Width == 8 {
				c.Return(v)
			} else {
				vector.Integers(v, expr.Results[int64](c))
			}
		}
	}
	return func(c *expr.Call) {
		values := expr.Integers(c, 0)
		c.Out.AppendIntegers(values)
		if isUnchecked || kernel.SignificantBits(values) < 8*to.Width() {
			return
		}
		for row, value := range values {
			if !to.Holds(value) {
				mode.Reject(c, row)
			}
		}
	}
}

func integerToFloat[T float32 | float64](c *expr.Call) {
	kernel.Convert(expr.Results[T](c), expr.Integers(c, 0))
}

func floatToFloat[T float32 | float64](c *expr.Call) {
	kernel.Convert(expr.Results[T](c), arithmetic.Doubles(c, 0))
}

// floatToInteger saturates as Java does, which reaches a narrower type through an int.
func floatToInteger(c *expr.Call) {
	values, out, to := arithmetic.Doubles(c, 0), expr.Scratch[int64](c), c.Type.Kind
	limit, allFit := math.Ldexp(1, 8*to.Width()-1), true
	for row, value := range values {
		if out[row] = int64(value); !(math.Abs(value) < limit) {
			if out[row], allFit = arithmetic.Saturated(value), false; to != vector.Int64 {
				out[row] = min(max(out[row], math.MinInt32), math.MaxInt32)
			}
		}
	}
	c.Out.AppendIntegers(out)
	if mode := arithmetic.ModeOf(c.Site); !allFit && mode != arithmetic.Legacy {
		for row, value := range values {
			// Spark compares doubles, so the greatest long counts as 2^63.
			if whole := math.Trunc(value); !(-limit <= whole && whole <= limit-1) {
				mode.Reject(c, row)
			}
		}
	}
}

func floatToDecimal(c *expr.Call) {
	out, rejected, precision := expr.Scratch[kernel.Int128](c), expr.Scratch[bool](c), c.Type.Precision
	// Twice the limit is out of range whatever digits Java prints.
	tooLarge := 2 * math.Pow10(precision-c.Type.Scale)
	for row, value := range arithmetic.Doubles(c, 0) {
		unscaled, decided := decimal.FromFloat(value, c.Type.Scale, decimal.HalfUp)
		if out[row], rejected[row] = unscaled, false; decided && decimal.Fits(unscaled, precision) {
			continue
		}
		if out[row], rejected[row] = (kernel.Int128{}), decided || !(math.Abs(value) < tooLarge); !rejected[row] {
			c.Defer(row)
		}
	}
	expr.SetDecimals(c, out)
	arithmetic.ModeOf(c.Site).RejectAll(c, rejected)
}

func decimalToInteger(c *expr.Call) {
	out, scale, to, mode := expr.Scratch[int64](c), c.Args[0].Type.Scale, c.Type.Kind, arithmetic.ModeOf(c.Site)
	narrow := expr.NarrowDecimals(c, 0)
	if narrow != nil && scale <= vector.MaxNarrowPrecision && kernel.SignificantBits(narrow) < decimal.BitsOfPower(decimal.FaithfulDigits) {
		if decimal.RoundAll(out, narrow, scale, decimal.Down); kernel.SignificantBits(out) < 8*to.Width() {
			c.Out.AppendIntegers(out)
			return
		}
	}
	rejected := expr.Scratch[bool](c)
	for row, value := range expr.WideDecimals(c, 0) {
		whole, _ := decimal.Round(value, -scale, decimal.MaxPrecision, decimal.Down)
		out[row], rejected[row] = int64(whole.Lo), !whole.IsInt64() || !to.Holds(int64(whole.Lo))
		// But in the legacy mode, Spark may go through a double on its way to a type narrower than a long.
		if mode != arithmetic.Legacy && to != vector.Int64 && !rejected[row] && int64(decimal.ToFloat(value, scale, 64)) != out[row] {
			c.Defer(row)
		}
	}
	if c.Out.AppendIntegers(out); mode != arithmetic.Legacy {
		mode.RejectAll(c, rejected)
	}
}

func decimalToFloat[T float32 | float64](c *expr.Call) {
	out, scale, size := expr.Results[T](c), c.Args[0].Type.Scale, 8*c.Type.Kind.Width()
	if narrow := expr.NarrowDecimals(c, 0); narrow != nil {
		if _, isExact := decimal.ExactQuotient(1<<kernel.SignificantBits(narrow), scale, size); isExact {
			power := T(math.Pow10(scale))
			for row, value := range narrow {
				out[row] = T(value) / power
			}
			return
		}
	}
	for row, value := range expr.WideDecimals(c, 0) {
		out[row] = T(decimal.ToFloat(value, scale, size))
	}
}
