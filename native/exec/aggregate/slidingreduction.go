package aggregate

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

type frame struct{ start, end int }

// slidingReduction treats a reducer's state as Spark's window does: it goes on through anchored frames, starts
// anew for any other, and gives one result for a run of equal frames.
type slidingReduction struct {
	env       *exec.Env
	arguments []int
	anchored  bool
	store     *tape.Rows
	queue     *queue

	starts, ends []int
	queued       int // how many of those frames
	lastQueued   frame
	held         frame // the rows that the state has, once the queue is through
	isInFrame    bool  // the next frame is queued in part
	opening      int32 // the flags of the next step

	results     vector.Batch
	used        int // of results, up to that of lastWritten
	lastWritten frame
	rows        []int32
}

func newSlidingReduction(env *exec.Env, input []*vector.Type, call SlidingCall) *slidingReduction {
	types, none := vector.Pick(nil, input, call.Arguments), frame{tape.None, tape.None}
	call.Element = types[0]
	r, _ := newReducer(env, env.Memory, call.Call)
	return &slidingReduction{
		env: env, arguments: call.Arguments, anchored: call.Anchored, store: tape.NewRows(env, types),
		queue: newQueue(env, env.Memory, r, vector.Of(vector.Struct, types...)), lastQueued: none, held: none, lastWritten: none,
	}
}

func (s *slidingReduction) push(in *input, skip []bool, keep int) {
	columns, groups := in.takeUnless(skip, s.arguments...)
	s.store.Append(&vector.Batch{Columns: columns, Len: len(groups)}, keep, tape.None)
}

func (s *slidingReduction) spill(keep int, _ bool) { s.store.Spill(keep) }

func (s *slidingReduction) slide(starts, ends []int) { s.starts, s.ends, s.queued = starts, ends, 0 }

func (s *slidingReduction) foldAhead() {
	for s.queued < len(s.starts) {
		for s.fillQueue(false); !s.queue.isEmpty(); {
			s.queue.reduce()
		}
	}
}

// fillQueue queues about a batch of the rows of the next frames.
func (s *slidingReduction) fillQueue(wantsResults bool) {
	q, room := s.queue, int64(s.env.BatchLimit()/4)
	for q.reset(); s.queued < len(s.starts) && len(q.steps) < s.env.BatchRows; s.queued++ {
		next, earlierSteps := frame{s.starts[s.queued], s.ends[s.queued]}, len(q.steps)
		if next == s.lastQueued {
			continue
		}
		if !s.isInFrame && (!s.anchored || next.start != s.held.start) {
			s.held, s.opening = frame{next.start, next.start}, opens
		}
		for s.isInFrame = true; s.held.end < next.end; s.opening = 0 {
			if len(q.steps) >= s.env.BatchRows || room < 0 {
				return
			}
			room -= s.queueRows(next.end)
		}
		if s.isInFrame = false; !wantsResults {
			continue
		}
		if len(q.steps) == earlierSteps {
			q.addBlank(s.opening)
		}
		q.yieldAfterLast()
		s.lastQueued, s.opening = next, 0
	}
}

// queueRows queues some of the rows up to end that the state lacks, and returns their size.
func (s *slidingReduction) queueRows(end int) (bytes int64) {
	cursor := tape.Upper
	if s.held.end == s.held.start {
		cursor = tape.Lower
	}
	page, row, n := s.store.Piece(cursor, s.held.end, end)
	s.rows = memory.Resize(s.env.Memory, s.rows, n)
	kernel.Sequence(s.rows, int32(row))
	s.queue.rows.Extend(n)
	for i, column := range page.Columns {
		s.queue.rows.Fields[i].Append(column, s.rows)
		bytes += column.RangeFootprint(row, row+n)
	}
	s.queue.addSteps(n, s.opening)
	s.held.end += n
	return bytes
}

func (s *slidingReduction) cut(from, to int) int {
	for s.used == s.results.Len && (frame{s.starts[from], s.ends[from]}) != s.lastWritten {
		if s.queue.isEmpty() {
			s.fillQueue(true)
		}
		s.results, s.used = s.queue.reduce(), 0
	}
	s.rows = memory.Resize(s.env.Memory, s.rows, to-from)
	n, room := 0, int64(s.env.BatchLimit())
	for ; n < to-from; n++ {
		next := frame{s.starts[from+n], s.ends[from+n]}
		row := s.used - kernel.Bit(next == s.lastWritten)
		if row == s.results.Len {
			break
		}
		if room -= s.results.Columns[0].RangeFootprint(row, row+1); room < 0 && n > 0 {
			break
		}
		s.rows[n], s.used, s.lastWritten = int32(row), row+1, next
	}
	return from + n
}

func (s *slidingReduction) write(out *vector.Builder, from, to int) {
	out.AppendBorrowed(s.results.Columns[0], s.rows[:to-from])
}
