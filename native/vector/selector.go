package vector

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// sharingDistance bounds the search for a column with the same indices, in rows of thousands.
const sharingDistance = 64

// A Selector picks rows of columns by wrapping them as dictionaries, and copies no value.
type Selector struct {
	account *memory.Account
	slots   []*selectorSlot
	out     []*Vector
}

type selectorSlot struct {
	vector  Vector
	indices []int32
	nulls   []bool
}

// NewSelector returns a selector that keeps its indices in account.
func NewSelector(account *memory.Account) *Selector { return &Selector{account: account} }

// Select returns the given rows of columns, in any order and with repeats. The result points into rows and
// columns, and is valid until they change or the selector is next used.
func (s *Selector) Select(columns []*Vector, rows []int32) []*Vector {
	return s.SelectOrNull(columns, rows, nil)
}

// SelectOrNull is Select, with nulls in place of the rows marked absent. Those must still be in range.
func (s *Selector) SelectOrNull(columns []*Vector, rows []int32, absent []bool) []*Vector {
	for len(s.slots) < len(columns) {
		slot := &selectorSlot{}
		s.slots, s.out = append(s.slots, slot), append(s.out, &slot.vector)
	}
	for i, column := range columns {
		s.slots[i].vector = Vector{
			Type: column.Type, Len: len(rows), Base: column.Leaf(),
			Indices:  s.indices(columns, i, rows),
			Nulls:    s.nulls(s.slots[i], column, rows, absent),
			Failures: selectFailures(column.Failures, rows, absent),
		}
	}
	return s.out[:len(columns):len(columns)]
}

func (s *Selector) indices(columns []*Vector, i int, rows []int32) []int32 {
	column := columns[i]
	if column.Base == nil || len(rows) == 0 {
		return rows
	}
	if column.IsConstant() && len(rows) <= MaxRows {
		return zeros[:len(rows)]
	}
	// Columns that came through the same filter or join share their indices, and keep sharing.
	for j := max(i-sharingDistance, 0); j < i; j++ {
		if earlier := columns[j]; earlier.Base != nil && &earlier.Indices[0] == &column.Indices[0] {
			return s.out[j].Indices
		}
	}
	slot := s.slots[i]
	slot.indices = memory.Resize(s.account, slot.indices, len(rows))
	kernel.Gather(slot.indices, column.Indices, rows)
	return slot.indices
}

func (s *Selector) nulls(slot *selectorSlot, column *Vector, rows []int32, absent []bool) []bool {
	if column.Nulls == nil {
		return absent
	}
	slot.nulls = memory.Resize(s.account, slot.nulls, len(rows))
	kernel.Gather(slot.nulls, column.Nulls, rows)
	if absent != nil {
		kernel.Or(slot.nulls, slot.nulls, absent)
	}
	return slot.nulls
}

func selectFailures(failures []error, rows []int32, absent []bool) []error {
	if failures == nil {
		return nil
	}
	var selected []error
	for i, row := range rows {
		if failures[row] != nil && (absent == nil || !absent[i]) {
			if selected == nil {
				selected = make([]error, len(rows))
			}
			selected[i] = failures[row]
		}
	}
	return selected
}
