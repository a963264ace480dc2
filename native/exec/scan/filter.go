package scan

import (
	"cmp"
	"slices"
	"time"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// reorderInterval is how many windows pass between reviews of the steps.
	reorderInterval = 8
	// A key filter that passes more than this share of rows costs more than it saves. It rests for some
	// reviews and is then tried again, since its bound may have narrowed or the data changed.
	maxKeyPassRate = 0.75
	restingReviews = 32
)

// A filter applies conjuncts and key filters to a window, in the order that has proved cheapest.
type filter struct {
	env     *exec.Env
	window  *window
	steps   []*step
	windows int
	batch   vector.Batch
}

// A step is a key filter, or conjuncts on the same columns, which one look at a dictionary answers together.
type step struct {
	columns   []int
	conjuncts []conjunct
	keys      exec.KeyFilter
	// isIdle says that every row of the row group passes.
	isIdle  bool
	resting int
	marks   entryMarks
	kept    []int32

	// The measures since the last review, and the rank that they gave: the cost of dropping a row.
	rowsIn, rowsOut int
	elapsed         time.Duration
	rank            float64
}

type conjunct struct {
	*Conjunct
	predicate exec.Predicate
}

func (f *filter) addConjunct(c *Conjunct) {
	i := slices.IndexFunc(f.steps, func(s *step) bool { return len(c.Columns) == 1 && slices.Equal(s.columns, c.Columns) })
	if i < 0 {
		i, f.steps = len(f.steps), append(f.steps, &step{columns: c.Columns})
	}
	f.steps[i].conjuncts = append(f.steps[i].conjuncts, conjunct{c, c.Open(f.env)})
}

func (f *filter) addKeyFilter(column int, keys exec.KeyFilter) {
	f.steps = append(f.steps, &step{columns: []int{column}, keys: keys})
}

func (f *filter) enableAll() {
	for _, s := range f.steps {
		s.isIdle = false
	}
}

// uses reports whether a column is read to filter the current row group.
func (f *filter) uses(column int) bool {
	return slices.ContainsFunc(f.steps, func(s *step) bool { return !s.isIdle && slices.Contains(s.columns, column) })
}

// prune returns the rows of a row group that statistics and bloom filters do not rule out.
func (f *filter) prune(group *parquet.RowGroup) []parquet.RowRange {
	var implied Condition
	for _, s := range f.steps {
		if s.keys != nil {
			if t := f.window.columns[s.columns[0]].constant.Type; t.IsInteger() {
				implied.All = append(implied.All, keyBounds(s.columns[0], s.keys))
			}
			continue
		}
		s.isIdle = true
		for _, c := range s.conjuncts {
			if c.IsNullCheck {
				if stored := f.window.columns[c.Columns[0]].stored; stored != nil && !group.Statistics(stored).HasNulls {
					continue
				}
			}
			s.isIdle = false
			implied.All = append(implied.All, c.Implied)
		}
	}
	p := pruner{group: group, columns: f.window.columns}
	if len(p.rows(&implied)) == 0 {
		return nil
	}
	p.readsIndexes = true
	return p.rows(&implied)
}

// rejectsByDictionary reports whether a step passes no value that the row group can have.
func (f *filter) rejectsByDictionary(group *parquet.RowGroup) bool {
	for _, s := range f.steps {
		if len(s.columns) != 1 || s.isIdle || s.resting > 0 {
			continue
		}
		c := &f.window.columns[s.columns[0]]
		dictionary, hasNulls := &c.constant.Vector, false
		if c.stored != nil {
			if !group.HasOnlyDictionaryPages(c.stored) {
				continue
			}
			dictionary, hasNulls = c.reader.Dictionary(), group.Statistics(c.stored).HasNulls
		}
		if dictionary == nil {
			continue
		}
		f.mark(s, dictionary)
		passing := kernel.CountTrue(s.marks.entries)
		if passing == 0 && (!hasNulls || !s.marks.null) {
			return true
		}
		s.isIdle = s.keys == nil && passing == dictionary.Len && (!hasNulls || s.marks.null)
	}
	return false
}

// guessOrder puts the steps with the least to decode first, until some have been measured.
func (f *filter) guessOrder(group *parquet.RowGroup) {
	size := func(s *step) (size int64) {
		for _, column := range s.columns {
			if stored := f.window.columns[column].stored; stored != nil {
				size += group.Size(stored)
			}
		}
		return size
	}
	if f.windows == 0 {
		slices.SortStableFunc(f.steps, func(a, b *step) int { return cmp.Compare(size(a), size(b)) })
	}
}

func (f *filter) apply() {
	w := f.window
	if len(f.steps) == 0 {
		return
	}
	if f.windows++; f.windows%reorderInterval == 0 || f.windows == 2 {
		f.review()
	}
	start := time.Now()
	for _, s := range f.steps {
		if s.isIdle || s.resting > 0 || w.count == 0 {
			continue
		}
		s.rowsIn += w.count
		f.run(s)
		now := time.Now()
		s.rowsOut, s.elapsed, start = s.rowsOut+w.count, s.elapsed+now.Sub(start), now
	}
}

func (f *filter) review() {
	for _, s := range f.steps {
		if s.resting > 0 {
			s.resting--
		}
		if s.rowsIn < f.env.BatchRows {
			continue
		}
		s.rank = float64(s.elapsed) / float64(s.rowsIn-s.rowsOut+1)
		if s.keys != nil && f.windows >= reorderInterval && float64(s.rowsOut) > maxKeyPassRate*float64(s.rowsIn) {
			s.resting = restingReviews
		}
		s.rowsIn, s.rowsOut, s.elapsed = 0, 0, 0
	}
	slices.SortStableFunc(f.steps, func(a, b *step) int { return cmp.Compare(a.rank, b.rank) })
}

func (f *filter) run(s *step) {
	w := f.window
	if len(s.columns) == 1 {
		v := w.values(s.columns[0])
		if v.Base != nil && v.Base.ID != 0 {
			f.mark(s, v.Base)
			s.kept = memory.Resize(f.env.Memory, s.kept, v.Len)
			w.narrow(s.marks.selectRows(s.kept, v))
			return
		}
		if s.keys != nil {
			w.narrow(f.selectKeys(s, v))
			return
		}
	}
	for _, c := range s.conjuncts {
		batch := f.emptyBatch(w.count)
		for _, column := range s.columns {
			batch.Columns[column] = w.values(column)
		}
		if w.narrow(c.selectRows(batch)); w.count == 0 {
			return
		}
	}
}

func (f *filter) emptyBatch(rows int) *vector.Batch {
	if f.batch.Len = rows; f.batch.Columns == nil {
		f.batch.Columns = make([]*vector.Vector, len(f.window.columns))
	}
	return &f.batch
}

func (f *filter) selectKeys(s *step, keys *vector.Vector) []int32 {
	s.kept = memory.Resize(f.env.Memory, s.kept, keys.Len)
	return s.keys.Select(keys, s.kept)
}

func (c conjunct) selectRows(batch *vector.Batch) []int32 {
	if c.IsNullCheck && batch.Columns[c.Columns[0]].Nulls == nil {
		return vector.AllRows(batch.Len)
	}
	rows, err := c.predicate.Select(batch)
	fault.Check(err)
	return rows
}
