package nested

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// These compare as = does: NaN equals NaN, and -0.0 equals 0.0.
func searchFunctions() []expr.Function {
	const compared = capability.Compared
	return []expr.Function{
		expr.Define("ArrayContains", expr.Always(contains), compared, compared),
		expr.Define("ArrayPosition", expr.Always(arrayPosition), compared, compared),
		expr.Define("ArrayRemove", expr.Always(remove), compared, compared),
	}
}

// A finder returns the first position in from:to of an element that equals a row's second argument, or missing.
type finder func(row int, from, to int32) int32

func finderOf(c *expr.Call, elements *vector.Vector) finder {
	wanted := c.Encoded(1)
	general := func(row int, from, to int32) int32 {
		for at := from; at < to; at++ {
			if rowkey.Compare(elements, int(at), wanted, row) == 0 {
				return at
			}
		}
		return missing
	}
	switch kind := elements.Type.Kind; {
	case kind.HasViews():
		return textFinder(elements, expr.Values[vector.View](c, 1))
	case elements.Width != wanted.Leaf().Width:
		return general
	case kind == vector.Float32:
		return numberFinder[float32](c, elements, general)
	case kind == vector.Float64:
		return numberFinder[float64](c, elements, general)
	case elements.Width == 1:
		return numberFinder[int8](c, elements, general)
	case elements.Width == 2:
		return numberFinder[int16](c, elements, general)
	case elements.Width == 4:
		return numberFinder[int32](c, elements, general)
	case elements.Width == 8:
		return numberFinder[int64](c, elements, general)
	default:
		return general
	}
}

func numberFinder[T kernel.Number](c *expr.Call, elements *vector.Vector, ofNaN finder) finder {
	values, wanted := vector.Values[T](elements), expr.Values[T](c, 1)
	return func(row int, from, to int32) int32 {
		value := wanted[row]
		if math.IsNaN(float64(value)) {
			return ofNaN(row, from, to)
		}
		for i, element := range values[from:to] {
			if element == value && !elements.IsNull(int(from)+i) {
				return from + int32(i)
			}
		}
		return missing
	}
}

func textFinder(elements *vector.Vector, wanted []vector.View) finder {
	views := vector.Values[vector.View](elements)
	return func(row int, from, to int32) int32 {
		text, candidates := &wanted[row], views[from:to]
		for i := range candidates {
			if candidates[i].Equal(text) && !elements.IsNull(int(from)+i) {
				return from + int32(i)
			}
		}
		return missing
	}
}

// firstMatches returns for each row the lasting position of the first element or key that equals the second argument.
func (s spans) firstMatches(c *expr.Call) []int32 {
	find, positions := finderOf(c, s.parts[0]), expr.Lasting[int32](c, c.Len)
	for row := range positions {
		positions[row] = find(row, s.starts[row], s.ends[row])
	}
	return positions
}

func contains(c *expr.Call) {
	arrays, found := spansOf(c, 0), expr.Results[bool](c)
	for row, at := range arrays.firstMatches(c) {
		found[row] = at >= 0
	}
	if nulls := arrays.parts[0].Nulls; nulls != nil {
		for row := range found {
			if !found[row] && kernel.AnyTrue(nulls[arrays.starts[row]:arrays.ends[row]]) {
				c.SetNull(row)
			}
		}
	}
}

func arrayPosition(c *expr.Call) {
	arrays, places := spansOf(c, 0), expr.Results[int64](c)
	for row, at := range arrays.firstMatches(c) {
		places[row] = max(int64(at)-int64(arrays.starts[row])+1, 0)
	}
}

func remove(c *expr.Call) {
	arrays := listsOf(c, 0)
	find, keep := finderOf(c, arrays.parts[0]), expr.Buffer[bool](c, arrays.total())
	kernel.Fill(keep, true)
	for row, end := range arrays.offsets[1:] {
		for at := find(row, arrays.offsets[row], end); at >= 0; at = find(row, at+1, end) {
			keep[at] = false
		}
	}
	arrays.filtered(c, keep).give(c, nil)
}
