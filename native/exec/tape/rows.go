package tape

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// None is the position of no row.
const None = -1

// The table of a Rows has a null, the pinned row, and then the positions from first on.
const (
	pinnedRow = 1
	firstRow  = 2
)

// Rows is a sequence of rows of any types. One row can be pinned, and then outlasts those around it.
type Rows struct {
	env           *exec.Env
	types         []*vector.Type
	account       *memory.Account
	table         *vector.Table
	first, pinned int
	startingBytes int64 // of the table
	shelf         *spill.Shelf
}

// NewRows returns an empty sequence.
func NewRows(env *exec.Env, types []*vector.Type) *Rows {
	r := &Rows{env: env, types: types, shelf: spill.NewShelf(env, types)}
	r.restart(0, None)
	return r
}

func (r *Rows) end() int { return r.first + r.table.Len - firstRow }

// IsResident reports whether all rows are in memory.
func (r *Rows) IsResident() bool { return r.shelf.IsEmpty() }

// IsSmall reports whether the rows in memory take about a batch's bytes at most.
func (r *Rows) IsSmall() bool { return r.account.Used() <= 2*int64(r.env.BatchLimit()) }

// Resident returns the rows in memory, of which the first is null. They are valid until Append or Spill.
func (r *Rows) Resident() *vector.Batch { return &r.table.Batch }

// RowOf returns where in Resident a position is, if it is there.
func (r *Rows) RowOf(position int) int { return max(position-r.first+firstRow, pinnedRow) }

// Append copies a batch. The rows before keep are done with, but for pin, which may be None.
func (r *Rows) Append(batch *vector.Batch, keep, pin int) {
	if dead := keep - r.first; dead > 0 && 2*dead >= r.end()-r.first && r.account.Used() > 2*r.startingBytes {
		r.restart(keep, pin)
	}
	if pin != None && pin != r.pinned {
		keep = min(keep, pin)
	}
	r.shelf.Drop(keep)
	r.table.Append(batch, nil)
}

// restart moves the rows from first on to a new table.
func (r *Rows) restart(first, pin int) {
	account := r.env.Memory.Child()
	table := vector.NewTable(account, r.types)
	table.AppendNulls(1)
	if pin == None {
		table.AppendNulls(1)
	} else {
		page, row, _ := r.Piece(Inner, pin, pin+1)
		table.Append(page.Slice(row, row+1), nil)
	}
	if r.table != nil {
		table.Append(r.table.Slice(r.RowOf(first), r.table.Len), nil)
		r.account.Close()
	}
	r.account, r.table, r.first, r.pinned, r.startingBytes = account, table, first, pin, account.Used()
}

// Piece finds the first n of the positions from:to, at least one and at most a batch, in a flat page from row
// on. The page is valid until the cursor is next used or the sequence changes.
func (r *Rows) Piece(c Cursor, from, to int) (page *vector.Batch, row, n int) {
	switch {
	case from >= r.first:
		page, row, n = r.Resident(), r.RowOf(from), min(to-from, r.env.BatchRows)
		if n > 1 && !r.IsSmall() {
			n = vector.RowsWithin(page.Slice(row, row+n).Columns, n, r.env.BatchLimit()/4)
		}
		return page, row, n
	case from == r.pinned:
		return r.Resident(), pinnedRow, 1
	default:
		page, row = r.shelf.Page(int(c), from)
		return page, row, min(to-from, page.Len-row)
	}
}

// Locate sets rows to the places of the first n of some ascending positions, which all lie in one page.
// None may come anywhere, and gives row 0.
func (r *Rows) Locate(c Cursor, positions []int, rows []int32) (page *vector.Batch, n int) {
	if page = r.Resident(); r.IsResident() {
		for i, position := range positions {
			rows[i] = int32(r.RowOf(position) * kernel.Bit(position != None))
		}
		return page, len(positions)
	}
	first, end := None, None // of a page from the shelf
	for i, position := range positions {
		switch {
		case position == None:
			rows[i] = 0
			continue
		case first == None && (position >= r.first || position == r.pinned):
			rows[i] = int32(r.RowOf(position))
		case n == 0:
			var row int
			page, row = r.shelf.Page(int(c), position)
			first, end, rows[i] = position-row, position-row+page.Len, int32(row)
		case position < end:
			rows[i] = int32(position - first)
		default:
			return page, i
		}
		n++
	}
	return page, len(positions)
}

// Spill frees the rows' memory unless few come from keep on, and reports whether it did. It drops none.
func (r *Rows) Spill(keep int) bool {
	const fewest = 3 // Reading a huge row back takes as much memory as holding this many.
	if live := r.end() - max(keep, r.first); live <= r.env.BatchRows && (live <= fewest || r.IsSmall()) {
		return false
	}
	for from := firstRow; from < r.table.Len; from += vector.MaxRows {
		r.env.CheckCancelled()
		r.shelf.Append(r.first+from-firstRow, r.table.Slice(from, min(from+vector.MaxRows, r.table.Len)))
	}
	r.restart(r.end(), r.pinned)
	return true
}
