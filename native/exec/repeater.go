package exec

import (
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Repeater cuts the copies of a batch's rows into batches that are bounded in rows and bytes.
type Repeater struct {
	env          *Env
	counts       []int64
	bytes        []int // of one copy of each row
	row, copied  int
	rows, copies []int32
}

// NewRepeater returns a repeater with nothing to repeat.
func NewRepeater(env *Env) *Repeater {
	return &Repeater{
		env: env, rows: memory.Make[int32](env.Memory, env.BatchRows), copies: memory.Make[int32](env.Memory, env.BatchRows),
	}
}

// Start begins on a batch with a count of copies for each row. Each copy holds the row's values in repeated,
// and a share of those in divided.
func (r *Repeater) Start(counts []int64, repeated, divided []*vector.Vector) {
	r.counts, r.row, r.copied = counts, 0, 0
	r.bytes = memory.Resize(r.env.Memory, r.bytes, len(counts))
	clear(r.bytes)
	for _, column := range divided {
		column.AddRowFootprints(r.bytes)
	}
	for row, count := range counts {
		r.bytes[row] = int(float64(r.bytes[row]) / float64(max(count, 1)))
	}
	for _, column := range repeated {
		column.AddRowFootprints(r.bytes)
	}
}

// Next returns, for each row of the next batch, the row that it copies and which copy it is, from 0. Both are
// valid until the next call, and empty at the end.
func (r *Repeater) Next() (rows, copies []int32) {
	rows, copies = r.rows, r.copies
	n, room := 0, r.env.BatchLimit()
	for r.row < len(r.counts) && n < len(rows) && room > 0 {
		count, size := int(max(r.counts[r.row], 0)), r.bytes[r.row]
		taken := min(count-r.copied, len(rows)-n)
		if taken*size > room {
			taken = room/size + 1
		}
		row, first := int32(r.row), int32(r.copied)
		for i := range taken {
			rows[n+i], copies[n+i] = row, first+int32(i)
		}
		n, room = n+taken, room-taken*size
		if r.copied += taken; r.copied == count {
			r.row, r.copied = r.row+1, 0
		}
	}
	return rows[:n], copies[:n]
}
