package arithmetic

import (
	"math"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// dividedByZero settles a row whose divisor is zero. Outside ANSI mode that is ordinary data, so Spark is not asked.
func dividedByZero(c *expr.Call, row int) {
	if c.IsANSI() {
		c.Defer(row)
	} else {
		c.SetNull(row)
	}
}

// settleZeros calls dividedByZero, once the result has its rows.
func settleZeros[T comparable](c *expr.Call, divisors []T) {
	var zero T
	for row, divisor := range divisors {
		if divisor == zero {
			dividedByZero(c, row)
		}
	}
}

func divideFloats(c *expr.Call) {
	a, b, out := expr.Values[float64](c, 0), expr.Values[float64](c, 1), expr.Results[float64](c)
	for row := range out {
		out[row] = a[row] / b[row]
	}
	settleZeros(c, b)
}

func divideIntegers(c *expr.Call) {
	a, b, out := expr.Values[int64](c, 0), expr.Values[int64](c, 1), expr.Results[int64](c)
	for row := range out {
		if out[row] = 0; b[row] != 0 {
			out[row] = a[row] / b[row]
		}
		if b[row] == -1 && a[row] == math.MinInt64 {
			c.Defer(row)
		}
	}
	settleZeros(c, b)
}

// bindRemainder binds Java's %, or with positive Spark's pmod, which adds the divisor to a negative
// remainder and divides again.
func bindRemainder(positive bool) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		switch site.Type.Kind {
		case vector.Float32:
			return floatRemainder[float32](positive)
		case vector.Float64:
			return floatRemainder[float64](positive)
		case vector.Int64:
			return integerRemainder(positive, func(sum int64) int64 { return sum })
		default:
			return integerRemainder(positive, func(sum int64) int64 { return int64(int32(sum)) })
		}
	}
}

func floatRemainder[T float](positive bool) expr.Kernel {
	return func(c *expr.Call) {
		a, b, out := expr.Values[T](c, 0), expr.Values[T](c, 1), expr.Results[T](c)
		for row := range out {
			if out[row] = T(remainder(float64(a[row]), float64(b[row]))); positive && out[row] < 0 {
				out[row] = T(remainder(float64(out[row]+b[row]), float64(b[row])))
			}
		}
		settleZeros(c, b)
	}
}

// remainder is math.Mod, which takes a step per bit of the quotient.
func remainder(a, b float64) float64 {
	dividend, divisor := math.Abs(a), math.Abs(b)
	quotient := math.Trunc(dividend / divisor)
	if !(quotient < 0x1p52) || divisor > math.MaxFloat64 {
		return math.Mod(a, b)
	}
	// The quotient is right or one too large, and either way the fused difference is exact.
	rest := math.FMA(-quotient, divisor, dividend)
	if rest < 0 {
		rest += divisor
	}
	return math.Copysign(rest, a)
}

// integerRemainder takes wrap, which cuts a sum to the width that Java computes it in.
func integerRemainder(positive bool, wrap func(int64) int64) expr.Kernel {
	return func(c *expr.Call) {
		a, b, out := expr.Integers(c, 0), expr.Integers(c, 1), expr.Scratch[int64](c)
		for row := range out {
			if out[row] = 0; b[row] != 0 {
				out[row] = a[row] % b[row]
			}
			if positive && out[row] < 0 {
				out[row] = wrap(out[row]+b[row]) % b[row]
			}
		}
		c.Out.AppendIntegers(out)
		settleZeros(c, b)
	}
}
