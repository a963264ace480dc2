package aggregate

import (
	"math"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// shortFrame is the longest moving frame of floats that is folded anew, and so rounds just as in Spark.
const shortFrame = 16

// twoStacks folds frames with an operation that cannot be undone. A frame is cut at a pivot: the values
// after it are in one running state, and each position before it has the fold from there to the pivot.
// When a frame starts past the pivot, the pivot jumps ahead, so each value is folded twice.
// Frames that start at the pivot, as anchored ones all do, are folded in row order.
type twoStacks struct{ pivot, reached int }

// move steps to a frame. The caller then resets the running state if restart is set, computes the folds
// of start:pivot if it also starts before the pivot, and adds from:end to the running state.
func (t *twoStacks) move(start, end, short int) (restart bool, from int) {
	switch {
	case start >= t.reached || start != t.pivot && end-start <= short:
		t.pivot, t.reached, restart = start, start, true
	case start > t.pivot:
		t.pivot, restart = t.reached, true
	}
	from, t.reached = t.reached, end
	return restart, from
}

type slidingFloatSum struct {
	*floatSum
	twoStacks
	values  memory.FIFO[float64]
	running float64
	folds   []float64 // of the last i+1 values before the pivot
}

func (s *slidingFloatSum) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, s.source.column)
	copy(s.values.Extend(s.account, columns[0].Len, keep), in.floats(columns[0]))
}

func (s *slidingFloatSum) slide(starts, ends []int) {
	sum := s.running
	for i, start := range starts {
		restart, from := s.move(start, ends[i], shortFrame)
		if restart {
			if sum = 0; start < s.pivot {
				s.foldBack(s.values.Range(start, s.pivot))
			}
		}
		for _, value := range s.values.Range(from, ends[i]) {
			sum += value
		}
		if s.sums[i] = sum; start < s.pivot {
			s.sums[i] += s.folds[s.pivot-1-start]
		}
	}
	s.running = sum
}

func (s *slidingFloatSum) foldBack(values []float64) {
	s.folds = memory.Resize(s.account, s.folds, len(values))
	sum := 0.0
	for i := range s.folds {
		sum += values[len(values)-1-i]
		s.folds[i] = sum
	}
}

// slidingExtreme finds the largest value as the smallest of the complements.
type slidingExtreme struct {
	*integerExtreme
	twoStacks
	flipped memory.FIFO[int64]
	running int64
	folds   []int64 // of the last i+1 values before the pivot
}

func (e *slidingExtreme) flip() int64 {
	if e.direction == largest {
		return -1
	}
	return 0
}

func (e *slidingExtreme) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, e.source.column)
	flipped, flip := e.flipped.Extend(e.account, columns[0].Len, keep), e.flip()
	for i, value := range in.integers(columns[0]) {
		flipped[i] = value ^ flip
	}
}

func (e *slidingExtreme) slide(starts, ends []int) {
	least, flip := e.running, e.flip()
	for i, start := range starts {
		restart, from := e.move(start, ends[i], 4)
		if restart {
			if least = math.MaxInt64; start < e.pivot {
				e.foldBack(e.flipped.Range(start, e.pivot))
			}
		}
		for _, value := range e.flipped.Range(from, ends[i]) {
			least = min(least, value)
		}
		if e.values[i] = least ^ flip; start < e.pivot {
			e.values[i] = min(least, e.folds[e.pivot-1-start]) ^ flip
		}
	}
	e.running = least
}

func (e *slidingExtreme) foldBack(values []int64) {
	e.folds = memory.Resize(e.account, e.folds, len(values))
	least := int64(math.MaxInt64)
	for i := range e.folds {
		least = min(least, values[len(values)-1-i])
		e.folds[i] = least
	}
}

type slidingMoments struct {
	*moments
	twoStacks
	merge     momentLoop
	arguments []memory.FIFO[float64]
	running   []float64
	fields    [][]float64 // running, as columns of one row
	folds     []float64   // a state for the last i+1 values before the pivot
}

func newSlidingMoments(m *moments) *slidingMoments {
	s := &slidingMoments{
		moments: m, merge: mergeMoments,
		arguments: make([]memory.FIFO[float64], len(m.call.Arguments)), running: make([]float64, len(m.call.Buffer)),
	}
	if len(s.arguments) == 2 {
		s.merge = mergeComoments
	}
	for i := range s.running {
		s.fields = append(s.fields, s.running[i:i+1])
	}
	return s
}

func (m *slidingMoments) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, m.call.Arguments...)
	for i, column := range columns {
		copy(m.arguments[i].Extend(m.account, column.Len, keep), in.floats(column))
	}
}

func (m *slidingMoments) slide(starts, ends []int) {
	width := len(m.running)
	for i, start := range starts {
		restart, from := m.move(start, ends[i], shortFrame)
		if restart {
			if clear(m.running); start < m.pivot {
				m.foldBack(m.pivot - start)
			}
		}
		m.fold(m.running, from, ends[i])
		state := m.states[i*width:][:width]
		if start == m.pivot {
			copy(state, m.running)
			continue
		}
		if copy(state, m.folds[(m.pivot-1-start)*width:]); ends[i] > m.pivot {
			m.merge(state, width, vector.Zeros(1), m.fields)
		}
	}
}

func (m *slidingMoments) fold(state []float64, from, to int) {
	for ; from < to; from += vector.MaxRows {
		for i := range m.arguments {
			m.columns[i] = m.arguments[i].Range(from, to)
		}
		m.loop(state, len(state), vector.Zeros(min(to-from, vector.MaxRows)), m.columns)
	}
}

func (m *slidingMoments) foldBack(values int) {
	width := len(m.running)
	m.folds = memory.Resize(m.account, m.folds, values*width)
	previous := m.running // Just cleared.
	for i := range values {
		state := m.folds[i*width:][:width]
		copy(state, previous)
		m.fold(state, m.pivot-1-i, m.pivot-i)
		previous = state
	}
}
