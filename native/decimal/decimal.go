// Package decimal owns exact arithmetic on the unscaled values of Spark's decimals. It imports kernel.
package decimal

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// MaxPrecision is the most digits that a decimal has.
const MaxPrecision = 38

var powersOfTen = func() (powers [MaxPrecision + 1]kernel.Int128) {
	powers[0].Lo = 1
	for i := range MaxPrecision {
		carry, lo := bits.Mul64(powers[i].Lo, 10)
		powers[i+1] = kernel.Int128{Lo: lo, Hi: powers[i].Hi*10 + int64(carry)}
	}
	return powers
}()

// PowerOfTen returns 10^n, for n up to MaxPrecision.
func PowerOfTen(n int) kernel.Int128 { return powersOfTen[n] }

// Abs returns the magnitude of x. That of the least Int128 is right only when read as unsigned.
func Abs(x kernel.Int128) kernel.Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Fits reports whether x has at most precision digits.
func Fits(x kernel.Int128, precision int) bool {
	x = Abs(x)
	return x.Hi >= 0 && x.Less(powersOfTen[precision])
}
