// Package cast owns Cast. It imports expr, its arithmetic, decimal and datetime.
//
// The kernels compute what ANSI mode, the legacy mode and try_cast agree on, and defer the rest.
package cast

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family. A cast takes the first signature that fits.
func Functions() []expr.Function {
	const (
		whole, floats, decimals = capability.Integers | capability.Bool, capability.Floats, capability.Decimal
		text, bytes, date       = capability.String, capability.String | capability.Binary, capability.Date
		outOfRange              = "values out of range"
	)
	cast := func(from, to capability.Kinds, bind func(*expr.Site) expr.Kernel) expr.Function {
		return expr.Define("Cast", bind, from).Returning(to)
	}
	return []expr.Function{
		cast(whole|decimals, capability.Bool, expr.Always(exactToBool)),
		cast(whole, capability.Integers, bindIntegerToInteger).Deferring(outOfRange).Cheap(),
		cast(whole, floats, byResultWidth(integerToFloat[float32], integerToFloat[float64])).Cheap(),
		cast(whole|decimals, decimals, arithmetic.BindRescale(arithmetic.ScaleChange)).Deferring(outOfRange).Cheap(),
		cast(floats, capability.Bool, expr.Always(floatToBool)),
		cast(floats, capability.Integers, expr.Always(floatToInteger)).Deferring("NaN and " + outOfRange),
		cast(floats, floats, byResultWidth(floatToFloat[float32], floatToFloat[float64])).Cheap(),
		cast(floats, decimals, expr.Always(floatToDecimal)).
			Deferring("NaN, " + outOfRange + ", and those whose sixteenth digit matters"),
		cast(decimals, capability.Integers, expr.Always(decimalToInteger)).Deferring(outOfRange),
		cast(decimals, floats, byResultWidth(decimalToFloat[float32], decimalToFloat[float64])),

		cast(bytes, bytes, expr.Always(func(c *expr.Call) { c.Return(c.Arg(0)) })).Cheap(),
		cast(capability.Bool, text, expr.Always(boolToText)),
		cast(capability.Integers, text, expr.Always(integerToText)),
		cast(decimals, text, bindDecimalToText).Deferring("values below a millionth"),
		cast(date, text, expr.Always(dateToText)).Deferring("years before 1583 or after 9999"),
		cast(text, capability.Integers, expr.Always(textToInteger)).Deferring("all but a sign and up to 18 digits, in range"),
		cast(text, date, expr.Always(textToDate)).Deferring("all but valid dates spelt yyyy-MM-dd"),
	}
}

func byResultWidth(single, double expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if site.Type.Kind == vector.Float32 {
			return single
		}
		return double
	}
}

// doubles returns a floating-point argument as float64s, which is exact.
func doubles(c *expr.Call) []float64 {
	if c.Args[0].Type.Kind == vector.Float64 {
		return expr.Values[float64](c, 0)
	}
	return kernel.Convert(expr.Scratch[float64](c), expr.Values[float32](c, 0))
}

func exactToBool(c *expr.Call) {
	out := expr.Results[bool](c)
	for row, value := range expr.WideDecimals(c, 0) {
		out[row] = value != kernel.Int128{}
	}
}

func floatToBool(c *expr.Call) {
	out := expr.Results[bool](c)
	for row, value := range doubles(c) {
		out[row] = value != 0
	}
}

func bindIntegerToInteger(site *expr.Site) expr.Kernel {
	to := site.Type.Kind
	site.NeverDefers = site.Args[0].Type.Kind.Width() <= to.Width()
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
		if c.NeverDefers || kernel.SignificantBits(values) < 8*to.Width() {
			return
		}
		for row, value := range values {
			if !to.Holds(value) {
				c.Defer(row)
			}
		}
	}
}

func integerToFloat[T float32 | float64](c *expr.Call) {
	kernel.Convert(expr.Results[T](c), expr.Integers(c, 0))
}

func floatToFloat[T float32 | float64](c *expr.Call) { kernel.Convert(expr.Results[T](c), doubles(c)) }

func floatToInteger(c *expr.Call) {
	out, limit := expr.Scratch[int64](c), math.Ldexp(1, 8*c.Type.Kind.Width()-1)
	for row, value := range doubles(c) {
		if out[row] = int64(value); !(-limit <= value && value < limit) {
			c.Defer(row)
		}
	}
	c.Out.AppendIntegers(out)
}

func floatToDecimal(c *expr.Call) {
	out := expr.Scratch[kernel.Int128](c)
	for row, value := range doubles(c) {
		unscaled, decided := decimal.FromFloat(value, c.Type.Scale, decimal.HalfUp)
		if out[row] = unscaled; !decided || !decimal.Fits(unscaled, c.Type.Precision) {
			out[row] = kernel.Int128{}
			c.Defer(row)
		}
	}
	expr.SetDecimals(c, out)
}

func decimalToInteger(c *expr.Call) {
	out, scale, to := expr.Scratch[int64](c), c.Args[0].Type.Scale, c.Type.Kind
	for row, value := range expr.WideDecimals(c, 0) {
		exact := decimal.Of(value)
		exact.Shift(-scale, decimal.Down)
		whole, _ := exact.Value(decimal.MaxPrecision)
		out[row] = int64(whole.Lo)
		// In ANSI mode, Spark may go through a double on its way to a type narrower than a long.
		differsAsDouble := to != vector.Int64 && int64(decimal.ToFloat(value, scale, 64)) != out[row]
		if !whole.IsInt64() || !to.Holds(out[row]) || differsAsDouble {
			c.Defer(row)
		}
	}
	c.Out.AppendIntegers(out)
}

func decimalToFloat[T float32 | float64](c *expr.Call) {
	out, scale, size := expr.Results[T](c), c.Args[0].Type.Scale, 8*c.Type.Kind.Width()
	for row, value := range expr.WideDecimals(c, 0) {
		out[row] = T(decimal.ToFloat(value, scale, size))
	}
}
