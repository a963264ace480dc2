package decimal

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// digitsPerWord is the exponent of the largest power of ten in a uint64.
const digitsPerWord = 19

// Exact is an intermediate value of 256 bits, which holds the product of any two decimals.
//
// Spark cuts a product off at 39 digits and a quotient at 39 places, and then rounds half up. A result has
// at most 38 of either, so the deciding digit survives the cut, and rounding the exact value gives the same.
type Exact struct {
	words                [4]uint64 // the magnitude, lowest first
	negative, overflowed bool
}

// Of returns x.
func Of(x kernel.Int128) Exact {
	magnitude := Abs(x)
	return Exact{words: [4]uint64{magnitude.Lo, uint64(magnitude.Hi)}, negative: x.Hi < 0}
}

// Product returns x * y.
func Product(x, y kernel.Int128) Exact {
	factor, product := Abs(y), Of(x)
	product.negative = x.Hi^y.Hi < 0
	high := product
	product.multiply(factor.Lo)
	if factor.Hi != 0 {
		high.words = [4]uint64{0, high.words[0], high.words[1]}
		high.multiply(uint64(factor.Hi))
		product.Add(&high)
	}
	return product
}

func (e *Exact) multiply(factor uint64) {
	var carry uint64
	for i := range e.words {
		high, low := bits.Mul64(e.words[i], factor)
		e.words[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	e.overflowed = e.overflowed || carry != 0
}

// Add adds other.
func (e *Exact) Add(other *Exact) {
	e.overflowed = e.overflowed || other.overflowed
	var carry uint64
	if e.negative == other.negative {
		for i := range e.words {
			e.words[i], carry = bits.Add64(e.words[i], other.words[i], carry)
		}
		e.overflowed = e.overflowed || carry != 0
		return
	}
	for i := range e.words {
		e.words[i], carry = bits.Sub64(e.words[i], other.words[i], carry)
	}
	if carry != 0 {
		e.negative, carry = !e.negative, 0
		for i := range e.words {
			e.words[i], carry = bits.Sub64(0, e.words[i], carry)
		}
	}
}

// Shift multiplies by 10^digits, and rounds if digits is negative.
func (e *Exact) Shift(digits int, rounding Rounding) {
	for ; digits > 0; digits -= min(digits, digitsPerWord) {
		e.multiply(powersOfTen[min(digits, digitsPerWord)].Lo)
	}
	// Only the first digit dropped decides a rounding, and the last division drops it.
	for ; digits < -digitsPerWord; digits += digitsPerWord {
		e.Divide(powersOfTen[digitsPerWord], Down)
	}
	if digits < 0 {
		e.Divide(powersOfTen[-digits], rounding)
	}
}

// Divide divides by a divisor that is not zero. It returns the remainder that rounding Down leaves, which
// has the dividend's sign.
func (e *Exact) Divide(divisor kernel.Int128, rounding Rounding) (remainder kernel.Int128) {
	magnitude := Abs(divisor)
	for i := len(e.words) - 1; i >= 0; i-- {
		switch word := e.words[i]; {
		case remainder == kernel.Int128{} && word < magnitude.Lo:
			e.words[i], remainder.Lo = 0, word
		case magnitude.Hi == 0:
			e.words[i], remainder.Lo = bits.Div64(remainder.Lo, word, magnitude.Lo)
		default:
			e.words[i], remainder = divideThreeWords(remainder, word, magnitude)
		}
	}
	wasNegative := e.negative
	e.negative = e.negative != (divisor.Hi < 0)
	if rounding == HalfUp && !remainder.Less(magnitude.Sub(remainder)) {
		e.Add(&Exact{words: [4]uint64{1}, negative: e.negative})
	}
	if wasNegative {
		return remainder.Neg()
	}
	return remainder
}

// divideThreeWords divides high * 2^64 + low by a divisor of two words that exceeds high. This is one
// step of Knuth's algorithm D: estimate from the leading words, then correct downwards.
func divideThreeWords(high kernel.Int128, low uint64, divisor kernel.Int128) (uint64, kernel.Int128) {
	shift := bits.LeadingZeros64(uint64(divisor.Hi))
	leading := uint64(divisor.Hi)<<shift | divisor.Lo>>(64-shift)
	top, next := uint64(high.Hi)<<shift|high.Lo>>(64-shift), high.Lo<<shift|low>>(64-shift)
	quotient := ^uint64(0)
	if top < leading {
		quotient, _ = bits.Div64(top, next, leading)
	}
	rest, taken := Exact{words: [4]uint64{low, high.Lo, uint64(high.Hi)}}, Of(divisor)
	step := taken
	taken.multiply(quotient)
	taken.negative = true
	for rest.Add(&taken); rest.negative && rest.words != [4]uint64{}; rest.Add(&step) {
		quotient--
	}
	return quotient, kernel.Int128{Lo: rest.words[0], Hi: int64(rest.words[1])}
}

// Value returns the number, or zero and false if it has more than precision digits.
func (e *Exact) Value(precision int) (kernel.Int128, bool) {
	value := kernel.Int128{Lo: e.words[0], Hi: int64(e.words[1])}
	if e.overflowed || e.words[2]|e.words[3] != 0 || value.Hi < 0 || !value.Less(powersOfTen[precision]) {
		return kernel.Int128{}, false
	}
	if e.negative {
		value = value.Neg()
	}
	return value, true
}

// ShiftedQuotient returns x * 10^digits / y, where y is not zero.
func ShiftedQuotient(x, y kernel.Int128, digits int, rounding Rounding) Exact {
	exact := Of(x)
	if digits >= 0 {
		exact.Shift(digits, rounding)
		exact.Divide(y, rounding)
	} else {
		exact.Divide(y, Down)
		exact.Shift(digits, rounding)
	}
	return exact
}

// Quotient returns x * 10^digits / y, rounded half up, or zero and false if y is zero or that has more than
// precision digits.
func Quotient(x, y kernel.Int128, digits, precision int) (kernel.Int128, bool) {
	if y == (kernel.Int128{}) {
		return y, false
	}
	dividend, divisor := Abs(x), Abs(y)
	if dividend.Hi|divisor.Hi != 0 || digits < 0 || digits > narrowDigits {
		exact := ShiftedQuotient(x, y, digits, HalfUp)
		return exact.Value(precision)
	}
	high, low := bits.Mul64(dividend.Lo, powersOfTen[digits].Lo)
	whole, remainder := bits.Div64(high%divisor.Lo, low, divisor.Lo)
	quotient := kernel.Int128{Lo: whole, Hi: int64(high / divisor.Lo)}
	quotient = quotient.Add(kernel.Widen(int64(kernel.Bit(remainder >= divisor.Lo-remainder))))
	if !quotient.Less(powersOfTen[precision]) {
		return kernel.Int128{}, false
	}
	if x.Hi^y.Hi < 0 {
		return quotient.Neg(), true
	}
	return quotient, true
}
