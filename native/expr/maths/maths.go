// Package maths owns the functions of numbers beyond arithmetic, and their formats. It imports expr, its arithmetic,
// decimal, kernel/strictmath and format/number.
//
// Sines, cosines and tangents are missing: the JVM computes them with routines that differ from machine to machine.
package maths

import (
	"math"
	"strconv"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/kernel/strictmath"
)

const (
	double, long, integer = capability.Float64, capability.Int64, capability.Int32
	text, format          = capability.String, capability.String | capability.Literal
	quantity              = double | capability.Intervals

	javaVersion = "property:java.specification.version"
	// lastStrictJava is the last version whose Math leaves all but sines, cosines and tangents to StrictMath.
	lastStrictJava = 23
	// hugeSquare is near where Spark's versions part ways, as the square of an argument overflows.
	hugeSquare = 1e154
)

var ln2 = strictmath.Log(2)

// Functions returns the family.
func Functions() []expr.Function {
	ofDouble := func(name string, compute expr.Kernel) expr.Function {
		return expr.Define(name, expr.Always(compute), double)
	}
	// These may have a routine of their own in a later JVM.
	whileStrict := func(name string, function func(float64) float64) expr.Function {
		return expr.Define(name, func(site *expr.Site) expr.Kernel {
			if version, _ := strconv.Atoi(site.Options[javaVersion]); version > lastStrictJava {
				return nil
			}
			site.NeverDefers = true
			return each(function)
		}, double).Reading(javaVersion).Deferring("all, from Java 24 on")
	}
	const unformatted = "strings with characters that are not ASCII"
	return []expr.Function{
		ofDouble("Exp", func(c *expr.Call) { strictmath.ExpAll(expr.Results[float64](c), expr.Values[float64](c, 0)) }),
		ofDouble("Expm1", each(strictmath.Expm1)),
		ofDouble("Log", above(0, naturalLog)),
		ofDouble("Log2", above(0, binaryLog)),
		ofDouble("Log10", above(0, decimalLog)),
		ofDouble("Log1p", above(-1, each(strictmath.Log1p))),
		expr.Define("Logarithm", expr.Always(logarithm), double, double),
		expr.Define("Pow", expr.Always(expr.Binary(strictmath.Pow)), double, double).
			Deferring("exponents beyond 2^31, and results next to overflow or underflow"),
		expr.Define("Hypot", expr.Always(expr.Binary(strictmath.Hypot)), double, double).Deferring("NaN, and numbers beyond 2^±500"),
		whileStrict("Cbrt", strictmath.Cbrt),
		whileStrict("Sinh", strictmath.Sinh),
		whileStrict("Cosh", strictmath.Cosh),
		whileStrict("Tanh", strictmath.Tanh),
		ofDouble("Asinh", area(1, -hugeSquare)).Deferring("numbers beyond 1e154"),
		ofDouble("Acosh", area(-1, -1e6)).Deferring("numbers above 1e154 or below -1e6"),
		ofDouble("Atanh", each(func(x float64) float64 { return 0.5 * (strictmath.Log1p(x) - strictmath.Log1p(-x)) })),
		ofDouble("Asin", each(strictmath.Asin)),
		ofDouble("Acos", each(strictmath.Acos)),
		ofDouble("Atan", each(strictmath.Atan)),
		// Adding zero turns -0.0 into 0.0.
		expr.Define("Atan2", expr.Always(expr.Binary(func(y, x float64) (float64, bool) { return strictmath.Atan2(y+0, x+0), true })), double, double),
		ofDouble("ToDegrees", times(180/math.Pi)),
		ofDouble("ToRadians", times(math.Pi/180)),
		ofDouble("Rint", rint),
		expr.Define("Signum", expr.Always(signum), quantity),
		expr.Define("WidthBucket", expr.Always(widthBucket), quantity, quantity, quantity, long),

		expr.Define("Factorial", expr.Always(factorial), integer),
		expr.Define("Bin", expr.Always(binaryDigits), long),
		expr.Define("Hex", expr.Always(hexDigits), long),
		expr.Define("Conv", expr.Always(convertBase), text, integer, integer).Reading("ansiEnabled").Deferring("overflows in ANSI mode"),
		expr.Define("BitmapExpressionUtils.bitmapBucketNumber", expr.Always(bitmapBucket), long),
		expr.Define("BitmapExpressionUtils.bitmapBitPosition", expr.Always(bitmapPosition), long),
		expr.Define("BitmapExpressionUtils.bitmapCount", expr.Always(bitmapCount), capability.Binary),

		expr.Define("FormatNumber", bindFormatNumber, capability.Numbers, integer|format).
			Deferring("NaN, infinities, and floating-point numbers that Java 17 and 21 may print differently; all, for over 38 places " +
				"or a pattern with more than #, 0, commas and a point"),
		expr.Define("ToCharacter", bindToCharacter, capability.Decimal, format),
		expr.Define("ToNumber", bindToNumber(arithmetic.ANSI), text, format).Deferring("strings that do not match, and " + unformatted),
		expr.Define("TryToNumber", bindToNumber(arithmetic.Try), text, format).Deferring(unformatted),
	}
}

func each(function func(float64) float64) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Results[float64](c)
		for row, x := range expr.Values[float64](c, 0) {
			out[row] = function(x)
		}
	}
}

// above makes a function null up to a limit.
func above(limit float64, compute expr.Kernel) expr.Kernel {
	return func(c *expr.Call) {
		compute(c)
		for row, x := range expr.Values[float64](c, 0) {
			if x <= limit {
				c.SetNull(row)
			}
		}
	}
}

func naturalLog(c *expr.Call) {
	strictmath.LogAll(expr.Results[float64](c), expr.Values[float64](c, 0))
}

func binaryLog(c *expr.Call) {
	out := expr.Results[float64](c)
	strictmath.LogAll(out, expr.Values[float64](c, 0))
	for row := range out {
		out[row] /= ln2
	}
}

func decimalLog(c *expr.Call) {
	strictmath.Log10All(expr.Results[float64](c), expr.Values[float64](c, 0), expr.Scratch[float64](c))
}

func logarithm(c *expr.Call) {
	bases, values, out := expr.Values[float64](c, 0), expr.Values[float64](c, 1), expr.Results[float64](c)
	strictmath.LogAll(out, values)
	base, logOfBase := 1.0, 0.0
	for row, x := range values {
		if bases[row] != base {
			base, logOfBase = bases[row], strictmath.Log(bases[row])
		}
		if out[row] /= logOfBase; base <= 0 || x <= 0 {
			c.SetNull(row)
		}
	}
}

// area computes log(x + sqrt(x² + offset)), and defers arguments below least.
func area(offset, least float64) expr.Kernel {
	return func(c *expr.Call) {
		sums := expr.Scratch[float64](c)
		for row, x := range expr.Values[float64](c, 0) {
			// The conversion keeps Go from fusing the product with the sum.
			if sums[row] = x + math.Sqrt(float64(x*x)+offset); x < least || x > hugeSquare {
				c.Defer(row)
			}
		}
		strictmath.LogAll(expr.Results[float64](c), sums)
	}
}

func times(factor float64) expr.Kernel {
	return func(c *expr.Call) {
		factors := expr.Results[float64](c)
		kernel.Fill(factors, factor)
		kernel.Multiply(factors, factors, expr.Values[float64](c, 0))
	}
}

func rint(c *expr.Call) {
	out := expr.Results[float64](c)
	for row, x := range expr.Values[float64](c, 0) {
		out[row] = math.RoundToEven(x)
	}
}

func signum(c *expr.Call) {
	out := expr.Results[float64](c)
	for row, x := range arithmetic.Doubles(c, 0) {
		if out[row] = x; math.Abs(x) > 0 {
			out[row] = math.Copysign(1, x)
		}
	}
}

func widthBucket(c *expr.Call) {
	values, starts, ends := arithmetic.Doubles(c, 0), arithmetic.Doubles(c, 1), arithmetic.Doubles(c, 2)
	counts, out := expr.Values[int64](c, 3), expr.Results[int64](c)
	for row, value := range values {
		start, end, count := starts[row], ends[row], counts[row]
		if start > end {
			value, start, end = -value, -start, -end
		}
		switch out[row] = 0; {
		case count <= 0 || count == math.MaxInt64 || math.IsNaN(value) || !(-math.MaxFloat64 <= start && start < end && end <= math.MaxFloat64):
			c.SetNull(row)
		case value >= end:
			out[row] = count + 1
		case value >= start:
			out[row] = arithmetic.Saturated(float64(count)*(value-start)/(end-start)) + 1
		}
	}
}
