package arithmetic

import (
	"math"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func unchanged(c *expr.Call) { c.Return(c.Arg(0)) }

// bindRound binds a rounding to a constant number of places.
func bindRound(rounding decimal.Rounding) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		literal, isGiven := site.Args[1].Value.(int64)
		if !isGiven || literal < -decimal.MaxPrecision {
			return nil
		}
		switch places, kind := int(literal), site.Type.Kind; {
		case kind.IsFloat() && places > decimal.MaxPrecision:
			return nil
		case kind == vector.Float32:
			return roundFloats[float32](places, 32, rounding)
		case kind == vector.Float64:
			return roundFloats[float64](places, 64, rounding)
		case kind == vector.Decimal && places >= 0:
			return dropPlaces(site, rounding)
		case places >= 0:
			site.NeverDefers = true
			return unchanged
		default:
			return roundToTens(-places, rounding)
		}
	}
}

// bindWhole binds ceil or floor with one argument.
func bindWhole(rounding decimal.Rounding) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		switch site.Args[0].Type.Kind {
		case vector.Int64:
			return unchanged
		case vector.Decimal:
			return dropPlaces(site, rounding)
		}
		return func(c *expr.Call) {
			out := expr.Results[int64](c)
			for row, value := range expr.Values[float64](c, 0) {
				switch whole := int64(value); {
				case !(math.Abs(value) < 0x1p63):
					out[row] = Saturated(value)
				case rounding == decimal.Ceiling:
					out[row] = whole + int64(kernel.Bit(float64(whole) < value))
				default:
					out[row] = whole - int64(kernel.Bit(float64(whole) > value))
				}
			}
		}
	}
}

// dropPlaces rounds a decimal to the result's scale. Spark gives that type room for a carry.
func dropPlaces(site *expr.Site, rounding decimal.Rounding) expr.Kernel {
	site.NeverDefers = true
	digits := -ScaleChange(site)
	return func(c *expr.Call) {
		switch narrow := expr.NarrowDecimals(c, 0); {
		case digits == 0:
			unchanged(c)
		case narrow != nil && digits <= vector.MaxNarrowPrecision:
			decimal.RoundAll(expr.Results[int64](c), narrow, digits, rounding)
		default:
			out := expr.Scratch[kernel.Int128](c)
			for row, value := range expr.WideDecimals(c, 0) {
				out[row], _ = decimal.Round(value, -digits, c.Type.Precision, rounding)
			}
			expr.SetDecimals(c, out)
		}
	}
}

// roundToTens rounds an integer or a decimal to a multiple of 10^zeros.
func roundToTens(zeros int, rounding decimal.Rounding) expr.Kernel {
	return func(c *expr.Call) {
		out, scale, kind := expr.Scratch[kernel.Int128](c), c.Args[0].Type.Scale, c.Type.Kind
		for row, value := range expr.WideDecimals(c, 0) {
			tens, _ := decimal.Round(value, -scale-zeros, decimal.MaxPrecision, rounding)
			rounded, fits := decimal.Rescale(tens, zeros, precisionOf(c.Type))
			if out[row] = rounded; !fits || kind != vector.Decimal && (!rounded.IsInt64() || !kind.Holds(int64(rounded.Lo))) {
				c.Defer(row)
			}
		}
		if kind == vector.Decimal {
			expr.SetDecimals(c, out)
			return
		}
		narrow := expr.Scratch[int64](c)
		for row, value := range out {
			narrow[row] = int64(value.Lo)
		}
		c.Out.AppendIntegers(narrow)
	}
}

func roundFloats[T float](places, size int, rounding decimal.Rounding) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Results[T](c)
		for row, value := range expr.Values[T](c, 0) {
			unscaled, decided := decimal.FromFloat(float64(value), places, rounding)
			if out[row] = T(decimal.ToFloat(unscaled, places, size)); decided {
				continue
			}
			// So large a number prints with no fraction, and reads back as itself.
			magnitude := math.Abs(float64(value))
			if out[row] = value; magnitude < 0x1p53 || places < 0 && magnitude <= math.MaxFloat64 {
				c.Defer(row)
			}
		}
	}
}
