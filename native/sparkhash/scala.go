package sparkhash

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Scala returns Scala's hash (##) of the object in which Catalyst holds a value of a flat vector that is neither
// nested nor decimal. A nested value hashes as the binary value of its serialized bytes does.
// With asJava it returns hashCode instead, for any value but a float.
func Scala(v *vector.Vector, row int, asJava bool) int32 {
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
	case asJava && v.Width == 8:
		return fold(vector.IntegerAt(v, row))
	default:
		return scalaLong(vector.IntegerAt(v, row))
	}
}

// ScalaDecimal returns the hash of a decimal, or false where that depends on how the JDK prints the nearest
// double: Scala hashes a fraction as that double if it prints as the same number.
func ScalaDecimal(unscaled kernel.Int128, scale int) (hash int32, known bool) {
	// So many digits survive the way through a double, and no JDK prints more than mostPrinted.
	const faithful, mostPrinted = 15, 18
	var buffer [40]byte
	digits := decimal.AppendDigits(buffer[:0], unscaled)
	zeros := min(len(digits)-len(bytes.TrimRight(digits, "0")), scale)
	unscaled, _ = decimal.Rescale(unscaled, -zeros, decimal.MaxPrecision)
	switch scale, count := scale-zeros, len(digits)-zeros; {
	case unscaled == kernel.Int128{} || scale == 0 && unscaled.IsInt64():
		return scalaLong(int64(unscaled.Lo)), true
	case scale == 0:
		return javaBigInteger(unscaled), true
	case count > mostPrinted:
		return javaBigInteger(unscaled) ^ int32(bits.RotateLeft32(uint32(scale)*0xcc9e2d51, 15)*0x1b873593), true
	default:
		return scalaDouble(float64(int64(unscaled.Lo))/math.Pow10(scale), false), count <= faithful && scale <= faithful
	}
}

func javaBigInteger(x kernel.Int128) (hash int32) {
	magnitude := decimal.Abs(x)
	for _, word := range [...]int32{int32(magnitude.Hi >> 32), int32(magnitude.Hi), int32(magnitude.Lo >> 32), int32(magnitude.Lo)} {
		hash = 31*hash + word
	}
	if x.Hi < 0 {
		return -hash
	}
	return hash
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
