package arithmetic

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// byWidth binds the kernel for the result's integer type.
func byWidth(of1, of2, of4, of8 expr.Kernel) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		return [...]expr.Kernel{1: of1, 2: of2, 4: of4, 8: of8}[site.Type.Kind.Width()]
	}
}

func operands[T integer](c *expr.Call) (out, a, b []T) {
	out = expr.Results[T](c)
	return out, expr.Values[T](c, 0)[:len(out)], expr.Values[T](c, 1)[:len(out)]
}

func and[T integer](c *expr.Call) {
	out, a, b := operands[T](c)
	for row := range out {
		out[row] = a[row] & b[row]
	}
}

func or[T integer](c *expr.Call) {
	out, a, b := operands[T](c)
	for row := range out {
		out[row] = a[row] | b[row]
	}
}

func xor[T integer](c *expr.Call) {
	out, a, b := operands[T](c)
	for row := range out {
		out[row] = a[row] ^ b[row]
	}
}

func not[T integer](c *expr.Call) {
	out := expr.Results[T](c)
	for row, value := range expr.Values[T](c, 0)[:len(out)] {
		out[row] = ^value
	}
}

// Java takes a distance modulo the value's width.

func shiftLeft[T int32 | int64](c *expr.Call) {
	out, distances := expr.Results[T](c), expr.Values[int32](c, 1)
	mask := int32(8*c.Out.Width - 1)
	for row, value := range expr.Values[T](c, 0) {
		out[row] = value << (distances[row] & mask & 63)
	}
}

func shiftRight[T int32 | int64 | uint32 | uint64](c *expr.Call) {
	out, distances := expr.Results[T](c), expr.Values[int32](c, 1)
	mask := int32(8*c.Out.Width - 1)
	for row, value := range expr.Values[T](c, 0) {
		out[row] = value >> (distances[row] & mask & 63)
	}
}

// countBits counts in a long, as Spark does, so a narrower negative number has its sign extended.
func countBits(c *expr.Call) {
	out := expr.Results[int32](c)
	for row, value := range expr.Integers(c, 0) {
		out[row] = int32(bits.OnesCount64(uint64(value)))
	}
}

func getBit(c *expr.Call) {
	out, positions, size := expr.Results[int8](c), expr.Values[int32](c, 1), uint32(8*c.Args[0].Type.Kind.Width())
	for row, value := range expr.Integers(c, 0) {
		if out[row] = int8(kernel.Bit(value>>(positions[row]&63)&1 != 0)); uint32(positions[row]) >= size {
			c.Defer(row)
		}
	}
}
