package vector

import "github.com/gluten-go/gluten-go/native/memory"

// A Table owns copies of rows, as one flat vector per column. Unlike a batch between operators, it may
// grow past MaxRows.
type Table struct {
	Batch
	Builders []*Builder
}

// NewTable returns a table of no rows.
func NewTable(account *memory.Account, types []*Type) *Table {
	t := &Table{}
	for _, columnType := range types {
		builder := NewBuilder(account, columnType)
		t.Builders, t.Columns = append(t.Builders, builder), append(t.Columns, &builder.Vector)
	}
	return t
}

// Append copies the given rows of a batch, or all if rows is nil, strings included.
func (t *Table) Append(batch *Batch, rows []int32) {
	for i, builder := range t.Builders {
		builder.Append(batch.Columns[i], rows)
	}
	if rows == nil {
		t.Len += batch.Len
	} else {
		t.Len += len(rows)
	}
}

// AppendNulls adds n rows of nulls.
func (t *Table) AppendNulls(n int) {
	for _, builder := range t.Builders {
		builder.AppendNulls(n)
	}
	t.Len += n
}

// Reserve makes room for the fixed-width part of a total of rows.
func (t *Table) Reserve(rows int) {
	for _, b := range t.Builders {
		if b.Width > 0 {
			b.Data = memory.Grow(b.account, b.Data, rows*b.Width)[:len(b.Data)]
		}
	}
}

// AppendCost returns about how many bytes appending the whole batch would allocate.
func (t *Table) AppendCost(batch *Batch) int64 {
	cost := batch.Footprint()
	for _, builder := range t.Builders {
		cost += builder.growthCost(batch.Len)
	}
	return cost
}

func (b *Builder) growthCost(rows int) (cost int64) {
	if (b.Len+rows)*b.Width > cap(b.Data) {
		cost = 2 * int64(cap(b.Data))
	}
	if b.Offsets != nil {
		if b.Len+rows >= cap(b.Offsets) {
			cost = 8 * int64(cap(b.Offsets))
		}
		rows *= 1 + b.Fields[0].Len/max(b.Len, 1)
	}
	for _, field := range b.Fields {
		cost += field.growthCost(rows)
	}
	return cost
}

// Reset empties the table and keeps its memory.
func (t *Table) Reset() {
	t.Len = 0
	for _, builder := range t.Builders {
		builder.Reset()
	}
}

// Freeze gives the columns an identity. The table must not change again before Reset.
func (t *Table) Freeze() {
	for _, column := range t.Columns {
		column.Freeze()
	}
}
