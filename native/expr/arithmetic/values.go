package arithmetic

import (
	"math"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Doubles returns an argument that is floating-point, or stored as integers, as Java converts it.
func Doubles(c *expr.Call, i int) []float64 {
	switch c.Args[i].Type.Kind {
	case vector.Float64:
		return expr.Values[float64](c, i)
	case vector.Float32:
		return kernel.Convert(expr.Scratch[float64](c), expr.Values[float32](c, i))
	default:
		return kernel.Convert(expr.Scratch[float64](c), expr.Integers(c, i))
	}
}

// Saturated is Java's conversion to a long. Go's depends on the machine where x is out of range.
func Saturated(x float64) int64 {
	switch {
	case math.Abs(x) < 0x1p63:
		return int64(x)
	case x > 0:
		return math.MaxInt64
	case x < 0:
		return math.MinInt64
	default:
		return 0
	}
}

// Spell makes the result a string for each value. spell appends to so many bytes of room, or defers the row by
// appending nothing.
func Spell[T any](c *expr.Call, values []T, most int, spell func(room []byte, value T) []byte) {
	texts := expr.NewTexts(c)
	for row, value := range values {
		room, ok := texts.Room(most)
		if !ok {
			return
		}
		if text := spell(room, value); len(text) > 0 {
			texts.Keep(row, text)
		} else {
			c.Defer(row)
		}
	}
}
