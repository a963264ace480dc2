package arithmetic

import (
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Spark gives a sum or a product a type that holds every result, unless that would take more than 38
// digits. Either way a result that fits an int64 fits its type, so the narrow paths check no precision.

func bindDecimalSum(subtract bool) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		site.NeverDefers = site.Type.Precision < decimal.MaxPrecision
		return decimalSum(subtract)
	}
}

func decimalSum(subtract bool) expr.Kernel {
	op := [...]operator{addition, subtraction}[kernel.Bit(subtract)]
	return func(c *expr.Call) {
		scale := commonScale(c)
		if operateNarrow(c, op, scale-c.Args[0].Type.Scale, scale-c.Args[1].Type.Scale, c.Type.Scale-scale) {
			return
		}
		eachPair(c, func(a, b kernel.Int128) (kernel.Int128, bool) {
			if subtract {
				b = b.Neg()
			}
			sum, addend := decimal.Of(a), decimal.Of(b)
			sum.Shift(scale-c.Args[0].Type.Scale, decimal.HalfUp)
			addend.Shift(scale-c.Args[1].Type.Scale, decimal.HalfUp)
			sum.Add(&addend)
			sum.Shift(c.Type.Scale-scale, decimal.HalfUp)
			return sum.Value(c.Type.Precision)
		})
	}
}

func commonScale(c *expr.Call) int { return max(c.Args[0].Type.Scale, c.Args[1].Type.Scale) }

func bindDecimalProduct(site *expr.Site) expr.Kernel {
	site.NeverDefers = site.Type.Precision < decimal.MaxPrecision
	shift := site.Type.Scale - site.Args[0].Type.Scale - site.Args[1].Type.Scale
	return func(c *expr.Call) {
		if operateNarrow(c, multiplication, 0, 0, shift) {
			return
		}
		eachPair(c, func(a, b kernel.Int128) (kernel.Int128, bool) {
			product := decimal.Product(a, b)
			product.Shift(shift, decimal.HalfUp)
			return product.Value(c.Type.Precision)
		})
	}
}

// operateNarrow computes in int64s, with each operand and the result shifted by so many digits, if the
// batch's bounds prove that nothing overflows.
func operateNarrow(c *expr.Call, op operator, shiftA, shiftB, shiftResult int) bool {
	a, bitsA, fitsA := shiftedNarrow(c, 0, shiftA)
	b, bitsB, fitsB := shiftedNarrow(c, 1, shiftB)
	if !fitsA || !fitsB || !decimal.CanShift(op.resultBits(bitsA, bitsB), shiftResult) {
		return false
	}
	out := expr.Results[int64](c)
	operate(op, out, a, b)
	if shiftResult != 0 {
		decimal.ShiftAll(out, out, shiftResult)
	}
	return true
}

// shiftedNarrow returns an argument times 10^digits and a bound on its significant bits, if it fits int64s.
func shiftedNarrow(c *expr.Call, argument, digits int) (values []int64, bits int, fits bool) {
	if values = expr.NarrowDecimals(c, argument); values == nil {
		return nil, 0, false
	}
	// A small dictionary, or a constant, bounds its rows.
	encoded, distinct := c.Encoded(argument), values
	if base := encoded.Base; base != nil && base.Width == 8 && base.Len < c.Len {
		distinct = vector.Values[int64](base)
	}
	if bits = kernel.SignificantBits(distinct); digits == 0 {
		return values, bits, true
	}
	if !decimal.CanShift(bits, digits) {
		return nil, 0, false
	}
	shifted := expr.Scratch[int64](c)
	if encoded.IsConstant() {
		decimal.ShiftAll(shifted, values[:1], digits)
		kernel.Fill(shifted, shifted[0])
		return shifted, kernel.SignificantBits(shifted[:1]), true
	}
	decimal.ShiftAll(shifted, values, digits)
	return shifted, kernel.SignificantBits(shifted), true
}

func eachPair(c *expr.Call, compute func(a, b kernel.Int128) (kernel.Int128, bool)) {
	a, b, out := expr.WideDecimals(c, 0), expr.WideDecimals(c, 1), expr.Scratch[kernel.Int128](c)
	for row := range out {
		var fits bool
		if out[row], fits = compute(a[row], b[row]); !fits {
			c.Defer(row)
		}
	}
	expr.SetDecimals(c, out)
}

// eachDivision is eachPair with the zero divisors settled.
func eachDivision(c *expr.Call, compute func(a, b kernel.Int128) (kernel.Int128, bool)) {
	eachPair(c, func(a, b kernel.Int128) (kernel.Int128, bool) {
		if b == (kernel.Int128{}) {
			return b, true
		}
		return compute(a, b)
	})
	settleZeros(c, expr.WideDecimals(c, 1))
}

func divideDecimals(c *expr.Call) { eachDivision(c, roundedQuotient(c)) }

// roundedQuotient returns division into the result's type, which fails for a zero divisor.
func roundedQuotient(c *expr.Call) func(a, b kernel.Int128) (kernel.Int128, bool) {
	shift, precision := c.Type.Scale-c.Args[0].Type.Scale+c.Args[1].Type.Scale, c.Type.Precision
	return func(a, b kernel.Int128) (kernel.Int128, bool) { return decimal.Quotient(a, b, shift, precision) }
}

func divideDecimalsIntegrally(c *expr.Call) {
	eachDivision(c, func(a, b kernel.Int128) (kernel.Int128, bool) {
		exact := decimal.ShiftedQuotient(a, b, c.Args[1].Type.Scale-c.Args[0].Type.Scale, decimal.Down)
		whole, fits := exact.Value(decimal.MaxPrecision)
		return kernel.Widen(int64(whole.Lo)), fits && whole.IsInt64()
	})
}

func decimalRemainder(positive bool) expr.Kernel {
	return func(c *expr.Call) {
		scale := commonScale(c)
		eachDivision(c, func(a, b kernel.Int128) (kernel.Int128, bool) {
			a, fitsA := decimal.Rescale(a, scale-c.Args[0].Type.Scale, decimal.MaxPrecision)
			b, fitsB := decimal.Rescale(b, scale-c.Args[1].Type.Scale, decimal.MaxPrecision)
			if !fitsA || !fitsB {
				return kernel.Int128{}, false
			}
			dividend := decimal.Of(a)
			rest := dividend.Divide(b, decimal.Down)
			if positive && rest.Hi < 0 && b.Hi >= 0 {
				rest = rest.Add(b)
			}
			return decimal.Rescale(rest, c.Type.Scale-scale, c.Type.Precision)
		})
	}
}

// On Scala 2.13, Spark rounds a decimal to 34 digits as it negates it.
const (
	negatedDigits = 34
	inexactSigns  = "overflows, and decimals of more than 34 digits"
)

func changeDecimalSigns(onlyNegative bool) expr.Kernel {
	return func(c *expr.Call) {
		out := expr.Scratch[kernel.Int128](c)
		for row, value := range expr.WideDecimals(c, 0) {
			if out[row] = value; value.Hi >= 0 && onlyNegative {
				continue
			}
			if out[row] = value.Neg(); !value.IsInt64() && mayRoundWhenNegated(value) {
				c.Defer(row)
			}
		}
		expr.SetDecimals(c, out)
	}
}

func mayRoundWhenNegated(value kernel.Int128) bool {
	exact := decimal.Of(value)
	if _, fits := exact.Value(negatedDigits); fits {
		return false
	}
	exact.Shift(negatedDigits-decimal.MaxPrecision, decimal.HalfUp)
	exact.Shift(decimal.MaxPrecision-negatedDigits, decimal.HalfUp)
	rounded, _ := exact.Value(decimal.MaxPrecision)
	return rounded != value
}

func unscaledValue(c *expr.Call) {
	if v := c.Arg(0); v.Width == 8 {
		c.Return(v)
		return
	}
	expr.Unary(func(value kernel.Int128) (int64, bool) { return int64(value.Lo), value.IsInt64() })(c)
}

// ScaleChange returns the digits by which the first argument must be shifted to get the result's scale.
func ScaleChange(site *expr.Site) int { return site.Type.Scale - site.Args[0].Type.Scale }

// BindRescale binds a function that shifts a decimal or an integer by some digits, rounding half up.
func BindRescale(shift func(*expr.Site) int) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		digits, precision := shift(site), site.Type.Precision
		// Rounding can add a digit.
		site.NeverDefers = precisionOf(site.Args[0].Type)+digits+kernel.Bit(digits < 0) <= precision || ModeOf(site) != ANSI
		return func(c *expr.Call) {
			values, bits, fits := shiftedNarrow(c, 0, digits)
			if !fits || bits >= decimal.BitsOfPower(precision) {
				rescaleEach(c, digits)
			} else if v := c.Arg(0); digits == 0 && v.Width == 8 {
				c.Return(v)
			} else {
				copy(expr.Results[int64](c), values)
			}
		}
	}
}

func precisionOf(t *vector.Type) int {
	if t.Kind == vector.Decimal {
		return t.Precision
	}
	return [...]int{1: 3, 2: 5, 4: 10, 8: 19}[t.Kind.Width()]
}

func rescaleEach(c *expr.Call, digits int) {
	out, overflowed := expr.Scratch[kernel.Int128](c), expr.Scratch[bool](c)
	for row, value := range expr.WideDecimals(c, 0) {
		rescaled, fits := decimal.Rescale(value, digits, c.Type.Precision)
		out[row], overflowed[row] = rescaled, !fits
	}
	expr.SetDecimals(c, out)
	ModeOf(c.Site).RejectAll(c, overflowed)
}

// bindCheckedSum binds a function of a decimal sum, where null means that the sum overflowed.
func bindCheckedSum(bind func(*expr.Site) expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		compute, staysNull := bind(site), site.Options["nullOnOverflow"] == "true"
		site.NeverDefers = site.NeverDefers && staysNull
		return func(c *expr.Call) {
			compute(c)
			for row, overflowed := range c.Arg(0).Nulls {
				switch {
				case !overflowed:
				case !staysNull:
					c.Defer(row)
				case c.Out.Len > 0:
					c.SetNull(row)
				}
			}
		}
	}
}

// divideSum computes an average. Spark's own plans never give it a count that is zero or null.
func divideSum(c *expr.Call) { eachPair(c, roundedQuotient(c)) }
