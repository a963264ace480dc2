// Package strictmath owns the functions of Java's StrictMath, bit for bit. It imports kernel.
//
// Java defines them as the results of fdlibm's methods, so each reduction, coefficient and order of rounding is
// fixed. Go may fuse a product with a sum, which would skip a rounding: every such product goes through mul.
package strictmath

import "math"

const (
	exponentBias = 1023
	leastNormal  = 0x1p-1022
	// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
	ln2High = 6.93147180369123816490e-01
	ln2Low  = 1.90821492927058770002e-10
)

var nan = math.Float64frombits(0x7FF8000000000000)

func mul(a, b float64) float64 { return float64(a * b) }

// step is one step of Horner's rule.
func step(coefficient, x, rest float64) float64 { return coefficient + mul(x, rest) }

// head returns x's first 21 significant bits. The product of two heads is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<32 - 1)) }

// rank returns the upper half of the bits of x's magnitude, by which the methods choose their intervals.
func rank(x float64) uint32 { return uint32(math.Float64bits(x)>>32) &^ (1 << 31) }

func ofRank(r uint32) float64 { return math.Float64frombits(uint64(r) << 32) }

// scaled returns x * 2^n, where that is a normal number.
func scaled(x float64, n int) float64 {
	return math.Float64frombits(math.Float64bits(x) + uint64(n)<<52)
}

// split returns a positive finite x as m * 2^exponent, with m from 1 up to 2, and the first 20 bits of m's fraction.
func split(x float64) (m float64, exponent int, fraction uint32) {
	if x < leastNormal {
		x, exponent = x*0x1p54, -54
	}
	bits := math.Float64bits(x)
	m = math.Float64frombits(bits&(1<<52-1) | exponentBias<<52)
	return m, exponent + int(bits>>52) - exponentBias, uint32(bits>>32) & (1<<20 - 1)
}

func isPositiveFinite(x float64) bool { return math.Float64bits(x)-1 < 0x7FF0000000000000-1 }

// Cbrt starts from a third of the bits, and improves that by a rational function and by one step of Newton's.
func Cbrt(x float64) float64 {
	magnitude := math.Abs(x)
	if !isPositiveFinite(magnitude) {
		return x
	}
	root := ofRank(rank(magnitude)/3 + 715094163)
	if magnitude < leastNormal {
		root = ofRank(rank(magnitude*0x1p54)/3 + 696219795)
	}
	s := step(19.0/35, root*root/magnitude, root)
	root = ofRank(rank(root*(5.0/14+45.0/28/(s+99.0/70+-864.0/1225/s))) + 1)
	other := magnitude / (root * root)
	return math.Copysign(step(root, root, (other-root)/(root+root+other)), x)
}

// Hypot sums the squares in parts that are exact. It returns false beyond 2^±500, where it would have to scale.
func Hypot(x, y float64) (float64, bool) {
	a, b := math.Abs(x), math.Abs(y)
	if b > a {
		a, b = b, a
	}
	switch difference := a - b; {
	case !(a < 0x1p500) || math.IsNaN(b) || b != 0 && b < 0x1p-500:
		return 0, false
	case b == 0 || rank(a)-rank(b) > 60<<20:
		return a + b, true
	case difference > b:
		high := head(a)
		return math.Sqrt(mul(high, high) + (mul(b, b) + mul(a-high, a+high))), true
	default:
		twiceHigh, high := head(a+a), head(b)
		cross := mul(twiceHigh, b-high) + mul(a+a-twiceHigh, b)
		return math.Sqrt(mul(twiceHigh, high) + (mul(difference, difference) + cross)), true
	}
}
