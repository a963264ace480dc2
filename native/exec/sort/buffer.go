package sort

import (
	"iter"
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// maxBufferRows leaves most of an entry's bits to its key.
	maxBufferRows = 1 << 26
	// maxNestedBytes keeps the elements of a nested column within the range of its offsets.
	maxNestedBytes = math.MaxInt32 / 2
	// keyBytesPerRow is what sorting needs besides the rows: two entries and the view of a key.
	keyBytesPerRow = 32
)

var keyType = vector.Of(vector.Binary)

// A buffer collects rows, sorts them once, and then hands them out in order.
type buffer struct {
	env     *exec.Env
	account *memory.Account
	table   *vector.Table

	// The fields before the first of variable width are sorted on as they lie in the table. The others,
	// the tail, are encoded on arrival.
	head, tail []rowkey.Field
	encoder    *rowkey.Encoder // nil if there is no tail
	tails      *vector.Builder
	// workspace grows with the table, since a sort that is to free memory cannot ask for more.
	workspace []uint64

	sorted    bool
	pending   []int32 // the rows yet to be taken, in order
	lookahead int
	selector  *vector.Selector
	taken     vector.Batch
}

func newBuffer(env *exec.Env, types []*vector.Type, fields []rowkey.Field) *buffer {
	account := env.Memory.Child()
	b := &buffer{
		env: env, account: account, table: vector.NewTable(account, types), head: fields,
		tails: vector.NewBuilder(account, keyType), selector: vector.NewSelector(account), lookahead: vector.MaxRows,
	}
	firstTail := slices.IndexFunc(fields, func(field rowkey.Field) bool { return types[field.Column].Kind.IsVariable() })
	if firstTail >= 0 {
		b.head, b.tail = fields[:firstTail], fields[firstTail:]
		b.encoder = rowkey.NewEncoder(account, types, b.tail)
	}
	return b
}

func (b *buffer) hasRoomFor(batch *vector.Batch) bool {
	rows := b.table.Len + batch.Len
	hasNested := slices.ContainsFunc(batch.Columns, func(v *vector.Vector) bool { return v.Type.Kind.IsNested() })
	if rows > maxBufferRows || hasNested && b.account.Used() > maxNestedBytes {
		return false
	}
	cost := b.table.AppendCost(batch) + keyBytesPerRow*int64(batch.Len)
	if 2*rows > cap(b.workspace) {
		cost += 4 * int64(rows)
	}
	if b.encoder != nil {
		for _, field := range b.tail {
			cost += 2 * batch.Columns[field.Column].Footprint() // as encoded, and as kept
		}
		if rows*b.tails.Width > cap(b.tails.Data) {
			cost += 2 * int64(cap(b.tails.Data))
		}
	}
	return b.env.Memory.Fits(cost)
}

func (b *buffer) add(batch *vector.Batch) {
	b.table.Append(batch, nil)
	b.workspace = memory.Resize(b.account, b.workspace, 2*b.table.Len)
	if b.encoder != nil {
		keys := memory.Cast[byte](b.encoder.Encode(batch))
		b.tails.Append(&vector.Vector{Type: keyType, Len: batch.Len, Width: b.tails.Width, Data: keys}, nil)
	}
}

// sort makes the first limit rows pending. Sorting again does nothing.
func (b *buffer) sort(limit int) {
	if b.sorted || b.table.Len == 0 {
		return
	}
	b.sorted = true
	order := rank(b.env, &b.table.Batch, b.head, vector.Values[vector.View](&b.tails.Vector), b.workspace)
	b.pending = order[:min(len(order), limit)]
}

func (b *buffer) lastRow() int32 { return b.pending[len(b.pending)-1] }

// take returns the next rows in order, or nil. The batch points into the buffer.
func (b *buffer) take(maxRows, maxBytes int) *vector.Batch {
	n := min(len(b.pending), maxRows)
	if n == 0 {
		return nil
	}
	// Looking little further than last time keeps wide rows from being measured over and over.
	n = min(n, b.lookahead)
	b.taken = vector.Batch{Columns: b.selector.Select(b.table.Columns, b.pending[:n]), Len: n}
	if b.account.Used() > int64(maxBytes) {
		n = vector.RowsWithin(b.taken.Columns, n, maxBytes)
	}
	b.pending, b.lookahead = b.pending[n:], 2*n
	return b.taken.Slice(0, n)
}

func (b *buffer) batches(maxRows, maxBytes int) iter.Seq[*vector.Batch] {
	return func(yield func(*vector.Batch) bool) {
		for batch := b.take(maxRows, maxBytes); batch != nil && yield(batch); {
			batch = b.take(maxRows, maxBytes)
		}
	}
}
