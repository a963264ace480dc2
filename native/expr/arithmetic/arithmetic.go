// Package arithmetic owns the operators and roundings of numbers. It imports expr and decimal.
//
// A kernel defers a row that overflows, unless its Mode says to wrap around or to give null.
package arithmetic

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	overflows      = "overflows"
	undividedRows  = "overflows, and division by zero in ANSI mode"
	integers       = capability.Integers
	decimals       = capability.Decimal
	binaryNumbers  = capability.Integers | capability.Floats
	signedQuantity = binaryNumbers | capability.Intervals
)

// Functions returns the family.
func Functions() []expr.Function {
	division := func(name string, bind func(*expr.Site) expr.Kernel, kinds capability.Kinds) expr.Function {
		return expr.Define(name, bind, kinds, kinds).Reading("evalMode").WithNulls(expr.DivisorFirst).Deferring(undividedRows)
	}
	operation := func(name string, bind func(*expr.Site) expr.Kernel, kinds capability.Kinds) expr.Function {
		return expr.Define(name, bind, kinds, kinds).Reading("evalMode").Deferring("overflows in ANSI mode, and those of intervals")
	}
	const (
		places, shiftable = capability.Int32 | capability.Literal, capability.Int32 | capability.Int64
		unrounded         = "overflows, and floating-point numbers that Java 17 and 21 may print differently"
	)
	return []expr.Function{
		operation("Add", bindOperator(addition), signedQuantity).Cheap(),
		operation("Subtract", bindOperator(subtraction), signedQuantity).Cheap(),
		operation("Multiply", bindOperator(multiplication), binaryNumbers).Cheap(),
		division("Divide", expr.Always(divideFloats), capability.Float64),
		division("IntegralDivide", expr.Always(divideIntegers), capability.Int64),
		division("Remainder", bindRemainder(false), binaryNumbers),
		division("Pmod", bindRemainder(true), binaryNumbers),
		expr.Define("UnaryMinus", bindSignChange(false), signedQuantity|decimals).Deferring(inexactSigns),
		expr.Define("Abs", bindSignChange(true), signedQuantity|decimals).Deferring(inexactSigns),
		expr.Define("Sqrt", expr.Always(squareRoot), capability.Float64),
		expr.Define("NormalizeNaNAndZero", bindNormalize, capability.Floats),
		expr.Define("UnaryPositive", expr.Always(unchanged), signedQuantity|decimals).Cheap(),
		expr.Define("Round", bindRound(decimal.HalfUp), capability.Numbers, places).Deferring(unrounded),
		expr.Define("BRound", bindRound(decimal.HalfEven), capability.Numbers, places).Deferring(unrounded),
		expr.Define("RoundCeil", bindRound(decimal.Ceiling), decimals, places).Deferring(overflows),
		expr.Define("RoundFloor", bindRound(decimal.Floor), decimals, places).Deferring(overflows),
		expr.Define("Ceil", bindWhole(decimal.Ceiling), capability.Int64|capability.Float64|decimals),
		expr.Define("Floor", bindWhole(decimal.Floor), capability.Int64|capability.Float64|decimals),

		expr.Define("Add", bindDecimalSum(false), decimals, decimals).Deferring(overflows),
		expr.Define("Subtract", bindDecimalSum(true), decimals, decimals).Deferring(overflows),
		expr.Define("Multiply", bindDecimalProduct, decimals, decimals).Deferring(overflows),
		division("Divide", expr.Always(divideDecimals), decimals),
		division("IntegralDivide", expr.Always(divideDecimalsIntegrally), decimals),
		division("Remainder", expr.Always(decimalRemainder(false)), decimals),
		division("Pmod", expr.Always(decimalRemainder(true)), decimals),

		expr.Define("UnscaledValue", expr.Always(unscaledValue), decimals).Deferring(overflows),
		expr.Define("MakeDecimal", BindRescale(func(*expr.Site) int { return 0 }), capability.Int64).Deferring(overflows),
		expr.Define("CheckOverflow", BindRescale(ScaleChange), decimals).Deferring(overflows),
		expr.Define("CheckOverflowInSum", bindCheckedSum(BindRescale(ScaleChange)), decimals).
			Reading("nullOnOverflow").WithNulls(expr.KernelSeesNulls).Deferring(overflows),
		expr.Define("DecimalAddNoOverflowCheck", expr.Always(decimalSum(false)), decimals, decimals).Deferring(overflows),
		expr.Define("DecimalDivideWithOverflowCheck", bindCheckedSum(expr.Always(divideSum)), decimals, decimals).
			Reading("nullOnOverflow").WithNulls(expr.KernelSeesNulls).Deferring(overflows),

		expr.Define("BitwiseAnd", byWidth(and[int8], and[int16], and[int32], and[int64]), integers, integers).Cheap(),
		expr.Define("BitwiseOr", byWidth(or[int8], or[int16], or[int32], or[int64]), integers, integers).Cheap(),
		expr.Define("BitwiseXor", byWidth(xor[int8], xor[int16], xor[int32], xor[int64]), integers, integers).Cheap(),
		expr.Define("BitwiseNot", byWidth(not[int8], not[int16], not[int32], not[int64]), integers).Cheap(),
		expr.Define("ShiftLeft", byWidth(nil, nil, shiftLeft[int32], shiftLeft[int64]), shiftable, capability.Int32),
		expr.Define("ShiftRight", byWidth(nil, nil, shiftRight[int32], shiftRight[int64]), shiftable, capability.Int32),
		expr.Define("ShiftRightUnsigned", byWidth(nil, nil, shiftRight[uint32], shiftRight[uint64]), shiftable, capability.Int32),
		expr.Define("BitwiseCount", expr.Always(countBits), integers|capability.Bool),
		expr.Define("BitwiseGet", expr.Always(getBit), integers, capability.Int32).Deferring("positions out of range"),
	}
}

type integer interface {
	int8 | int16 | int32 | int64
}

type float interface{ float32 | float64 }

type operator uint8

const (
	addition operator = iota
	subtraction
	multiplication
)

func operate[T kernel.Number](op operator, dst, a, b []T) {
	switch op {
	case addition:
		kernel.Add(dst, a, b)
	case subtraction:
		kernel.Subtract(dst, a, b)
	default:
		kernel.Multiply(dst, a, b)
	}
}

// resultBits bounds the significant bits of a result by those of the operands.
func (op operator) resultBits(a, b int) int {
	if op == multiplication {
		return a + b + 1
	}
	return max(a, b) + 1
}

func bindOperator(op operator) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		kind, mode := site.Type.Kind, ModeOf(site)
		if capability.Intervals.Has(kind) {
			mode = ANSI
		}
		site.NeverDefers = kind.IsFloat() || mode != ANSI
		switch {
		case kind == vector.Float32:
			return floatOperator[float32](op)
		case kind == vector.Float64:
			return floatOperator[float64](op)
		case kind.Width() == 1:
			return integerOperator[int8](op, mode)
		case kind.Width() == 2:
			return integerOperator[int16](op, mode)
		case kind.Width() == 4:
			return integerOperator[int32](op, mode)
		default:
			return integerOperator[int64](op, mode)
		}
	}
}

func floatOperator[T float](op operator) expr.Kernel {
	return func(c *expr.Call) { operate(op, expr.Results[T](c), expr.Values[T](c, 0), expr.Values[T](c, 1)) }
}

// integerOperator checks rows one by one only if the batch's bounds leave room for an overflow.
func integerOperator[T integer](op operator, mode Mode) expr.Kernel {
	return func(c *expr.Call) {
		a, b, out := expr.Values[T](c, 0), expr.Values[T](c, 1), expr.Results[T](c)
		operate(op, out, a, b)
		if mode == Legacy || op.resultBits(kernel.SignificantBits(a), kernel.SignificantBits(b)) < 8*c.Out.Width {
			return
		}
		for row, result := range out {
			if wrapped(op, a[row], b[row], result) {
				mode.Reject(c, row)
			}
		}
	}
}

func wrapped[T integer](op operator, a, b, result T) bool {
	switch op {
	case addition:
		return (a^result)&(b^result) < 0
	case subtraction:
		return (a^b)&(a^result) < 0
	default:
		return a != 0 && (result/a != b || a == -1 && b < 0 && result < 0)
	}
}

// bindSignChange binds negation, or with onlyNegative the absolute value.
func bindSignChange(onlyNegative bool) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		kind := site.Type.Kind
		site.NeverDefers = kind.IsFloat() || kind == vector.Decimal && site.Type.Precision <= negatedDigits
		switch kind {
		case vector.Float32:
			return changeFloatSigns[float32](onlyNegative)
		case vector.Float64:
			return changeFloatSigns[float64](onlyNegative)
		case vector.Decimal:
			return changeDecimalSigns(onlyNegative)
		}
		least := int64(-1) << (8*kind.Width() - 1)
		return func(c *expr.Call) {
			out := expr.Scratch[int64](c)
			for row, value := range expr.Integers(c, 0) {
				if out[row] = -value; onlyNegative {
					out[row] = max(value, -value)
				}
				if value == least {
					c.Defer(row)
				}
			}
			c.Out.AppendIntegers(out)
		}
	}
}

func changeFloatSigns[T float](onlyNegative bool) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Results[T](c)
		for row, value := range expr.Values[T](c, 0) {
			if out[row] = -value; onlyNegative {
				out[row] = T(math.Abs(float64(value)))
			}
		}
	}
}

func squareRoot(c *expr.Call) {
	out := expr.Results[float64](c)
	for row, value := range expr.Values[float64](c, 0) {
		out[row] = math.Sqrt(value)
	}
}

func bindNormalize(site *expr.Site) expr.Kernel {
	// Java's own NaNs, whose bits hashes and rows depend on.
	if site.Type.Kind == vector.Float32 {
		return normalize(math.Float32frombits(0x7FC00000))
	}
	return normalize(math.Float64frombits(0x7FF8000000000000))
}

func normalize[T float](nan T) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Results[T](c)
		for row, value := range expr.Values[T](c, 0) {
			// Adding zero turns -0.0 into 0.0.
			if out[row] = value + 0; math.IsNaN(float64(value)) {
				out[row] = nan
			}
		}
	}
}
