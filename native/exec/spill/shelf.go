package spill

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
)

// ShelfReaders is how many places of a Shelf can be read at a time.
const ShelfReaders = 4

// A Shelf holds rows on disk under ascending positions. Files cannot seek, so a reader takes time in step with
// the distance that it moves forward, and starts its file again if it moves back past its page.
type Shelf struct {
	env     *exec.Env
	types   []*vector.Type
	runs    []*shelved
	readers [ShelfReaders]shelfReader
}

type shelved struct {
	*Run
	first  int
	isRead bool
}

func (r *shelved) end() int { return r.first + int(r.Rows) }

type shelfReader struct {
	reader
	page       *vector.Batch
	first, end int // of page
}

// NewShelf returns an empty shelf.
func NewShelf(env *exec.Env, types []*vector.Type) *Shelf { return &Shelf{env: env, types: types} }

// IsEmpty reports whether all rows have been dropped.
func (s *Shelf) IsEmpty() bool { return len(s.runs) == 0 }

// Append writes rows whose positions begin at first. It leaves the readers' pages valid.
func (s *Shelf) Append(first int, batch *vector.Batch) {
	if n := len(s.runs); n == 0 || s.runs[n-1].isRead || s.runs[n-1].end() != first {
		s.runs = append(s.runs, &shelved{Run: NewRun(s.env, s.types), first: first})
	}
	s.runs[len(s.runs)-1].Append(batch)
}

// Page returns flat rows that include a position, and its row among them. They are valid until that reader
// moves or they are dropped.
func (s *Shelf) Page(number, position int) (page *vector.Batch, row int) {
	r := &s.readers[number]
	if position < r.first || position >= r.end {
		run := s.runs[slices.IndexFunc(s.runs, func(run *shelved) bool { return position < run.end() })]
		if r.run != run.Run || position < r.first {
			r.close()
			*r, run.isRead = shelfReader{reader: reader{run: run.Run}, end: run.first}, true
		}
		for position >= r.end {
			r.page = r.Next()
			r.first, r.end = r.end, r.end+r.page.Len
		}
	}
	return r.page, position - r.first
}

// Drop removes the files whose rows all come before a position.
func (s *Shelf) Drop(keep int) {
	for ; len(s.runs) > 0 && s.runs[0].end() <= keep; s.runs = s.runs[1:] {
		for i := range s.readers {
			if r := &s.readers[i]; r.run == s.runs[0].Run {
				r.close()
				*r = shelfReader{}
			}
		}
		s.runs[0].Remove()
	}
}
