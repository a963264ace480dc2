// Package json owns JSON text as Spark reads and writes it through Jackson. It imports vector, datetime and
// format/number.
//
// An Index scans a column of texts once, into tokens that paths and readers then walk with no further checks.
// It decides strict JSON, and what Jackson rejects whichever leniencies Spark turns on. The rest is Undecided.
// Like Spark, it ignores whatever follows the first value.
package json

import (
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Status is what a scan made of a text.
type Status uint8

// The statuses. A malformed text keeps its tokens up to the fault, with its arrays and objects closed.
const (
	Valid Status = iota
	// Empty is a null, or nothing but white space.
	Empty
	// Undecided is a text that Jackson may accept though it is not JSON, one that is near Jackson's limits, or one
	// that is not UTF-8. It has no tokens.
	Undecided
	// Truncated is a malformed text that more text could complete, and at whose end Jackson fails each time it is asked.
	Truncated
	// Broken is a text that is malformed outside the strings, arrays and objects that its value holds.
	Broken
	// BrokenInside is a text that is malformed within the last such string, array or object.
	BrokenInside
)

// An Index has the tokens of a column of texts. Its zero value is ready to Scan.
type Index struct {
	account *memory.Account
	texts   []vector.View
	tokens  []token
	entries []entry
}

type entry struct {
	first  uint32
	status Status
}

// Scan indexes a flat vector of strings, which must outlast the index's use. It tells affords of the memory that it
// takes, and gives up if that returns false.
func (x *Index) Scan(account *memory.Account, texts *vector.Vector, affords func(bytes int) bool) bool {
	x.account, x.texts = account, vector.Values[vector.View](texts)
	x.tokens = memory.Trim(account, x.tokens)[:0]
	x.entries = memory.Resize(account, x.entries, texts.Len)
	for row := range x.entries {
		first, room, status := len(x.tokens), cap(x.tokens), Empty
		if !texts.IsNull(row) {
			status = x.scan(x.texts[row].Bytes())
		}
		x.entries[row] = entry{uint32(first), status}
		if cap(x.tokens) > room && !affords((cap(x.tokens)-room)*tokenSize) {
			return false
		}
	}
	return true
}

// Load makes d the document of a row.
func (x *Index) Load(d *Document, row int) {
	entry := x.entries[row]
	d.Status, d.text, d.tokens = entry.status, x.texts[row].Bytes(), x.tokens[entry.first:]
}
