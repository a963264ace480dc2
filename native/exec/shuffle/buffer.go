package shuffle

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A buffer holds rows with their partitions, and groups them by partition with a counting sort.
type buffer struct {
	account *memory.Account
	columns []*vector.Builder
	coded   []*codedStrings // stands in for a column, where not nil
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
	b := &buffer{account: account, coded: make([]*codedStrings, len(types)), ends: memory.Make[int32](account, partitions), spareWidth: 1}
	coded := 0
	for i, t := range types {
		b.columns = append(b.columns, vector.NewBuilder(account, t))
		if t.Kind.HasViews() && coded < mostCodedColumns {
			b.coded[i] = newCodedStrings(account, t)
			coded++
		}
		b.spareWidth = max(b.spareWidth, t.Kind.Width()<<kernel.Bit(t.MayBeWide()))
	}
	return b
}

// appendCost returns about how many bytes append would allocate. Columns double as routes does.
func (b *buffer) appendCost(rows int, bytes int64) int64 {
	if rows += len(b.routes); rows > cap(b.routes) {
		bytes += 2 * (b.bytes + int64(rows*(4+b.spareWidth)))
	}
	return bytes
}

// append takes the first columns of a batch, and their footprint.
func (b *buffer) append(batch *vector.Batch, bytes int64, routes []int32) {
	for i, builder := range b.columns {
		if coded := b.coded[i]; coded != nil {
			if coded.append(batch.Columns[i]) {
				continue
			}
			builder.AppendBorrowed(coded.vector(), nil)
			b.coded[i] = nil
		}
		builder.Append(batch.Columns[i], nil)
	}
	first := len(b.routes)
	b.bytes += bytes
	b.routes = memory.Grow(b.account, b.routes, first+batch.Len)
	copy(b.routes[first:], routes)
	b.spare = memory.Resize(b.account, b.spare, cap(b.routes)*b.spareWidth)
}

// rows returns the rows in arrival order, until group moves them.
func (b *buffer) rows() *vector.Batch {
	batch := &vector.Batch{Columns: make([]*vector.Vector, len(b.columns)), Len: len(b.routes)}
	for i, builder := range b.columns {
		if batch.Columns[i] = &builder.Vector; b.coded[i] != nil {
			batch.Columns[i] = b.coded[i].vector()
		}
	}
	return batch
}

// group returns the columns with their rows by partition, and within one in arrival order. It moves one
// column at a time, so that what it touches stays in cache.
func (b *buffer) group() []*vector.Vector {
	b.assignPlaces()
	columns := b.rows().Columns
	for i, column := range columns {
		switch column.Width {
		case 0:
			if column.Base != nil {
				reorder(b, column.Indices)
			} else {
				columns[i] = b.nestedInOrder(column)
			}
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
	for i, builder := range b.columns {
		if builder.Reset(); b.coded[i] != nil {
			b.coded[i].codes.Reset()
		}
	}
	b.bytes, b.routes, b.order = 0, b.routes[:0], b.order[:0]
}
