// Package rowkeytest states Spark's ordering on vectortest's plain values, as a reference for tests.
package rowkeytest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// CompareRows orders two rows by fields.
func CompareRows(fields []rowkey.Field, a, b vectortest.Row) int {
	for _, field := range fields {
		x, y := a[field.Column], b[field.Column]
		order, hasNull := CompareValues(x, y), x == nil || y == nil
		if hasNull && !field.NullsFirst || !hasNull && field.Descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// CompareValues orders two values of one type, ascending with nulls first.
func CompareValues(a, b any) int {
	if a == nil || b == nil {
		return kernel.Bit(a != nil) - kernel.Bit(b != nil)
	}
	switch a := a.(type) {
	case bool:
		return kernel.Bit(a) - kernel.Bit(b.(bool))
	case string:
		return cmp.Compare(a, b.(string))
	case float64:
		b := b.(float64)
		return cmp.Or(kernel.Bit(math.IsNaN(a))-kernel.Bit(math.IsNaN(b)), cmp.Compare(a, b))
	case kernel.Int128:
		b := b.(kernel.Int128)
		return cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo))
	case []any:
		return slices.CompareFunc(a, b.([]any), CompareValues)
	default:
		return cmp.Compare(a.(int64), b.(int64))
	}
}

// RandomFields returns an order on the given columns, with random directions.
func RandomFields(r *rand.Rand, columns ...int) []rowkey.Field {
	fields := make([]rowkey.Field, len(columns))
	for i, column := range columns {
		fields[i] = rowkey.Field{Column: column, Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}
	}
	return fields
}
