package nested

import (
	"math"
	"slices"
	"strings"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	dedupPolicy = "conf:spark.sql.mapKeyDedupPolicy"
	badKeys     = "a key that is null or -0.0, and a repeated one unless the last wins"
)

func mapFunctions() []expr.Function {
	const compared = capability.Compared
	return []expr.Function{
		expr.Define("MapKeys", bindPart(0), carried),
		expr.Define("MapValues", bindPart(1), carried),
		expr.Define("MapEntries", expr.Always(mapEntries), carried),
		expr.Define("CreateMap", bindCreateMap, compared).Repeating().WithFailures(keysFirst).Reading(dedupPolicy).Deferring(badKeys),
		expr.Define("MapFromArrays", expr.Always(fromArrays), compared, compared).Reading(dedupPolicy).
			Deferring("arrays of different lengths, " + badKeys),
		expr.Define("MapFromEntries", expr.Always(fromEntries), compared).Reading(dedupPolicy).Deferring(badKeys),
		expr.Define("MapConcat", expr.Always(concatMaps), compared, compared).Repeating().Reading(dedupPolicy).Deferring(badKeys),
	}
}

func bindPart(part int) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		relabel(c, func(parts []*vector.Vector) *vector.Vector { return parts[part] })
	})
}

func mapEntries(c *expr.Call) {
	relabel(c, func(parts []*vector.Vector) *vector.Vector {
		n := min(parts[0].Len, parts[1].Len)
		return &vector.Vector{Type: c.Type.Children[0], Len: n, Children: []*vector.Vector{parts[0].Slice(0, n), parts[1].Slice(0, n)}}
	})
}

// giveMaps makes maps of keys and values as Spark's map builder does, but for the rows that are null.
func giveMaps(c *expr.Call, entries lists, nulls []bool) {
	firsts, mapKeys := entries.firstEquals(c), entries.parts[0]
	keep, lastWins := areFirst(c, firsts), strings.EqualFold(c.Options[dedupPolicy], "LAST_WIN")
	deferHolders(c, entries, mapKeys.Nulls, true, nulls)
	// Whether it becomes 0.0 depends on Spark's version and on the function.
	deferHolders(c, entries, floatsWhere(c, mapKeys, isNegativeZero), true, nulls)
	if !lastWins {
		deferHolders(c, entries, keep, false, nulls)
	}
	if lastWins && slices.Contains(keep, false) {
		lasts := expr.Buffer[int32](c, len(firsts))
		for at, first := range firsts {
			lasts[first] = int32(at)
		}
		offsets, positions := entries.keeping(c, keep)
		mapKeys = c.Flatten(picked(c, mapKeys, positions))
		kernel.Gather(positions, lasts, positions)
		entries = lists{offsets: offsets}.with(mapKeys, c.Flatten(picked(c, entries.parts[1], positions)))
	}
	entries.give(c, nulls)
}

// deferHolders defers the rows, other than null ones, that have an element with a mark.
func deferHolders(c *expr.Call, l lists, marks []bool, mark bool, nulls []bool) {
	if count := kernel.CountTrue(marks); mark && count == 0 || !mark && count == len(marks) {
		return
	}
	for row, end := range l.offsets[1:] {
		if (nulls == nil || !nulls[row]) && slices.Contains(marks[l.offsets[row]:end], mark) {
			c.Defer(row)
		}
	}
}

func isNegativeZero(x float64) bool { return x == 0 && math.Signbit(x) }

// floatsWhere marks the floats that pass a test. It returns nil for other types.
func floatsWhere(c *expr.Call, v *vector.Vector, test func(float64) bool) []bool {
	if !v.Type.Kind.IsFloat() {
		return nil
	}
	values, marks := expr.Buffer[float64](c, v.Len), expr.Buffer[bool](c, v.Len)
	if v.Width == 4 {
		kernel.Convert(values, vector.Values[float32](v))
	} else {
		values = vector.Values[float64](v)
	}
	for i, value := range values {
		marks[i] = test(value)
	}
	return marks
}

func bindCreateMap(site *expr.Site) expr.Kernel {
	site.NeverDefers = hasDistinctLiteralKeys(site.Args)
	return func(c *expr.Call) {
		if entries, ok := interleaved(c); ok && c.NeverDefers {
			entries.give(c, nil)
		} else if ok {
			giveMaps(c, entries, nil)
		}
	}
}

// keysFirst follows Spark, which computes all of a map's keys before any value.
func keysFirst(args []*vector.Vector, row int) error {
	for part := range 2 {
		for i := part; i < len(args); i += 2 {
			if failures := args[i].Failures; failures != nil && failures[row] != nil {
				return failures[row]
			}
		}
	}
	return nil
}

func hasDistinctLiteralKeys(args []*expr.Node) bool {
	seen := map[any]bool{}
	for i := 0; i < len(args); i += 2 {
		switch key := args[i].Value; key.(type) {
		case string, int64:
			seen[key] = true
		}
	}
	return 2*len(seen) == len(args)
}

func fromArrays(c *expr.Call) {
	arrays := allLists(c, 2)
	for row := range c.Len {
		if arrays[0].length(row) != arrays[1].length(row) {
			c.Defer(row)
		}
	}
	if entries, ok := zipped(c, arrays...); ok {
		giveMaps(c, entries, nil)
	}
}

func fromEntries(c *expr.Call) {
	arrays := listsOf(c, 0)
	giveMaps(c, arrays.with(arrays.parts[0].Children...), arrays.holdingNull(c))
}

func concatMaps(c *expr.Call) {
	if entries, ok := concatenated(c, allLists(c, len(c.Args))...); ok {
		giveMaps(c, entries, nil)
	}
}
