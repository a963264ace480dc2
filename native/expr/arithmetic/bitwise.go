package arithmetic

import "github.com/gluten-go/gluten-go/native/expr"

func bindBitwise(combine func(a, b int64) int64) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		a, b, out := expr.Integers(c, 0), expr.Integers(c, 1), expr.Scratch[int64](c)
		for row := range out {
			out[row] = combine(a[row], b[row])
		}
		c.Out.AppendIntegers(out)
	})
}

func bitwiseNot(c *expr.Call) {
	out := expr.Scratch[int64](c)
	for row, value := range expr.Integers(c, 0) {
		out[row] = ^value
	}
	c.Out.AppendIntegers(out)
}

// bindShift takes the distance modulo the value's width, as Java does.
func bindShift(shift func(value, distance, width int64) int64) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		width := int64(8 * site.Type.Kind.Width())
		return bindBitwise(func(value, distance int64) int64 { return shift(value, distance&(width-1), width) })(site)
	}
}

func shiftLeft(value, distance, _ int64) int64 { return value << distance }

func shiftRight(value, distance, _ int64) int64 { return value >> distance }

func shiftRightUnsigned(value, distance, width int64) int64 {
	return int64(uint64(value) << (64 - width) >> (64 - width + distance))
}
