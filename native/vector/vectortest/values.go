// Package vectortest converts between vectors and plain Go values, and makes random ones, for tests.
//
// A value is as vector.Builder.AppendValue takes it, or an int for an integer or an unscaled decimal.
package vectortest

import (
	"fmt"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Row is one value per column.
type Row = []any

// NewAccount returns an account that is closed when the test ends.
func NewAccount(tb testing.TB) *memory.Account {
	account := memory.NewPool(&memory.FixedBudget{Limit: 8 << 30}).NewAccount("test")
	tb.Cleanup(account.Close)
	return account
}

// Flat returns a flat vector of values.
func Flat(account *memory.Account, t *vector.Type, values ...any) *vector.Vector {
	builder := vector.NewBuilder(account, t)
	for _, value := range values {
		appendValue(builder, value)
	}
	return &builder.Vector
}

// Batch returns a batch of flat vectors.
func Batch(account *memory.Account, types []*vector.Type, rows []Row) *vector.Batch {
	table := vector.NewTable(account, types)
	for _, row := range rows {
		for i, builder := range table.Builders {
			appendValue(builder, row[i])
		}
	}
	table.Len = len(rows)
	return &table.Batch
}

func appendValue(b *vector.Builder, value any) { b.AppendValue(withInt64s(value)) }

func withInt64s(value any) any {
	return mapLeaves(value, func(leaf any) any {
		if n, isInt := leaf.(int); isInt {
			return int64(n)
		}
		return leaf
	})
}

func mapLeaves(value any, change func(any) any) any {
	parts, isNested := value.([]any)
	if !isNested {
		return change(value)
	}
	changed := make([]any, len(parts))
	for i, part := range parts {
		changed[i] = mapLeaves(part, change)
	}
	return changed
}

// Value returns one row of a vector.
func Value(v *vector.Vector, row int) any {
	if v.IsNull(row) {
		return nil
	}
	row, v = v.LeafRow(row), v.Leaf()
	switch kind := v.Type.Kind; {
	case kind == vector.Bool:
		return vector.Values[bool](v)[row]
	case kind == vector.Float32:
		return float64(vector.Values[float32](v)[row])
	case kind == vector.Float64:
		return vector.Values[float64](v)[row]
	case kind.HasViews():
		return string(vector.Values[vector.View](v)[row].Bytes())
	case kind.IsNested():
		return nestedValue(v, row)
	case v.Width == 16:
		return vector.Values[kernel.Int128](v)[row]
	case kind == vector.Decimal:
		return kernel.Widen(vector.Values[int64](v)[row])
	default:
		return vector.IntegerAt(v, row)
	}
}

func nestedValue(v *vector.Vector, row int) []any {
	if v.Type.Kind == vector.Struct {
		return rowOf(v.Children, row)
	}
	elements := []any{}
	for i := int(v.Offsets[row]); i < int(v.Offsets[row+1]); i++ {
		if v.Type.Kind == vector.Map {
			elements = append(elements, rowOf(v.Children, i))
		} else {
			elements = append(elements, Value(v.Children[0], i))
		}
	}
	return elements
}

func rowOf(columns []*vector.Vector, row int) Row {
	values := make(Row, len(columns))
	for i, column := range columns {
		values[i] = Value(column, row)
	}
	return values
}

// Rows returns the rows of a batch.
func Rows(batch *vector.Batch) []Row {
	rows := make([]Row, batch.Len)
	for i := range rows {
		rows[i] = rowOf(batch.Columns, i)
	}
	return rows
}

// Format spells a value so that equal values, and only those, are spelt alike. NaN equals itself.
func Format(value any) string { return fmt.Sprintf("%#v", value) }

// Normalized returns a value with each -0.0 in it as 0.0, as Spark's planner makes keys.
func Normalized(value any) any {
	return mapLeaves(value, func(leaf any) any {
		if x, isFloat := leaf.(float64); isFloat && x == 0 {
			return 0.0
		}
		return leaf
	})
}
