package window

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

type segment struct {
	*vector.Table
	account *memory.Account
}

// A queue holds rows in order: those of front, of the run being read, of the one being written, and of the segments.
// Spilling leaves the first two alone, so it may happen while a batch is in use.
type queue struct {
	env     *exec.Env
	types   []*vector.Type
	account *memory.Account
	rows    int

	front *vector.Batch // head's, or the reader's
	taken int           // of front
	head  segment

	reading  *spill.Run
	reader   exec.Operator
	written  *spill.Run
	segments []segment
}

func newQueue(env *exec.Env, types []*vector.Type) *queue {
	q := &queue{env: env, types: types, account: env.Memory.Child()}
	q.head = q.newSegment()
	q.front = &q.head.Batch
	return q
}

// segmentBytes is the size at which a segment takes no more rows, so that no array doubles for long.
func (q *queue) segmentBytes() int64 { return int64(q.env.BatchLimit()) }

func (q *queue) newSegment() segment {
	account := q.account.Child()
	return segment{vector.NewTable(account, q.types), account}
}

// add copies rows, and invalidates the batch taken last.
func (q *queue) add(batch *vector.Batch) {
	if q.rows == 0 {
		q.closeRun()
		if q.head.account.Used() > q.segmentBytes() {
			q.setHead(q.newSegment())
		}
		q.head.Reset()
		q.front, q.taken = &q.head.Batch, 0
	}
	isHeadLast := q.reading == nil && q.written == nil && len(q.segments) == 0
	if q.rows += batch.Len; isHeadLast && q.head.Len < q.env.BatchRows && q.head.account.Used() < q.segmentBytes() {
		q.head.Append(batch, nil)
		return
	}
	if len(q.segments) == 0 || q.segments[len(q.segments)-1].account.Used() >= q.segmentBytes() {
		q.segments = append(q.segments, q.newSegment())
	}
	last := q.segments[len(q.segments)-1]
	if q.account.Fits(last.AppendCost(batch)) || q.isShort() {
		last.Append(batch, nil)
		return
	}
	q.spill()
	q.write(batch)
}

// isShort reports whether spilling would free hardly more than reading back takes.
func (q *queue) isShort() bool {
	const fewest = 3
	return q.rows <= fewest || q.rows <= q.env.BatchRows && q.account.Used() <= q.segmentBytes()
}

func (q *queue) isWorthSpilling() bool { return len(q.segments) > 0 && !q.isShort() }

func (q *queue) spill() {
	for _, s := range q.segments {
		q.write(&s.Batch)
		s.account.Close()
	}
	q.segments = nil
}

func (q *queue) write(batch *vector.Batch) {
	if batch.Len == 0 {
		return
	}
	if q.written == nil {
		q.written = spill.NewRun(q.env, q.types)
	}
	q.written.Append(batch)
}

// take removes up to limit rows, and at least one. They are valid until the next take or add.
func (q *queue) take(limit int) *vector.Batch {
	for q.front == nil || q.taken == q.front.Len {
		switch q.taken = 0; {
		case q.reading != nil:
			if q.front = q.reader.Next(); q.front == nil {
				q.closeRun()
			}
		case q.written != nil:
			q.reading, q.reader, q.written, q.front = q.written, q.written.Open(), nil, nil
		default:
			q.setHead(q.segments[0])
			q.segments = q.segments[1:]
		}
	}
	n := min(limit, q.front.Len-q.taken)
	q.taken, q.rows = q.taken+n, q.rows-n
	return q.front.Slice(q.taken-n, q.taken)
}

func (q *queue) setHead(s segment) {
	q.head.account.Close()
	q.head, q.front = s, &s.Batch
}

func (q *queue) closeRun() {
	if q.reading != nil {
		q.reading.Remove()
		q.reading, q.reader = nil, nil
	}
}
