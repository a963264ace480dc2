// Package cast owns Cast, but for dates, timestamps, intervals and variants. It imports expr, its arithmetic and
// dates, decimal and format/number.
//
// A value that cannot be cast is null under try_cast and in the legacy mode. In ANSI mode it is deferred, so that
// Spark raises its own error.
package cast

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	outOfRange  = "values out of range, in ANSI mode"
	malformed   = "invalid strings, in ANSI mode"
	javaDigits  = "floating-point numbers that Java 17 and 21 may print differently: subnormals, small powers of two, and some large whole numbers"
	anyPartRows = "values with a part whose own cast defers it; all, if there is an interval among the parts"
)

// Functions returns the family.
func Functions() []expr.Function {
	const printable = capability.Any &^ capability.Intervals &^ capability.Binary
	return append(slices.Concat(atomicCasts(), checkedInserts()),
		define(capability.Nested, capability.Nested|capability.String, bindConversion).Reading(Options()...).Deferring(anyPartRows),
		expr.Define("ToPrettyString", bindPrettyString, printable).Reading(Options()...).
			WithNulls(expr.KernelSeesNulls).Deferring(anyPartRows),
	)
}

func define(from, to capability.Kinds, bind func(*expr.Site) expr.Kernel) expr.Function {
	return expr.Define("Cast", bind, from).Returning(to).Reading("evalMode")
}

func atomicCasts() []expr.Function {
	const (
		integers, floats, decimals = capability.Integers, capability.Floats, capability.Decimal
		whole, text, bytes         = integers | capability.Bool, capability.String, capability.String | capability.Binary
	)
	return []expr.Function{
		define(capability.Of(vector.Null), capability.Any, expr.Always(func(c *expr.Call) { c.Out.AppendNulls(c.Len) })),
		define(whole|decimals, capability.Bool, expr.Always(exactToBool)),
		define(whole, integers, bindIntegerToInteger).Deferring(outOfRange).Cheap(),
		define(whole, floats, byResultWidth(integerToFloat[float32], integerToFloat[float64])).Cheap(),
		define(whole|decimals, decimals, arithmetic.BindRescale(arithmetic.ScaleChange)).Deferring(outOfRange).Cheap(),
		define(floats, capability.Bool, expr.Always(floatToBool)),
		define(floats, integers, failingOnlyInANSI(floatToInteger)).Deferring("NaN and " + outOfRange),
		define(floats, floats, byResultWidth(floatToFloat[float32], floatToFloat[float64])).Cheap(),
		define(floats, decimals, expr.Always(floatToDecimal)).Deferring("NaN and " + outOfRange + "; " + javaDigits),
		define(decimals, integers, expr.Always(decimalToInteger)).
			Deferring(outOfRange + "; those of over 15 digits that are next to a whole number"),
		define(decimals, floats, byResultWidth(decimalToFloat[float32], decimalToFloat[float64])),

		define(bytes, bytes, expr.Always(func(c *expr.Call) { c.Return(c.Arg(0)) })).Cheap(),
		define(integers, capability.Binary, expr.Always(integerToBinary)),
		define(capability.Bool, text, expr.Always(boolToText)),
		define(integers, text, expr.Always(integerToText)),
		define(decimals, text, bindDecimalToText).Reading("useDecimalPlainString"),
		define(floats, text, expr.Always(floatToText)).Deferring(javaDigits),
		define(text, capability.Bool, failingOnlyInANSI(textToBool)).Deferring(malformed),
		define(text, integers, failingOnlyInANSI(textToInteger)).Deferring(malformed),
		define(text, floats, byResultWidth(textToFloat, textToDouble)).
			Deferring(malformed + "; hexadecimal numbers, and those of over 1,000 characters"),
		define(text, decimals, expr.Always(textToDecimal)).
			Deferring(malformed + "; digits that are not ASCII, exponents of six digits, and zeros with an exponent"),
	}
}

// checkedInserts are the ANSI casts of a column on its way into a table, whose overflows have an error of their own.
func checkedInserts() (functions []expr.Function) {
	for _, function := range atomicCasts() {
		if function.Arguments[0]&capability.Numbers != 0 && function.Result&(capability.Integers|capability.Decimal) != 0 {
			function.Name = "CheckOverflowInTableInsert"
			functions = append(functions, function.Reading())
		}
	}
	return functions
}

// Options returns what a signature must be Reading for its site to serve NewConverter.
func Options() []string {
	options := []string{"leftBracket", "rightBracket", "nullString"}
	for _, function := range leafCasts()["Cast"] {
		if function.Arguments[0] != capability.Intervals && function.Result != capability.Intervals {
			options = append(options, function.Options...)
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}

func byResultWidth(single, double expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if site.Type.Kind == vector.Float32 {
			return single
		}
		return double
	}
}

func failingOnlyInANSI(compute expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		site.NeverDefers = arithmetic.ModeOf(site) != arithmetic.ANSI
		return compute
	}
}
