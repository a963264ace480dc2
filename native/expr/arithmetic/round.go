package arithmetic

import (
	"math"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func bindRound(site *expr.Site) expr.Kernel {
	literal, isGiven := site.Args[1].Value.(int64)
	if !isGiven || literal < -decimal.MaxPrecision {
		return nil
	}
	switch places, kind := int(literal), site.Type.Kind; {
	case kind.IsFloat() && places > decimal.MaxPrecision:
		return nil
	case kind == vector.Float32:
		return roundFloats[float32](places, 32)
	case kind == vector.Float64:
		return roundFloats[float64](places, 64)
	case kind == vector.Decimal && places >= 0:
		return BindRescale(ScaleChange)(site)
	case kind == vector.Decimal:
		return func(c *expr.Call) {
			eachDecimal(c, func(value kernel.Int128) (kernel.Int128, bool) {
				return roundToTens(value, c.Args[0].Type.Scale, -places, c.Type.Precision)
			})
		}
	case places >= 0:
		site.NeverDefers = true
		return func(c *expr.Call) { c.Return(c.Arg(0)) }
	default:
		return roundIntegers(-places)
	}
}

// roundToTens returns value / 10^scale as the nearest multiple of 10^zeros.
func roundToTens(value kernel.Int128, scale, zeros, precision int) (kernel.Int128, bool) {
	exact := decimal.Of(value)
	exact.Shift(-scale-zeros, decimal.HalfUp)
	exact.Shift(zeros, decimal.HalfUp)
	return exact.Value(precision)
}

func roundIntegers(zeros int) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Scratch[int64](c)
		for row, value := range expr.Integers(c, 0) {
			rounded, _ := roundToTens(kernel.Widen(value), 0, zeros, decimal.MaxPrecision)
			if out[row] = int64(rounded.Lo); !rounded.IsInt64() || !c.Type.Kind.Holds(out[row]) {
				c.Defer(row)
			}
		}
		c.Out.AppendIntegers(out)
	}
}

func roundFloats[T float](places, size int) expr.Kernel {
	return expr.Unary(func(value T) (T, bool) {
		if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
			return value, true
		}
		unscaled, decided := decimal.FromFloat(float64(value), places, decimal.HalfUp)
		return T(decimal.ToFloat(unscaled, places, size)), decided
	})
}
