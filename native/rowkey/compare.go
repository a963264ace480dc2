package rowkey

import (
	"cmp"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Compare orders row i of a and row j of b as Spark does, ascending with nulls first. The vectors have one
// type and any encoding.
func Compare(a *vector.Vector, i int, b *vector.Vector, j int) int {
	if x, y := a.IsNull(i), b.IsNull(j); x || y {
		return kernel.Bit(y) - kernel.Bit(x)
	}
	a, i, b, j = a.Leaf(), a.LeafRow(i), b.Leaf(), b.LeafRow(j)
	switch kind := a.Type.Kind; {
	case kind.HasViews():
		return vector.Values[vector.View](a)[i].Compare(&vector.Values[vector.View](b)[j])
	case kind == vector.Float64:
		return cmp.Compare(OrderedFloat64(vector.Values[float64](a)[i]), OrderedFloat64(vector.Values[float64](b)[j]))
	case kind == vector.Float32:
		return cmp.Compare(OrderedFloat32(vector.Values[float32](a)[i]), OrderedFloat32(vector.Values[float32](b)[j]))
	case kind == vector.Decimal:
		x, y := vector.DecimalAt(a, i), vector.DecimalAt(b, j)
		return kernel.Bit(y.Less(x)) - kernel.Bit(x.Less(y))
	case kind.IsNested():
		return compareNested(a, i, b, j)
	default:
		return cmp.Compare(vector.IntegerAt(a, i), vector.IntegerAt(b, j))
	}
}

func compareNested(a *vector.Vector, i int, b *vector.Vector, j int) int {
	i, m := elementsOf(a, i)
	j, n := elementsOf(b, j)
	if x, y := a.Children, b.Children; a.Type.Kind == vector.Array && x[0].Nulls == nil && y[0].Nulls == nil && x[0].Type.IsInteger() {
		switch x[0].Width {
		case 4:
			return slices.Compare(vector.Values[int32](x[0])[i:i+m], vector.Values[int32](y[0])[j:j+n])
		case 8:
			return slices.Compare(vector.Values[int64](x[0])[i:i+m], vector.Values[int64](y[0])[j:j+n])
		}
	}
	for element := range min(m, n) {
		for c, child := range a.Children {
			if order := Compare(child, i+element, b.Children[c], j+element); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(m, n)
}

// Compare orders row i of a and row j of b, which are values of the field's column, as the field does.
func (f Field) Compare(a *vector.Vector, i int, b *vector.Vector, j int) int {
	reversed := f.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = !f.NullsFirst
	}
	if reversed {
		return Compare(b, j, a, i)
	}
	return Compare(a, i, b, j)
}
