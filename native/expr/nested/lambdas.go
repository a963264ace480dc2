package nested

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const lambdaFails = "a row on which the lambda fails"

var positionType = vector.Of(vector.Int32)

func lambdaFunctions() []expr.Function {
	const compared = capability.Compared
	higherOrder := func(name string, compute expr.Kernel, arguments ...capability.Kinds) expr.Function {
		bind := func(site *expr.Site) expr.Kernel {
			site.NeverDefers = !site.Lambdas[0].Body.MayFail()
			return compute
		}
		return expr.Define(name, bind, arguments...).Deferring(lambdaFails)
	}
	return []expr.Function{
		higherOrder("ArrayTransform", transform, carried),
		higherOrder("TransformValues", transform, carried),
		higherOrder("ArrayFilter", filter, carried),
		higherOrder("MapFilter", filter, carried),
		higherOrder("ZipWith", zipWith, carried, carried),
		higherOrder("ArrayExists", exists, carried).Reading("followThreeValuedLogic"),
		higherOrder("ArrayForAll", forAll, carried),
		expr.Define("ArrayAggregate", expr.Always(aggregate), carried, carried).WithNulls(expr.KernelSeesLastNull).
			Deferring(lambdaFails + ", and a long array that few others in its batch match in length"),
		expr.Define("TransformKeys", expr.Always(transformKeys), compared).Reading(dedupPolicy).Deferring(lambdaFails + ", " + badKeys),
		expr.Define("MapZipWith", expr.Always(zipMapsWith), compared, compared).Deferring(lambdaFails + ", and a key that is NaN or -0.0"),
	}
}

// mapped returns the lambda's value for each element. Its parameters are the parts, and then the index.
func (l lists) mapped(c *expr.Call) (values *vector.Vector, ok bool) {
	lambda, parameters := c.Lambdas[0], l.parts
	if position, isColumn := lambda.Body.AsColumn(); isColumn && position < min(len(parameters), lambda.Parameters) {
		return parameters[position], true
	}
	if lambda.Parameters > len(parameters) {
		indices := expr.Buffer[int32](c, l.total())
		kernel.Runs(indices, vector.Zeros(c.Len), l.offsets, 1)
		parameters = append(slices.Clip(parameters),
			&vector.Vector{Type: positionType, Len: len(indices), Width: vector.Int32.Width(), Data: memory.Cast[byte](indices)})
	}
	owners, results := expr.Buffer[int32](c, l.total()), c.Builder(lambda.Body.Type)
	kernel.Runs(owners, vector.AllRows(c.Len), l.offsets, 0)
	return &results.Vector, apply(c, 0, results, owners, parameters...)
}

// apply is Call.Apply where Spark reaches every element.
func apply(c *expr.Call, lambda int, into *vector.Builder, owners []int32, parameters ...*vector.Vector) (ok bool) {
	failed, ok := c.Apply(lambda, into, owners, parameters...)
	for _, at := range failed {
		c.Defer(int(owners[at]))
	}
	return ok
}

// transform replaces an array's elements, or a map's values.
func transform(c *expr.Call) {
	l := listsOf(c, 0)
	if values, ok := l.mapped(c); ok {
		l.parts[len(l.parts)-1] = values
		l.give(c, nil)
	}
}

func transformKeys(c *expr.Call) {
	maps := listsOf(c, 0)
	if mapKeys, ok := maps.mapped(c); ok {
		giveMaps(c, maps.with(mapKeys, maps.parts[1]), nil)
	}
}

func filter(c *expr.Call) {
	l := listsOf(c, 0)
	if tests, ok := l.mapped(c); ok {
		l.filtered(c, having(c, tests, true)).give(c, nil)
	}
}

// having marks the rows of a flat vector that are a value, and so not null.
func having(c *expr.Call, tests *vector.Vector, value bool) []bool {
	marks := expr.Buffer[bool](c, tests.Len)
	if copy(marks, vector.Values[bool](tests)); !value {
		kernel.Not(marks, marks)
	}
	if tests.Nulls != nil {
		kernel.AndNot(marks, marks, tests.Nulls)
	}
	return marks
}

func zipWith(c *expr.Call) {
	if pairs, ok := zipped(c, allLists(c, 2)...); ok {
		if values, ok := pairs.mapped(c); ok {
			pairs.with(values).give(c, nil)
		}
	}
}

func zipMapsWith(c *expr.Call) {
	left, right := listsOf(c, 0), listsOf(c, 1)
	all, ok := concatenated(c, left.with(left.parts[0]), right.with(right.parts[0]))
	if !ok {
		return
	}
	// Spark's versions disagree on which of these are equal.
	deferHolders(c, all, floatsWhere(c, all.parts[0], func(x float64) bool { return math.IsNaN(x) || isNegativeZero(x) }), true, nil)
	firsts := all.firstEquals(c)
	offsets, positions := all.keeping(c, areFirst(c, firsts))
	entries := chosen(c, offsets, positions, all.parts[0])
	for side, maps := range []lists{left, right} {
		// Of a key that a map repeats, the first value counts.
		matches := expr.Buffer[int32](c, all.total())
		kernel.Fill(matches, missing)
		for row := range c.Len {
			shift := all.offsets[row] + int32(side)*left.length(row) - maps.offsets[row]
			for at := maps.offsets[row+1] - 1; at >= maps.offsets[row]; at-- {
				matches[firsts[at+shift]] = at
			}
		}
		values := expr.Buffer[int32](c, len(positions))
		kernel.Gather(values, matches, positions)
		entries.parts = append(entries.parts, c.Flatten(pickedOrNull(c, maps.parts[1], values)))
	}
	if values, ok := entries.mapped(c); ok {
		entries.with(entries.parts[0], values).give(c, nil)
	}
}
