package strictmath

import "math"

const (
	expOverflow, expUnderflow = 7.09782712893383973096e+02, -7.45133219101941108420e+02
	// The ranks of half of ln 2, and of the logarithm of the greatest number.
	halfLn2Rank, overflowRank = 0x3FD62E42, 0x40862E42
	inverseLn2                = 1.44269504088896338700e+00

	exp1 = 1.66666666666666019037e-01
	exp2 = -2.77777777770155933842e-03
	exp3 = 6.61375632143793436117e-05
	exp4 = -1.65339022054652515390e-06
	exp5 = 4.13813679705723846039e-08
)

// reduce returns x as k * ln 2 + high - low, with the difference within half of ln 2.
func reduce(x float64) (k int, high, low float64) {
	if k = int(step(math.Copysign(0.5, x), inverseLn2, x)); rank(x) <= halfLn2Rank {
		k = 0
	}
	return k, x - mul(float64(k), ln2High), mul(float64(k), ln2Low)
}

// expTerm returns the c for which exp(r) is 1 + r + r*c / (2 - c).
func expTerm(r float64) float64 {
	z := r * r
	return r - mul(z, step(exp1, z, step(exp2, z, step(exp3, z, step(exp4, z, exp5)))))
}

// Exp returns e^x.
func Exp(x float64) float64 {
	switch {
	case x > expOverflow:
		return math.Inf(1)
	case x < expUnderflow:
		return 0
	case !(math.Abs(x) >= 0x1p-28):
		return 1 + x
	}
	k, high, low := reduce(x)
	r := high - low
	c := expTerm(r)
	y := 1 - (low - r*c/(2-c) - high)
	if k < -1021 {
		return mul(scaled(y, k+1000), 0x1p-1000)
	}
	return scaled(y, k)
}

// Expm1 returns e^x - 1. Where the 1 is subtracted depends on the size of the result.
func Expm1(x float64) float64 {
	switch {
	case x > expOverflow:
		return math.Inf(1)
	case x < 0 && rank(x) >= 0x4043687A:
		return -1
	case !(math.Abs(x) >= 0x1p-54):
		return x
	}
	k, high, low := reduce(x)
	r := high - low
	half := mul(0.5, r)
	z := mul(r, half)
	p := step(1, z, step(-3.33333333333331316428e-02, z, step(1.58730158725481460165e-03, z,
		step(-7.93650757867487942473e-05, z, step(4.00821782732936239552e-06, z, -2.01099218183624371326e-07)))))
	t := 3 - mul(p, half)
	e := mul(z, (p-t)/(6-mul(r, t)))
	if k == 0 {
		return r - (mul(r, e) - z)
	}
	lost := high - r - low
	switch e = mul(r, e-lost) - lost - z; {
	case k == -1:
		return mul(0.5, r-e) - 0.5
	case k == 1 && r < -0.25:
		return mul(-2, e-(r+0.5))
	case k == 1:
		return step(1, 2, r-e)
	case k < 0 || k > 56:
		return scaled(1-(e-r), k) - 1
	case k < 20:
		return scaled(1-scaled(1, -k)-(e-r), k)
	default:
		return scaled(r-(e+scaled(1, -k))+1, k)
	}
}

// oneSided is the magnitude from which e^-x no longer counts beside e^x.
const oneSided = 22

func halfExp(magnitude float64) float64 {
	if rank(magnitude) < overflowRank {
		return mul(0.5, Exp(magnitude))
	}
	root := Exp(0.5 * magnitude)
	return mul(0.5*root, root)
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	magnitude := math.Abs(x)
	if !(magnitude >= 0x1p-28) {
		return x
	}
	if magnitude >= oneSided {
		return math.Copysign(halfExp(magnitude), x)
	}
	t, half := Expm1(magnitude), math.Copysign(0.5, x)
	if magnitude < 1 {
		return half * (t + t - t*t/(t+1))
	}
	return half * (t + t/(t+1))
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch magnitude := math.Abs(x); {
	case rank(x) <= halfLn2Rank:
		t := Expm1(magnitude)
		return 1 + t*t/mul(2, 1+t)
	case magnitude < oneSided:
		t := Exp(magnitude)
		return step(0.5/t, 0.5, t)
	default:
		return halfExp(magnitude)
	}
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	switch magnitude := math.Abs(x); {
	case !(magnitude >= 0x1p-55):
		return x
	case magnitude < 1:
		t := Expm1(-2 * magnitude)
		return math.Copysign(t/(t+2), x)
	case magnitude < oneSided:
		return math.Copysign(1-2/(Expm1(2*magnitude)+2), x)
	default:
		return math.Copysign(1, x)
	}
}
