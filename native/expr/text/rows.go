package text

import (
	"cmp"
	"math"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// maxBytes is the longest array that a JVM makes.
	maxBytes = math.MaxInt32 - 16
	// spareBytes lets a conversion add a little, and write whole words.
	spareBytes = 16
)

func views(c *expr.Call, argument int) []vector.View { return expr.Values[vector.View](c, argument) }

// ofBytes binds a function of one string or binary, which defers the rows where it returns false.
func ofBytes[R any](compute func(text []byte) (R, bool)) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		texts, out := views(c, 0), expr.Results[R](c)
		for row := range out {
			var decided bool
			if out[row], decided = compute(texts[row].Bytes()); !decided {
				c.Defer(row)
			}
		}
	})
}

// A conversion appends what a text becomes to an empty room, or returns false to defer the row.
type conversion func(room, text []byte) ([]byte, bool)

// converting returns the kernel of a conversion that needs growth times the text's length, and spareBytes.
func converting(growth int, convert conversion) expr.Kernel {
	return func(c *expr.Call) { convertAll(c, growth, convert, (*expr.Call).Defer) }
}

// convertAll is converting with a choice of what happens to the rows that the conversion refuses.
func convertAll(c *expr.Call, growth int, convert conversion, refuse func(*expr.Call, int)) {
	texts, out := views(c, 0), expr.NewTexts(c)
	for row := range texts {
		text := texts[row].Bytes()
		if growth*len(text) > maxBytes {
			c.Defer(row)
			continue
		}
		room, ok := out.Room(growth*len(text) + spareBytes)
		if !ok {
			return
		}
		if result, ok := convert(room, text); ok {
			out.Keep(row, result)
		} else {
			refuse(c, row)
		}
	}
}

// nullRows marks the rows where an argument is null. Their other arguments may ask for results of any size.
func nullRows(c *expr.Call) []bool {
	nulls := expr.Scratch[bool](c)
	clear(nulls)
	for i := range c.Args {
		if marks := c.Encoded(i).Nulls; marks != nil {
			kernel.Or(nulls, nulls, marks)
		}
	}
	return nulls
}

// copyNulls makes the result null where the first argument is.
func copyNulls(c *expr.Call) {
	if nulls := c.Encoded(0).Nulls; nulls != nil {
		copy(c.Out.WritableNulls(), nulls)
	}
}

// firstFailure returns that of the first of some arguments that has one.
func firstFailure(row int, args ...*vector.Vector) (failure error) {
	for _, arg := range args {
		if arg.Failures != nil {
			failure = cmp.Or(failure, arg.Failures[row])
		}
	}
	return failure
}
