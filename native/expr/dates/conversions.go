package dates

import (
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// toIntegers returns the kernel of one argument whose result is stored as integers of any width.
func toIntegers[A any](values func(*expr.Call, int) []A, convert func(A) (int64, bool)) expr.Kernel {
	return func(c *expr.Call) {
		out, unusedBits := expr.Scratch[int64](c), uint(64-8*c.Type.Kind.Width())&63
		for row, value := range values(c, 0) {
			result, ok := convert(value)
			if out[row] = result; !ok || result<<unusedBits>>unusedBits != result {
				c.Defer(row)
			}
		}
		c.Out.AppendIntegers(out)
	}
}

// toDecimals rounds what convert gives, which has so many decimal places, to the result's type.
func toDecimals(places int, convert func(int64) (int64, bool)) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Scratch[kernel.Int128](c)
		for row, value := range expr.Integers(c, 0) {
			unscaled, converted := convert(value)
			result, fits := decimal.Rescale(kernel.Widen(unscaled), c.Type.Scale-places, c.Type.Precision)
			if out[row] = result; !converted || !fits {
				c.Defer(row)
			}
		}
		expr.SetDecimals(c, out)
	}
}

// shifted returns x * 10^digits, if a long holds it.
func shifted(x decimal.Exact, digits int, rounding decimal.Rounding) (int64, bool) {
	x.Shift(digits, rounding)
	result, ok := x.Value(decimal.MaxPrecision)
	return int64(result.Lo), ok && result.IsInt64()
}

// toLong drops a fraction.
func toLong(x float64) (int64, bool) { return int64(x), -0x1p63 <= x && x < 0x1p63 }

func bindFloatSeconds(site *expr.Site) expr.Kernel {
	if site.Args[0].Type.Kind == vector.Float32 {
		return expr.Unary(secondsToMicros[float32])
	}
	return expr.Unary(secondsToMicros[float64])
}

func secondsToMicros[T float32 | float64](seconds T) (int64, bool) {
	return toLong(float64(seconds) * datetime.MicrosPerSecond)
}

// spelling returns the kernel that writes its first argument, which is stored as integers, in at most so many bytes.
func spelling(most int, spell func(room []byte, value int64) []byte) expr.Kernel {
	return func(c *expr.Call) {
		values, texts := expr.Integers(c, 0), expr.NewTexts(c)
		for row, value := range values {
			room, ok := texts.Room(most)
			if !ok {
				return
			}
			texts.Keep(row, spell(room, value))
		}
	}
}

// parsing returns the kernel that reads its first argument. Invalid text gives null, unless Spark fails on it.
func parsing[R any](fails bool, parse func(text []byte) (R, datetime.Outcome)) expr.Kernel {
	return func(c *expr.Call) {
		views, out := expr.Values[vector.View](c, 0), expr.Results[R](c)
		for row := range views {
			var outcome datetime.Outcome
			if out[row], outcome = parse(views[row].Bytes()); outcome != datetime.Valid {
				reject(c, row, fails || outcome == datetime.Undecided)
			}
		}
	}
}
