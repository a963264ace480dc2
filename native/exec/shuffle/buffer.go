package shuffle

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A buffer holds rows with their partitions, and groups them by partition with a counting sort.
type buffer struct {
	account *memory.Account
	table   *vector.Table
	bytes   int64
	// routes has each row's partition, and after group its place.
	routes []int32
	ends   []int32 // after group, where each partition's rows end
	// spare is where a column is put in order. It grows with the rows, so that a spill need not allocate it.
	spare      []byte
	spareWidth int
	order      []int32
}

func newBuffer(account *memory.Account, types []*vector.Type, partitions int) *buffer {
	b := &buffer{account: account, table: vector.NewTable(account, types), ends: memory.Make[int32](account, partitions), spareWidth: 1}
	for _, t := range types {
		b.spareWidth = max(b.spareWidth, t.Kind.Width()<<kernel.Bit(t.MayBeWide()))
	}
	return b
}

// appendCost returns about how many bytes append would allocate.
func (b *buffer) appendCost(batch *vector.Batch) int64 {
	cost := b.table.AppendCost(batch)
	if rows := b.table.Len + batch.Len; rows > cap(b.routes) {
		cost += int64(2 * rows * (4 + b.spareWidth))
	}
	return cost
}

func (b *buffer) append(batch *vector.Batch, routes []int32) {
	first := b.table.Len
	b.table.Append(batch, nil)
	b.bytes += batch.Footprint()
	b.routes = memory.Grow(b.account, b.routes, b.table.Len)
	copy(b.routes[first:], routes)
	b.spare = memory.Resize(b.account, b.spare, cap(b.routes)*b.spareWidth)
}

// group returns the columns with their rows by partition, and within one in arrival order. It moves one
// column at a time, so that what it touches stays in cache.
func (b *buffer) group() []*vector.Vector {
	b.assignPlaces()
	columns := make([]*vector.Vector, len(b.table.Columns))
	for i, column := range b.table.Columns {
		columns[i] = column
		switch column.Width {
		case 0:
			columns[i] = b.nestedInOrder(column)
		case 1:
			reorder(b, vector.Values[uint8](column))
		case 2:
			reorder(b, vector.Values[uint16](column))
		case 4:
			reorder(b, vector.Values[uint32](column))
		case 8:
			reorder(b, vector.Values[uint64](column))
		default:
			reorder(b, vector.Values[vector.View](column))
		}
		if column.Nulls != nil {
			reorder(b, column.Nulls)
		}
	}
	return columns
}

func (b *buffer) assignPlaces() {
	routes, next := b.routes, b.ends
	clear(next)
	for _, partition := range routes {
		next[partition]++
	}
	var start int32
	for partition, count := range next {
		next[partition] = start
		start += count
	}
	for row, partition := range routes {
		place := kernel.At(next, partition)
		routes[row] = *place
		*place++
	}
}

func reorder[T any](b *buffer, values []T) {
	spare := memory.Cast[T](b.spare)[:len(values)]
	kernel.Scatter(spare, values, b.routes)
	copy(values, spare)
}

// nestedInOrder leaves the values where they are, for the encoder to gather a block at a time.
func (b *buffer) nestedInOrder(column *vector.Vector) *vector.Vector {
	if len(b.order) == 0 {
		b.order = memory.Resize(b.account, b.order, column.Len)
		for row, place := range b.routes {
			b.order[place] = int32(row)
		}
	}
	values := *column
	values.Nulls = nil
	return &vector.Vector{Type: column.Type, Len: column.Len, Nulls: column.Nulls, Base: &values, Indices: b.order}
}

func (b *buffer) reset() {
	b.table.Reset()
	b.bytes, b.routes, b.order = 0, b.routes[:0], b.order[:0]
}
