package hashtable

import (
	"encoding/binary"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// maxShortcuts covers the projections of a ROLLUP, which take turns.
	maxShortcuts = 32
	// A shortcut is dropped if, after trialRows, most rows are still new to it.
	shortcutTrialRows = 1 << 16
)

var indexType = vector.Of(vector.Int32)

// shortcuts spare a Grouper the hashing of keys that are dictionaries. Columns that came through the same
// join share their indices, so a few integers stand in for many strings, and equal stand-ins mean equal keys.
type shortcuts struct {
	account  *memory.Account
	byLayout map[string]*shortcut
	selector *vector.Selector

	layout   []byte
	standIns vector.Batch
	indices  []vector.Vector
	nulls    []bool
}

// A shortcut serves the batches with the same dictionaries.
type shortcut struct {
	account  *memory.Account
	standIns *Grouper // nil once dropped
	ids      []int32  // the key's number, by the stand-in's
	rows     int
}

func newShortcuts(account *memory.Account, columns int) *shortcuts {
	return &shortcuts{
		account: account, byLayout: map[string]*shortcut{}, selector: vector.NewSelector(account),
		indices: make([]vector.Vector, columns),
	}
}

// find sets ids as slow would, but gives it only the rows with new stand-ins. It returns false, and does
// nothing, where that would not pay.
func (s *shortcuts) find(keys *vector.Batch, ids []int32, slow func(keys *vector.Batch, ids []int32)) bool {
	if !s.chooseStandIns(keys) {
		return false
	}
	c := s.shortcutOfLayout()
	if c.standIns == nil {
		return false
	}
	known := c.standIns.Len()
	if c.rows > shortcutTrialRows && known > c.rows*3/4 || !c.account.Fits(2*c.account.Used()) {
		c.account.Close()
		c.standIns = nil
		return false
	}
	c.rows += keys.Len
	numbers := c.standIns.Insert(&s.standIns)
	if fresh := c.standIns.Len() - known; fresh > 0 {
		rows := ids[:fresh]
		for row, number := range numbers {
			if int(number) >= known {
				rows[int(number)-known] = int32(row)
			}
		}
		c.ids = memory.Grow(c.account, c.ids, known+fresh)
		slow(&vector.Batch{Columns: s.selector.Select(keys.Columns, rows), Len: fresh}, c.ids[known:])
	}
	kernel.Gather(ids, c.ids, numbers)
	return true
}

func (s *shortcuts) shortcutOfLayout() *shortcut {
	if c := s.byLayout[string(s.layout)]; c != nil {
		return c
	}
	if len(s.byLayout) == maxShortcuts {
		for _, c := range s.byLayout {
			c.account.Close()
		}
		clear(s.byLayout)
	}
	types := make([]*vector.Type, len(s.standIns.Columns))
	for i, column := range s.standIns.Columns {
		types[i] = column.Type
	}
	c := &shortcut{account: s.account.Child()}
	c.standIns, s.byLayout[string(s.layout)] = NewGrouper(c.account, types), c
	return c
}

// chooseStandIns sets standIns, and layout to what they stand for. It fails on a column that is neither a
// dictionary with an identity nor a word.
func (s *shortcuts) chooseStandIns(keys *vector.Batch) bool {
	s.layout, s.standIns = s.layout[:0], vector.Batch{Columns: s.standIns.Columns[:0], Len: keys.Len}
	for i, column := range keys.Columns {
		standIn, dictionary := column, uint64(0)
		switch {
		case isWord(column.Type):
		case column.Base == nil || column.Base.ID == 0:
			return false
		default:
			standIn, dictionary = &s.indices[i], column.Base.ID
			*standIn = vector.Vector{Type: indexType, Len: keys.Len, Width: 4, Data: memory.Cast[byte](column.Indices)}
			if s.hasOwnNulls(column) {
				standIn.Nulls = column.Nulls
			}
		}
		position := slices.IndexFunc(s.standIns.Columns, func(earlier *vector.Vector) bool {
			return dictionary != 0 && earlier.Type == indexType && &earlier.Data[0] == &standIn.Data[0] &&
				earlier.Nulls == nil && standIn.Nulls == nil
		})
		if position < 0 {
			position, s.standIns.Columns = len(s.standIns.Columns), append(s.standIns.Columns, standIn)
		}
		s.layout = binary.AppendUvarint(binary.AppendUvarint(s.layout, dictionary), uint64(position))
	}
	return true
}

// hasOwnNulls reports whether a row is null though its entry is not.
func (s *shortcuts) hasOwnNulls(v *vector.Vector) bool {
	if v.Nulls == nil || v.Base.Nulls == nil {
		return kernel.AnyTrue(v.Nulls)
	}
	s.nulls = memory.Resize(s.account, s.nulls, v.Len)
	kernel.Gather(s.nulls, v.Base.Nulls, v.Indices)
	return kernel.CountTrue(s.nulls) != kernel.CountTrue(v.Nulls)
}
