package compare

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// nestedComparisons compare arrays and structs, in which a null is a value that precedes all others.
func nestedComparisons() []expr.Function {
	kinds := capability.Of(vector.Array, vector.Struct)
	comparison := func(name string, whenLess, whenEqual, whenGreater bool) expr.Function {
		outcomes := [3]bool{whenLess, whenEqual, whenGreater}
		return expr.Define(name, expr.Always(func(c *expr.Call) {
			a, b, out := c.Encoded(0), c.Encoded(1), expr.Results[bool](c)
			for row := range out {
				out[row] = outcomes[1+rowkey.Compare(a, row, b, row)]
			}
		}), kinds, kinds)
	}
	return []expr.Function{
		comparison("EqualTo", false, true, false),
		comparison("EqualNullSafe", false, true, false).WithNulls(expr.KernelSeesNulls),
		comparison("LessThan", true, false, false),
		comparison("LessThanOrEqual", true, true, false),
		comparison("GreaterThan", false, false, true),
		comparison("GreaterThanOrEqual", false, true, true),
	}
}
