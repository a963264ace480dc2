package shuffle

import (
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// These bound the dictionaries, which no flush empties.
const (
	longestCoded     = 256
	mostCodedColumns = 32
)

// codedStrings buffers a string column as codes while it has few distinct values. Codes are a quarter of
// the size of views, and save copying each long string twice.
type codedStrings struct {
	codes      *vector.Builder
	dictionary block.Dictionary
	entries    vector.Vector // the dictionary's
	bodies     memory.Arena
}

func newCodedStrings(account *memory.Account, t *vector.Type) *codedStrings {
	c := &codedStrings{codes: vector.NewBuilder(account, vector.Of(vector.Int32)), bodies: memory.NewArena(account)}
	c.entries = vector.Vector{Type: t, Width: t.Kind.Width()}
	c.dictionary.Reset(account, block.MaxEntries)
	return c
}

// append adds all rows, or none if the column turns out to have too many values.
func (c *codedStrings) append(column *vector.Vector) bool {
	first := c.codes.Len
	c.codes.Extend(column.Len)
	if !c.dictionary.Encode(vector.Values[int32](&c.codes.Vector)[first:], column, 0) || !c.ownNewEntries() {
		c.codes.Len = first
		return false
	}
	if kernel.AnyTrue(column.Nulls) {
		copy(c.codes.WritableNulls()[first:], column.Nulls)
	}
	return true
}

func (c *codedStrings) ownNewEntries() bool {
	entries := c.dictionary.Entries
	for i := c.entries.Len; i < len(entries); i++ {
		if entries[i].Len() > longestCoded {
			return false
		}
		entries[i] = vector.CopyView(&c.bodies, entries[i].Bytes())
	}
	c.entries.Data, c.entries.Len = memory.Cast[byte](entries), len(entries)
	return true
}

func (c *codedStrings) vector() *vector.Vector {
	v := &vector.Vector{Type: c.entries.Type, Len: c.codes.Len, Base: &c.entries, Indices: vector.Values[int32](&c.codes.Vector)}
	if c.codes.Nulls != nil {
		v.Nulls = c.codes.Nulls[:v.Len]
	}
	return v
}
