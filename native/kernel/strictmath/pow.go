package strictmath

import "math"

// Pow returns x^y, as 2^(y * log2 x) in about 64 bits. It returns false where the result is within a factor of
// 2^60 of underflow or of 16 of overflow, or where y is beyond 2^31.
func Pow(x, y float64) (float64, bool) {
	magnitude := math.Abs(x)
	switch {
	case y == 2:
		return x * x, true
	case y == 0:
		return 1, true
	case math.IsNaN(x) || math.IsNaN(y) || magnitude == 1 && math.IsInf(y, 0):
		return nan, true
	case y == 1:
		return x, true
	case y == -1:
		return 1 / x, true
	case !isPositiveFinite(magnitude) || math.IsInf(y, 0):
		return math.Pow(x, y), true
	case x < 0 && y != math.Trunc(y):
		return nan, true
	case y == 0.5:
		return math.Sqrt(x), true
	case math.Abs(y) > 0x1p31:
		return 0, false
	}
	logHigh, logLow := log2InParts(magnitude)
	yHigh := head(y)
	result, ok := exp2OfParts(mul(yHigh, logHigh), mul(y-yHigh, logHigh)+mul(y, logLow))
	if x < 0 && int64(y)&1 != 0 {
		return -result, ok
	}
	return result, ok
}

// centres are 1 and 1.5, with their binary logarithms in two parts.
var centres = [2]struct{ value, logHigh, logLow float64 }{{1, 0, 0}, {1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08}}

// log2InParts returns a head and the rest. With c the centre nearest to x's mantissa m and s = (m - c) / (m + c),
// log2(m / c) is s * (3 + s² + r) * 2 / (3 ln 2), where r is a polynomial.
func log2InParts(x float64) (high, low float64) {
	const factor, factorHigh, factorLow = 9.61796693925975554329e-01, 9.61796700954437255859e-01, -7.02846165095275826516e-09
	m, exponent, fraction := split(x)
	pastRootOfThree := (fraction + (1<<20 - 0xBB67A)) >> 20
	which := (fraction+(1<<20-0x3988F))>>20 - pastRootOfThree
	m, centre := scaled(m, -int(pastRootOfThree)), &centres[which&1]

	difference, inverse := m-centre.value, 1/(m+centre.value)
	s := mul(difference, inverse)
	sHigh, sumHigh := head(s), ofRank((rank(m)>>1|1<<29)+1<<19+which<<18)
	sLow := mul(inverse, difference-mul(sHigh, sumHigh)-mul(sHigh, m-(sumHigh-centre.value)))

	z := s * s
	r := mul(z*z, step(5.99999999999994648725e-01, z, step(4.28571428578550184252e-01, z, step(3.33333329818377432918e-01, z,
		step(2.72728123808534006489e-01, z, step(2.30660745775561754067e-01, z, 2.06975017800338417784e-01))))))
	r = step(r, sLow, sHigh+s)
	square := mul(sHigh, sHigh)
	seriesHigh := head(3 + square + r)
	seriesLow := r - (seriesHigh - 3 - square)

	main, rest := mul(sHigh, seriesHigh), mul(sLow, seriesHigh)+mul(seriesLow, s)
	productHigh := head(main + rest)
	productLow := rest - (productHigh - main)
	main, rest = mul(factorHigh, productHigh), mul(factorLow, productHigh)+mul(productLow, factor)+centre.logLow

	whole := float64(exponent + int(pastRootOfThree))
	high = head(main + rest + centre.logHigh + whole)
	return high, rest - (high - whole - centre.logHigh - main)
}

// exp2OfParts takes the nearest whole number out of high + low, and turns the rest into a power of e.
func exp2OfParts(high, low float64) (float64, bool) {
	const ln2, ln2Head, ln2Rest = 6.93147180559945286227e-01, 6.93147182464599609375e-01, -1.90465429995776804525e-09
	n := 0
	switch sum := high + low; {
	case sum > 1025:
		return math.Inf(1), true
	case sum < -1080:
		return 0, true
	case math.Abs(sum) > 1020:
		return 0, false
	case rank(sum) > rank(0.5):
		n = int(head(sum) + math.Copysign(0.5, sum))
	}
	high -= float64(n)
	first := head(low + high)
	main, rest := mul(first, ln2Head), mul(low-(first-high), ln2)+mul(first, ln2Rest)
	r := main + rest
	lost, c := rest-(r-main), expTerm(r)
	return scaled(1-(r*c/(c-2)-step(lost, r, lost)-r), n), true
}
