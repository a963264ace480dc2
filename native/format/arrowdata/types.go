// Package arrowdata owns the step between vectors and the flat, compact Arrow arrays that cross to and
// from the JVM. It imports vector, kernel, memory and fault.
//
// Both sides know the Spark types, so no schema crosses and only layouts matter: a fixed-width value is an
// integer of its width, a string is binary, a map is a list of two-field structs, and a batch is a struct.
// A decimal has 8 bytes up to precision 18, and 16 above.
package arrowdata

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gluten-go/gluten-go/native/vector"
)

var integersByWidth = map[int]arrow.DataType{
	1: arrow.PrimitiveTypes.Int8, 2: arrow.PrimitiveTypes.Int16,
	4: arrow.PrimitiveTypes.Int32, 8: arrow.PrimitiveTypes.Int64,
}

// BatchType returns the Arrow type of a batch with the given columns.
func BatchType(types []*vector.Type) *arrow.StructType {
	fields := make([]arrow.Field, len(types))
	for i, t := range types {
		fields[i] = arrow.Field{Name: strconv.Itoa(i), Type: arrowType(t), Nullable: true}
	}
	return arrow.StructOf(fields...)
}

func arrowType(t *vector.Type) arrow.DataType {
	switch {
	case t.Kind == vector.Bool:
		return arrow.FixedWidthTypes.Boolean
	case t.Kind == vector.Array:
		return arrow.ListOf(arrowType(t.Children[0]))
	case t.Kind == vector.Map:
		return arrow.ListOf(BatchType(t.Children))
	case t.Kind == vector.Struct:
		return BatchType(t.Children)
	case t.Kind.HasViews():
		return arrow.BinaryTypes.Binary
	case t.MayBeWide():
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	default:
		return integersByWidth[t.Kind.Width()]
	}
}
