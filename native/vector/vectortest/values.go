// Package vectortest converts between vectors and plain Go values, and makes random ones, for tests.
//
// A value is nil, a bool, an int64 (for every integer, date, time and interval), a float64, a string, a
// kernel.Int128 (for decimals) or a []any: an array's elements, a struct's fields, or a map's entries as
// []any{key, value}. An int is accepted for an integer or an unscaled decimal.
package vectortest

import (
	"fmt"
	"reflect"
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

func appendValue(b *vector.Builder, value any) {
	if value == nil {
		b.AppendNulls(1)
		return
	}
	row := b.Len
	b.Extend(1)
	switch value := value.(type) {
	case bool:
		vector.Values[bool](&b.Vector)[row] = value
	case string:
		vector.Values[vector.View](&b.Vector)[row] = vector.CopyView(&b.Strings, []byte(value))
	case float64:
		if b.Width == 4 {
			vector.Values[float32](&b.Vector)[row] = float32(value)
		} else {
			vector.Values[float64](&b.Vector)[row] = value
		}
	case kernel.Int128:
		setInteger(b, row, value)
	case []any:
		appendNested(b, row, value)
	default:
		setInteger(b, row, kernel.Widen(reflect.ValueOf(value).Int()))
	}
}

func setInteger(b *vector.Builder, row int, value kernel.Int128) {
	if !value.IsInt64() {
		b.Widen()
	}
	copy(b.Data[row*b.Width:], memory.Cast[byte]([]kernel.Int128{value})[:b.Width])
}

func appendNested(b *vector.Builder, row int, parts []any) {
	for i, part := range parts {
		switch b.Type.Kind {
		case vector.Struct:
			appendValue(b.Fields[i], part)
		case vector.Array:
			appendValue(b.Fields[0], part)
		default:
			appendValue(b.Fields[0], part.([]any)[0])
			appendValue(b.Fields[1], part.([]any)[1])
		}
	}
	if b.Offsets != nil {
		b.Offsets[row+1] = int32(b.Fields[0].Len)
	}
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
	switch value := value.(type) {
	case float64:
		return value + 0
	case []any:
		parts := make([]any, len(value))
		for i, part := range value {
			parts[i] = Normalized(part)
		}
		return parts
	default:
		return value
	}
}
