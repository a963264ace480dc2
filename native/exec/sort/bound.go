package sort

import (
	"math"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A bound is a row that at least a top-N's limit of rows are no later than. As an exec.KeyFilter on the
// first field it allocates nothing, because the operator may be spilling on another thread.
type bound struct {
	account *memory.Account
	first   rowkey.Field
	row     *vector.Table // empty until a bound is known
	// The values of an integer field that are no later than the row's.
	low, high int64

	encoder  *rowkey.Encoder
	key      vector.View
	keyBytes memory.Arena

	candidates, winners []int32
	selector            *vector.Selector
	out                 vector.Batch
}

func newBound(account *memory.Account, types []*vector.Type, fields []rowkey.Field) *bound {
	return &bound{
		account: account, first: fields[0], row: vector.NewTable(account, types),
		low: math.MinInt64, high: math.MaxInt64,
		encoder: rowkey.NewEncoder(account, types, fields), keyBytes: memory.NewArena(account),
		selector: vector.NewSelector(account),
	}
}

func (b *bound) tighten(table *vector.Batch, row int32) {
	b.row.Reset()
	b.row.Append(table, []int32{row})
	b.keyBytes.Reset()
	b.key = vector.CopyView(&b.keyBytes, b.encoder.Encode(&b.row.Batch)[0].Bytes())
	switch value := b.value(); {
	case !value.Type.IsInteger():
	case value.IsNull(0):
		if b.first.NullsFirst {
			b.low, b.high = 1, 0
		}
	case b.first.Descending:
		b.low = vector.IntegerAt(value, 0)
	default:
		b.high = vector.IntegerAt(value, 0)
	}
}

func (b *bound) value() *vector.Vector { return b.row.Columns[b.first.Column] }

// rowsBefore returns the rows of batch that sort before the bound. Those that equal it came too late.
func (b *bound) rowsBefore(batch *vector.Batch) *vector.Batch {
	if b.row.Len == 0 {
		return batch
	}
	b.candidates = memory.Resize(b.account, b.candidates, batch.Len)
	b.winners = memory.Resize(b.account, b.winners, batch.Len)[:0]
	if rows := b.Select(batch.Columns[b.first.Column], b.candidates); len(rows) > 0 {
		keys := b.encoder.Encode(b.pick(batch, rows))
		for i, row := range rows {
			if keys[i].Compare(&b.key) < 0 {
				b.winners = append(b.winners, row)
			}
		}
	}
	return b.pick(batch, b.winners)
}

func (b *bound) pick(batch *vector.Batch, rows []int32) *vector.Batch {
	b.out = vector.Batch{Columns: b.selector.Select(batch.Columns, rows), Len: len(rows)}
	return &b.out
}

// Bounds implements exec.KeyFilter.
func (b *bound) Bounds() (low, high int64, nullsPass bool) {
	return b.low, b.high, b.row.Len == 0 || b.first.NullsFirst || b.value().IsNull(0)
}

// Select implements exec.KeyFilter.
func (b *bound) Select(keys *vector.Vector, dst []int32) []int32 {
	dst = dst[:keys.Len]
	switch width := keys.Leaf().Width; {
	case b.row.Len == 0:
		kernel.Sequence(dst, 0)
		return dst
	case keys.Type.IsInteger() && width == 8:
		return selectInBounds[int64](b, keys, dst)
	case keys.Type.IsInteger() && width == 4:
		return selectInBounds[int32](b, keys, dst)
	}
	n, value := 0, b.value()
	for row := range keys.Len {
		dst[n] = int32(row)
		n += kernel.Bit(b.first.Compare(keys, row, value, 0) <= 0)
	}
	return dst[:n]
}

func selectInBounds[T int32 | int64](b *bound, keys *vector.Vector, dst []int32) []int32 {
	low, high, nullsPass := b.Bounds()
	n, values := 0, vector.Values[T](keys.Leaf())
	for row := range dst {
		value := int64(values[keys.LeafRow(row)])
		passes := kernel.Bit(value >= low) & kernel.Bit(value <= high)
		if keys.IsNull(row) {
			passes = kernel.Bit(nullsPass)
		}
		dst[n] = int32(row)
		n += passes
	}
	return dst[:n]
}
