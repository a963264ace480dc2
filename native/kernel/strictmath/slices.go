package strictmath

import "math"

// The vector forms return how many elements they have read. They give NaN for an argument that takes a rare path,
// which the scalar form then settles. dst is never src.

// ExpAll sets dst[i] = Exp(src[i]).
func ExpAll(dst, src []float64) { finish(dst, src, expVector(dst, src), Exp) }

// LogAll sets dst[i] = Log(src[i]).
func LogAll(dst, src []float64) { finish(dst, src, logVector(dst, src), Log) }

func finish(dst, src []float64, done int, function func(float64) float64) {
	for i, y := range dst[:done] {
		if math.IsNaN(y) {
			dst[i] = function(src[i])
		}
	}
	for i := done; i < len(src); i++ {
		dst[i] = function(src[i])
	}
}

// Log10All sets dst to the decimal logarithms of src, and overwrites scratch. It takes out the power of two that
// lies between each number and 1.
func Log10All(dst, src, scratch []float64) {
	const (
		inverseLn10         = 4.34294481903251816668e-01
		ofTwoHigh, ofTwoLow = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	)
	for i, x := range src {
		if scratch[i] = x; isPositiveFinite(x) {
			m, exponent, _ := split(x)
			scratch[i] = scaled(m, exponent>>63)
		}
	}
	LogAll(dst, scratch[:len(src)])
	for i, x := range src {
		if isPositiveFinite(x) {
			_, exponent, _ := split(x)
			k := float64(exponent - exponent>>63)
			dst[i] = mul(k, ofTwoLow) + mul(inverseLn10, dst[i]) + mul(k, ofTwoHigh)
		}
	}
}
