// Package compare owns the functions that order and test values. It imports expr and rowkey.
package compare

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family.
func Functions() []expr.Function {
	const atomic = capability.Atomic
	return append([]expr.Function{
		expr.Define("EqualTo", bindEqualTo, atomic, atomic).Cheap(),
		expr.Define("LessThan", bindOrder(0, 1, true), atomic, atomic).Cheap(),
		expr.Define("GreaterThan", bindOrder(1, 0, true), atomic, atomic).Cheap(),
		expr.Define("LessThanOrEqual", bindOrder(1, 0, false), atomic, atomic).Cheap(),
		expr.Define("GreaterThanOrEqual", bindOrder(0, 1, false), atomic, atomic).Cheap(),
		expr.Define("EqualNullSafe", expr.Always(equalNullSafe), atomic, atomic).WithNulls(expr.KernelSeesNulls).Cheap(),
		expr.Define("In", bindIn, atomic, atomic|capability.Literal, atomic|capability.Literal).
			Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("Least", bindExtreme(false), atomic, atomic).Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("Greatest", bindExtreme(true), atomic, atomic).Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("Not", expr.Always(not), capability.Bool).Cheap(),
		expr.Define("IsNull", bindNullTest(true), capability.Carried).WithNulls(expr.KernelSeesNulls).Cheap(),
		expr.Define("IsNotNull", bindNullTest(false), capability.Carried).WithNulls(expr.KernelSeesNulls).Cheap(),
		expr.Define("IsNaN", bindIsNaN, capability.Floats).WithNulls(expr.KernelSeesNulls),
		expr.Define("AssertNotNull", expr.Always(assertNotNull), capability.Carried).WithNulls(expr.KernelSeesNulls).Deferring("nulls"),
	}, nestedComparisons()...)
}

// integerLiteral returns the value of a literal that is not null and whose type IsInteger.
func integerLiteral(node *expr.Node) (int64, bool) {
	if !node.Type.IsInteger() {
		return 0, false
	}
	switch value := node.Value.(type) {
	case int64:
		return value, true
	case kernel.Int128:
		return int64(value.Lo), true
	default:
		return 0, false
	}
}

func bindEqualTo(site *expr.Site) expr.Kernel {
	for subject := range 2 {
		literal := site.Args[1-subject]
		if value, ok := integerLiteral(literal); ok {
			return expr.RangeKernel(site, subject, value, value)
		}
		if _, ok := literal.Value.(string); ok {
			return func(c *expr.Call) {
				text := &vector.Values[vector.View](c.Encoded(1 - subject).Base)[0]
				equalsText(expr.Results[bool](c), expr.Values[vector.View](c, subject), text)
			}
		}
	}
	return func(c *expr.Call) { orderOf(c).equal(c, expr.Results[bool](c)) }
}

// bindOrder binds the test that one argument is less than another, or with want false that it is not.
func bindOrder(lesser, greater int, want bool) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if limit, ok := integerLiteral(site.Args[greater]); ok && limit > math.MinInt64 {
			if want {
				return expr.RangeKernel(site, lesser, math.MinInt64, limit-1)
			}
			return expr.RangeKernel(site, lesser, limit, math.MaxInt64)
		}
		if limit, ok := integerLiteral(site.Args[lesser]); ok && limit < math.MaxInt64 {
			if want {
				return expr.RangeKernel(site, greater, limit+1, math.MaxInt64)
			}
			return expr.RangeKernel(site, greater, math.MinInt64, limit)
		}
		return func(c *expr.Call) { orderOf(c).less(c, expr.Results[bool](c), lesser, greater, want) }
	}
}

func equalNullSafe(c *expr.Call) {
	out, a, b := expr.Results[bool](c), c.Encoded(0), c.Encoded(1)
	orderOf(c).equal(c, out)
	if a.Nulls == nil && b.Nulls == nil {
		return
	}
	for row := range out {
		if a.IsNull(row) || b.IsNull(row) {
			out[row] = a.IsNull(row) == b.IsNull(row)
		}
	}
}

func bindExtreme(greatest bool) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) { orderOf(c).extreme(c, greatest) })
}

func not(c *expr.Call) { kernel.Not(expr.Results[bool](c), expr.Values[bool](c, 0)) }

func bindNullTest(wantNull bool) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		switch nulls := c.Encoded(0).Nulls; {
		case nulls == nil:
			c.ReturnConstant(!wantNull)
		case wantNull:
			copy(expr.Results[bool](c), nulls)
		default:
			kernel.Not(expr.Results[bool](c), nulls)
		}
	})
}

func assertNotNull(c *expr.Call) {
	v := c.Encoded(0)
	c.Return(v)
	for row, isNull := range v.Nulls {
		if isNull {
			c.Defer(row)
		}
	}
}

func bindIsNaN(site *expr.Site) expr.Kernel {
	if site.Args[0].Type.Kind == vector.Float32 {
		return isNaN[float32]
	}
	return isNaN[float64]
}

func isNaN[T float32 | float64](c *expr.Call) {
	out, v := expr.Results[bool](c), c.Arg(0)
	for row, value := range vector.Values[T](v) {
		out[row] = math.IsNaN(float64(value)) && !v.IsNull(row)
	}
}
