package strictmath

import "math"

// With s = f / (2 + f), log(1 + f) is 2s + s * R, where R is this polynomial in s², for 1 + f within √2 of 1.
const (
	log1 = 6.666666666666735130e-01
	log2 = 3.999999999940941908e-01
	log3 = 2.857142874366239149e-01
	log4 = 2.222219843214978396e-01
	log5 = 1.818357216161805012e-01
	log6 = 1.531383769920937332e-01
	log7 = 1.479819860511658591e-01
)

// The first 20 bits of a fraction: what those of √2 lack of a carry, and the range around √2 that is far from 1.
const belowRoot, firstFar, lastFar = 0x95F64, 0x6147A, 0x6B851

func logAtEdge(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	default:
		return nan
	}
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !isPositiveFinite(x) {
		return logAtEdge(x)
	}
	m, exponent, fraction := split(x)
	pastRoot := int(fraction+belowRoot) >> 20
	f, k := scaled(m, -pastRoot)-1, float64(exponent+pastRoot)
	if isNearPowerOfTwo := (fraction+2)&(1<<20-1) < 3; isNearPowerOfTwo {
		return mul(k, ln2High) - (mul(f*f, 0.5-mul(1.0/3, f)) - mul(k, ln2Low) - f)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	r := mul(z, step(log1, w, step(log3, w, step(log5, w, log7)))) + mul(w, step(log2, w, step(log4, w, log6)))
	// Far from 1, half of f's square is taken out first. Both ways are computed, since data mixes them at random.
	half := mul(0.5*f, f)
	shortfall := math.Float64bits(mul(s, f-r) - mul(k, ln2Low))
	far := math.Float64bits(half - (mul(s, half+r) + mul(k, ln2Low)))
	if fraction-firstFar <= lastFar-firstFar {
		shortfall = far
	}
	return mul(k, ln2High) - (math.Float64frombits(shortfall) - f)
}

// Log1p returns log(1 + x), and corrects for the rounding of that sum.
func Log1p(x float64) float64 {
	switch magnitude := math.Abs(x); {
	case !isPositiveFinite(1 + x):
		return logAtEdge(1 + x)
	case magnitude < 0x1p-54:
		return x
	case magnitude < 0x1p-29:
		return x - mul(x*x, 0.5)
	}
	f, k, correction, isNearPowerOfTwo := x, 0.0, 0.0, false
	if needsReduction := x > 0 && rank(x) >= 0x3FDA827A || x < 0 && rank(x) > 0x3FD2BEC3; needsReduction {
		sum := x
		if x < 0x1p53 {
			if sum = 1 + x; sum >= 2 {
				correction = (1 - (sum - x)) / sum
			} else {
				correction = (x - (sum - 1)) / sum
			}
		}
		m, exponent, fraction := split(sum)
		if isNearPowerOfTwo = fraction == 0 || fraction > 1<<20-4; fraction >= 0x6A09E {
			m, exponent = scaled(m, -1), exponent+1
		}
		if f, k = m-1, float64(exponent); exponent == 0 {
			correction = 0
		}
	}
	half, low := mul(0.5*f, f), step(correction, k, ln2Low)
	if isNearPowerOfTwo {
		return mul(k, ln2High) - (mul(half, 1-mul(2.0/3, f)) - low - f)
	}
	s := f / (2 + f)
	z := s * s
	r := mul(z, step(log1, z, step(log2, z, step(log3, z, step(log4, z, step(log5, z, step(log6, z, log7)))))))
	return mul(k, ln2High) - (half - step(low, s, half+r) - f)
}
