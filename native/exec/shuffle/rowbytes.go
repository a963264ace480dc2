package shuffle

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// rowBytes returns what rows would measure as Spark's UnsafeRows. Only strings may be in a dictionary.
func rowBytes(table *vector.Batch) int64 {
	bytes := table.Len * fixedPart(len(table.Columns))
	for _, column := range table.Columns {
		bytes += variablePart(column, true)
	}
	return int64(bytes)
}

func wholeWords(bytes int) int { return (bytes + 7) &^ 7 }

func nullBitsSize(n int) int { return (n + 63) / 64 * 8 }

func fixedPart(fields int) int { return nullBitsSize(fields) + 8*fields }

func variablePart(v *vector.Vector, isField bool) (bytes int) {
	switch kind := v.Type.Kind; {
	case kind.HasViews():
		bytes = stringsSize(v)
	case v.Type.MayBeWide() && isField:
		bytes = 16 * v.Len
	case v.Type.MayBeWide():
		bytes = v.Width * v.Len
	case kind == vector.Struct:
		bytes = v.Len * fixedPart(len(v.Children))
	case kind.IsNested():
		bytes = arraysSize(v)
	}
	for _, child := range v.Children {
		bytes += variablePart(child, v.Type.Kind == vector.Struct)
	}
	return bytes
}

func stringsSize(v *vector.Vector) (bytes int) {
	views := vector.Values[vector.View](v.Leaf())
	for _, index := range v.Indices {
		bytes += wholeWords(kernel.At(views, index).Len())
	}
	if v.Base == nil {
		for i := range views {
			bytes += wholeWords(views[i].Len())
		}
	}
	for row, null := range v.Nulls {
		bytes -= wholeWords(views[v.LeafRow(row)].Len()) * kernel.Bit(null)
	}
	return bytes
}

// arraysSize measures arrays without their elements' variable parts. A map is a word and two arrays.
func arraysSize(v *vector.Vector) (bytes int) {
	for row := range v.Len {
		if v.IsNull(row) {
			continue
		}
		n := int(v.Offsets[row+1] - v.Offsets[row])
		bytes += 8 * (len(v.Children) - 1)
		for _, child := range v.Children {
			slot := child.Type.Kind.Width()
			if slot == 0 || slot > 8 {
				slot = 8
			}
			bytes += 8 + nullBitsSize(n) + wholeWords(n*slot)
		}
	}
	return bytes
}
