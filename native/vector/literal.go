package vector

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// AppendValue adds one row. The value is nil, a bool, an int64 (for every integer, date, time and
// interval), a float64, a string, a kernel.Int128 (for decimals) or a []any: an array's elements, a
// struct's fields, or a map's entries as []any{key, value}.
func (b *Builder) AppendValue(value any) {
	if value == nil {
		b.AppendNulls(1)
		return
	}
	row := b.Len
	b.Extend(1)
	switch value := value.(type) {
	case bool:
		Values[bool](&b.Vector)[row] = value
	case string:
		Values[View](&b.Vector)[row] = CopyView(&b.Strings, []byte(value))
	case float64:
		if b.Width == 4 {
			Values[float32](&b.Vector)[row] = float32(value)
		} else {
			Values[float64](&b.Vector)[row] = value
		}
	case kernel.Int128:
		b.setInteger(row, value)
	case []any:
		b.appendParts(row, value)
	default:
		b.setInteger(row, kernel.Widen(value.(int64)))
	}
}

func (b *Builder) setInteger(row int, value kernel.Int128) {
	if !value.IsInt64() {
		b.Widen()
	}
	copy(b.Data[row*b.Width:], memory.Cast[byte]([]kernel.Int128{value})[:b.Width])
}

func (b *Builder) appendParts(row int, parts []any) {
	for i, part := range parts {
		switch b.Type.Kind {
		case Struct:
			b.Fields[i].AppendValue(part)
		case Array:
			b.Fields[0].AppendValue(part)
		default:
			b.Fields[0].AppendValue(part.([]any)[0])
			b.Fields[1].AppendValue(part.([]any)[1])
		}
	}
	if b.Offsets != nil {
		b.Offsets[row+1] = int32(b.Fields[0].Len)
	}
}
