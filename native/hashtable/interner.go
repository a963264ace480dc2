package hashtable

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// maxInterned is the count of distinct values past which a second lookup costs more than it saves.
	maxInterned = 1 << 15
	// maxRemembered is the largest dictionary whose entries' numbers are kept.
	maxRemembered = 1 << 18
)

// An interner numbers the values of one column that does not fit a word, so that it can be packed.
// It looks each entry of a dictionary up once.
type interner struct {
	account    *memory.Account
	table      *rowTable
	prober     *rowProber
	selector   *vector.Selector
	ids, rows  []int32
	dictionary uint64
	entryIDs   []int32 // -1 until a row uses the entry
}

func newInterner(account *memory.Account, t *vector.Type) *interner {
	types := []*vector.Type{t}
	prober := newRowProber(account, types)
	return &interner{
		account: account, prober: prober, selector: vector.NewSelector(account),
		table: newRowTable(account, newKeyTable(account, types), prober),
	}
}

// numbers sets dst to the number of each row's value. Null rows get any.
func (n *interner) numbers(v *vector.Vector, dst []int64) []int64 {
	dst = dst[:v.Len]
	if v.Base == nil || v.Base.ID == 0 || v.Base.Len > maxRemembered {
		for i, id := range n.insert(v) {
			dst[i] = int64(id)
		}
		return dst
	}
	if n.dictionary != v.Base.ID {
		n.dictionary = v.Base.ID
		n.entryIDs = memory.Resize(n.account, n.entryIDs, v.Base.Len)
		kernel.Fill(n.entryIDs, -1)
	}
	for !gatherKnown(dst, n.entryIDs, v.Indices) {
		n.learnEntries(v)
	}
	return dst
}

func gatherKnown(dst []int64, entryIDs, indices []int32) bool {
	var signs int32
	for i, index := range indices[:len(dst)] {
		id := *kernel.At(entryIDs, index)
		signs |= id
		dst[i] = int64(id)
	}
	return signs >= 0
}

func (n *interner) learnEntries(v *vector.Vector) {
	n.rows = memory.Resize(n.account, n.rows, v.Len)
	unknown := n.rows[:0]
	for _, index := range v.Indices {
		if n.entryIDs[index] < 0 {
			n.entryIDs[index] = 0
			unknown = append(unknown, index)
		}
	}
	entries := n.selector.Select([]*vector.Vector{v.Base}, unknown)[0]
	kernel.Scatter(n.entryIDs, n.insert(entries), unknown)
}

func (n *interner) insert(v *vector.Vector) []int32 {
	n.ids = memory.Resize(n.account, n.ids, v.Len)
	n.prober.find(n.table, &vector.Batch{Columns: []*vector.Vector{v}, Len: v.Len}, n.ids, true)
	return n.ids
}
