package strictmath

import "math"

// rightLow is what a float64 lacks of π/2.
const rightLow = 6.12323399573676603587e-17

// sineRatio returns the r for which asin(x) is x + x*r, given z = x² up to a quarter.
func sineRatio(z float64) float64 {
	above := z * step(1.66666666666666657415e-01, z, step(-3.25565818622400915405e-01, z, step(2.01212532134862925881e-01, z,
		step(-4.00555345006794114027e-02, z, step(7.91534994289814532176e-04, z, 3.47933107596021167570e-05)))))
	return above / step(1, z, step(-2.40339491173441421878e+00, z, step(2.02094576023350569471e+00, z,
		step(-6.88283971605453293030e-01, z, 7.70381505559019352791e-02))))
}

// halfAngle returns the sine of half the angle whose cosine is x, and its sineRatio.
func halfAngle(x float64) (sine, ratio float64) {
	z := mul(1-x, 0.5)
	return math.Sqrt(z), sineRatio(z)
}

// sineRest returns what the head of halfAngle's sine lacks of the exact root.
func sineRest(x, sine float64) float64 {
	return (mul(1-x, 0.5) - mul(head(sine), head(sine))) / (sine + head(sine))
}

// Asin returns the arc sine.
func Asin(x float64) float64 {
	magnitude := math.Abs(x)
	switch {
	case !(magnitude <= 1):
		return nan
	case magnitude < 0x1p-27:
		return x
	case magnitude < 0.5:
		return step(x, x, sineRatio(x*x))
	}
	sine, ratio := halfAngle(magnitude)
	if rank(x) >= 0x3FEF3333 {
		return math.Copysign(math.Pi/2-(mul(2, step(sine, sine, ratio))-rightLow), x)
	}
	small := mul(2*sine, ratio) - (rightLow - mul(2, sineRest(magnitude, sine)))
	return math.Copysign(math.Pi/4-(small-(math.Pi/4-mul(2, head(sine)))), x)
}

// Acos returns the arc cosine.
func Acos(x float64) float64 {
	magnitude := math.Abs(x)
	switch {
	case !(magnitude <= 1):
		return nan
	case x == 1:
		return 0
	case magnitude < 0.5:
		return math.Pi/2 - (x - (rightLow - mul(x, sineRatio(x*x))))
	}
	sine, ratio := halfAngle(magnitude)
	if x < 0 {
		return math.Pi - mul(2, sine+step(-rightLow, ratio, sine))
	}
	return 2 * (head(sine) + step(sineRest(x, sine), ratio, sine))
}

// tangentShortfall returns t - atan(t), for t within 7/16.
func tangentShortfall(t float64) float64 {
	z := t * t
	w := z * z
	even := mul(z, step(3.33333333333329318027e-01, w, step(1.42857142725034663711e-01, w, step(9.09088713343650656196e-02, w,
		step(6.66107313738753120669e-02, w, step(4.97687799461593236017e-02, w, 1.62858201153657823623e-02))))))
	odd := mul(w, step(-1.99999999998764832476e-01, w, step(-1.11111104054623557880e-01, w, step(-7.69187620504482999495e-02, w,
		step(-5.83357013379057348645e-02, w, -3.65315727442169155270e-02)))))
	return mul(t, even+odd)
}

// Atan measures from the nearest of the angles whose tangents are 0, 1/2, 1, 3/2 and infinity.
func Atan(x float64) float64 {
	var t, high, low float64
	switch a := math.Abs(x); {
	case !(a >= 0x1p-29):
		return x
	case a < 7.0/16:
		return x - tangentShortfall(x)
	case a < 11.0/16:
		t, high, low = (a+a-1)/(2+a), 4.63647609000806093515e-01, 2.26987774529616870924e-17
	case a < 19.0/16:
		t, high, low = (a-1)/(a+1), math.Pi/4, rightLow/2
	case a < 39.0/16:
		t, high, low = (a-1.5)/step(1, 1.5, a), 9.82793723247329054082e-01, 1.39033110312309984516e-17
	default:
		t, high, low = -1/a, math.Pi/2, rightLow
	}
	return math.Copysign(high-(tangentShortfall(t)-low-t), x)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return nan
	case !isPositiveFinite(math.Abs(x)) || !isPositiveFinite(math.Abs(y)):
		return math.Atan2(y, x)
	}
	angle := math.Pi / 2
	switch steepness := (int(rank(y)) - int(rank(x))) >> 20; {
	case steepness < -60 && x < 0:
		angle = 0
	case steepness <= 60:
		angle = Atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - 2*rightLow)
	}
	return math.Copysign(angle, y)
}
