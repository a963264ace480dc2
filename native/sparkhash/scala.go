package sparkhash

import (
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Scala returns Scala's hash (##) of the object in which Catalyst holds a value of a flat vector that is not
// nested. A nested value hashes as the binary value of its serialized bytes does. Decimals hash as Scala's
// only up to 15 digits, beyond which that depends on how the JDK prints doubles.
func Scala(v *vector.Vector, row int) int32 {
	switch kind := v.Type.Kind; {
	case kind.HasViews():
		const seed = 42
		return kernel.MurmurBytes(seed, vector.Values[vector.View](v)[row].Bytes())
	case kind == vector.Bool:
		const ofFalse, ofTrue = 1237, 1231
		return ofFalse + int32(vector.IntegerAt(v, row))*(ofTrue-ofFalse)
	case kind == vector.Float32:
		return scalaDouble(float64(vector.Values[float32](v)[row]), true)
	case kind == vector.Float64:
		return scalaDouble(vector.Values[float64](v)[row], false)
	case kind == vector.Decimal:
		return scalaDouble(float64(int64(vector.DecimalAt(v, row).Lo))/math.Pow10(v.Type.Scale), false)
	default:
		return scalaLong(vector.IntegerAt(v, row))
	}
}

func fold(word int64) int32 { return int32(word ^ word>>32) }

func scalaLong(x int64) int32 {
	if x == int64(int32(x)) {
		return int32(x)
	}
	return fold(x)
}

// scalaDouble hashes a number as the narrowest of int, long, float and double that equals it.
func scalaDouble(x float64, isFloat bool) int32 {
	switch {
	case math.IsNaN(x) && isFloat:
		return 0x7fc00000
	case math.IsNaN(x):
		return 0x7ff80000
	case x == 1<<31 && isFloat: // The largest int rounds to it.
		return math.MaxInt32
	case x == 1<<63: // The largest long rounds to it.
		return fold(math.MaxInt64)
	case x == math.Trunc(x) && x >= math.MinInt64 && x < 1<<63:
		return scalaLong(int64(x))
	case x == float64(float32(x)):
		return int32(math.Float32bits(float32(x)))
	default:
		return fold(int64(math.Float64bits(x)))
	}
}
