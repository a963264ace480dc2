// Package sort owns stable sorting and top-N. It imports exec, spill, limit and rowkey.
//
// Rows wait unmoved in a buffer, and only their positions are sorted. Under memory pressure the buffer
// becomes a sorted run on disk, and the runs are merged at the end.
package sort

import (
	"math"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/limit"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// trimSlack keeps a top-N with a small limit from sorting its buffer after every few rows.
const trimSlack = 256

type sorter struct {
	env    *exec.Env
	input  exec.Operator
	types  []*vector.Type
	fields []rowkey.Field
	limit  int
	bound  *bound // nil without a limit

	buffer *buffer
	runs   []*run
	ended  bool          // the input has
	merger *merger       // of the runs, once the buffer is done with
	merged exec.Operator // its rows, up to the limit
	out    *vector.Table
}

// New returns an operator that yields its input in the order of fields, and equal rows in arrival order.
func New(env *exec.Env, input exec.Operator, types []*vector.Type, fields []rowkey.Field) exec.Operator {
	return newSorter(env, input, types, fields, math.MaxInt)
}

// NewTopN returns an operator that yields the first limit rows that New's would. The limit is positive.
func NewTopN(env *exec.Env, input exec.Operator, types []*vector.Type, fields []rowkey.Field, limit int) exec.Operator {
	s := newSorter(env, input, types, fields, limit)
	if len(fields) > 0 {
		s.bound = newBound(env.Memory.Child(), types, fields)
		exec.PushFilter(input, fields[0].Column, s.bound)
	}
	return s
}

func newSorter(env *exec.Env, input exec.Operator, types []*vector.Type, fields []rowkey.Field, limit int) *sorter {
	return &sorter{
		env: env, input: input, types: types, fields: fields, limit: limit,
		buffer: newBuffer(env, types, fields), out: vector.NewTable(env.Memory, types),
	}
}

func (s *sorter) PushFilter(column int, filter exec.KeyFilter) {
	if s.limit == math.MaxInt {
		exec.PushFilter(s.input, column, filter)
	}
}

func (s *sorter) Next() *vector.Batch {
	s.env.Memory.ForbidSpill()
	if !s.ended {
		s.consume()
	}
	if len(s.runs) > 0 && s.merged == nil {
		s.spill()
		s.merger = s.mergeAll()
		s.merged = limit.New(s.merger, 0, s.limit)
	}
	if s.merged != nil {
		batch := s.merged.Next()
		if batch == nil {
			s.merger.close()
		}
		return batch
	}
	batch := s.buffer.take(s.env.BatchRows, s.env.BatchLimit())
	if batch == nil {
		s.clearBuffer()
		return nil
	}
	// The batch is a copy, so that the rest of the buffer can be spilled while it is in use.
	s.out.Reset()
	s.out.Append(batch, nil)
	s.env.Memory.AllowSpill(s.spill)
	return &s.out.Batch
}

func (s *sorter) consume() {
	spill := s.spill
	for batch := s.env.PullSpillable(s.input, spill); batch != nil; batch = s.env.PullSpillable(s.input, spill) {
		if s.bound != nil {
			if batch = s.bound.rowsBefore(batch); batch.Len == 0 {
				continue
			}
		}
		if !s.buffer.hasRoomFor(batch) {
			s.spill()
		}
		s.buffer.add(batch)
		if surplus := s.buffer.table.Len - s.limit; surplus >= max(s.limit, trimSlack) {
			s.trim()
		}
	}
	s.buffer.sort(s.limit)
	s.ended = true
}

// trim drops the rows past the limit. The last one kept is a bound for all that follow.
func (s *sorter) trim() {
	if s.buffer.sort(s.limit); s.bound != nil {
		s.bound.tighten(&s.buffer.table.Batch, s.buffer.lastRow())
	}
	if !s.env.Memory.Fits(s.buffer.account.Used() / 2) {
		s.spill()
		return
	}
	kept := newBuffer(s.env, s.types, s.fields)
	for batch := range s.buffer.batches(vector.MaxRows, s.env.BatchLimit()) {
		kept.add(batch)
	}
	s.buffer.account.Close()
	s.buffer = kept
}

// spill writes the rows that the buffer has yet to yield as a run.
func (s *sorter) spill() {
	if s.buffer.table.Len == 0 {
		return
	}
	if s.buffer.sort(s.limit); len(s.buffer.pending) > 0 {
		r := s.newRun()
		for batch := range s.buffer.batches(s.env.BatchRows, r.BlockBytes()) {
			s.env.CheckCancelled()
			r.append(batch)
		}
		s.runs = append(s.runs, r)
	}
	s.clearBuffer()
}

func (s *sorter) clearBuffer() {
	s.buffer.account.Close()
	s.buffer = newBuffer(s.env, s.types, s.fields)
}
