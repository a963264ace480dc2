package aggregate

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// shortFrame is the longest moving frame of floats that is folded anew, and so rounds just as in Spark.
	shortFrame = 16
	// tinyFrame is the longest that it is quicker to fold anew.
	tinyFrame = 4
)

type slidingFloatSum struct {
	*floatSum
	twoStacks
	values   *tape.Tape[float64]
	running  float64
	suffixes suffixes[float64]
}

func newSlidingFloatSum(env *exec.Env, sum *floatSum) *slidingFloatSum {
	s := &slidingFloatSum{floatSum: sum, values: tape.New[float64](env, 0)}
	s.suffixes = suffixes[float64]{env: env, foldBack: s.foldBack, join: func(a, b float64) float64 { return a + b }}
	return s
}

func (s *slidingFloatSum) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, s.source.column)
	copy(s.values.Extend(columns[0].Len, keep), in.floats(columns[0]))
}

func (s *slidingFloatSum) spill(keep int, _ bool) { s.values.Spill(keep) }

func (s *slidingFloatSum) slide(starts, ends []int) {
	sum, recent := s.running, s.values.Recent()
	for i, start := range starts {
		restart, from := s.move(start, ends[i], shortFrame)
		if restart {
			if sum = 0; start < s.pivot {
				s.suffixes.reset(start, s.pivot)
			}
		}
		if from < recent.First {
			sum = s.addSpilled(sum, from, ends[i])
		} else {
			sum = addAll(sum, recent.Range(from, ends[i]))
		}
		if s.sums[i] = sum; start < s.pivot {
			s.sums[i] += s.suffixes.at(start)
		}
	}
	s.running = sum
}

func addAll(sum float64, values []float64) float64 {
	for _, value := range values {
		sum += value
	}
	return sum
}

func (s *slidingFloatSum) addSpilled(sum float64, from, to int) float64 {
	for from < to {
		values := s.values.Piece(tape.Upper, from, to)
		sum, from = addAll(sum, values), from+len(values)
	}
	return sum
}

func (s *slidingFloatSum) foldBack(c tape.Cursor, folds []float64, from int, sum float64) {
	for i, value := range slices.Backward(s.values.Range(c, from, from+len(folds))) {
		sum += value
		folds[i] = sum
	}
}

// slidingExtreme finds the largest value as the smallest of the complements.
type slidingExtreme struct {
	*integerExtreme
	twoStacks
	flipped  *tape.Tape[int64]
	running  int64
	suffixes suffixes[int64]
}

func newSlidingExtreme(env *exec.Env, extreme *integerExtreme) *slidingExtreme {
	e := &slidingExtreme{integerExtreme: extreme, flipped: tape.New[int64](env, 0)}
	e.suffixes = suffixes[int64]{env: env, empty: math.MaxInt64, foldBack: e.foldBack, join: func(a, b int64) int64 { return min(a, b) }}
	return e
}

func (e *slidingExtreme) flip() int64 {
	if e.direction == largest {
		return -1
	}
	return 0
}

func (e *slidingExtreme) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, e.source.column)
	flipped, flip := e.flipped.Extend(columns[0].Len, keep), e.flip()
	for i, value := range in.integers(columns[0]) {
		flipped[i] = value ^ flip
	}
}

func (e *slidingExtreme) spill(keep int, _ bool) { e.flipped.Spill(keep) }

func (e *slidingExtreme) slide(starts, ends []int) {
	least, flip, recent := e.running, e.flip(), e.flipped.Recent()
	for i, start := range starts {
		restart, from := e.move(start, ends[i], tinyFrame)
		if restart {
			if least = math.MaxInt64; start < e.pivot {
				e.suffixes.reset(start, e.pivot)
			}
		}
		if from < recent.First {
			least = e.leastOfSpilled(least, from, ends[i])
		} else {
			least = leastOf(least, recent.Range(from, ends[i]))
		}
		if e.values[i] = least ^ flip; start < e.pivot {
			e.values[i] = min(least, e.suffixes.at(start)) ^ flip
		}
	}
	e.running = least
}

func leastOf(least int64, values []int64) int64 {
	for _, value := range values {
		least = min(least, value)
	}
	return least
}

func (e *slidingExtreme) leastOfSpilled(least int64, from, to int) int64 {
	for from < to {
		values := e.flipped.Piece(tape.Upper, from, to)
		least, from = leastOf(least, values), from+len(values)
	}
	return least
}

func (e *slidingExtreme) foldBack(c tape.Cursor, folds []int64, from int, least int64) {
	for i, value := range slices.Backward(e.flipped.Range(c, from, from+len(folds))) {
		least = min(least, value)
		folds[i] = least
	}
}

// A momentState has room for the widest buffer, that of a regression.
type momentState [covarianceWidth + varianceWidth]float64

type slidingMoments struct {
	*moments
	twoStacks
	width     int
	arguments []*tape.Tape[float64]
	running   momentState
	suffixes  suffixes[momentState]

	ranges         [][]float64
	earlier, later momentState
	laterFields    [][]float64 // later, as columns of one row
}

func newSlidingMoments(env *exec.Env, m *moments) *slidingMoments {
	s := &slidingMoments{moments: m, width: len(m.call.Buffer), ranges: make([][]float64, len(m.columns))}
	s.suffixes = suffixes[momentState]{env: env, foldBack: s.foldBack, join: s.join}
	for range m.call.Arguments {
		s.arguments = append(s.arguments, tape.New[float64](env, 0))
	}
	for i := range s.width {
		s.laterFields = append(s.laterFields, s.later[i:i+1])
	}
	return s
}

func (m *slidingMoments) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, m.call.Arguments...)
	for i, column := range columns {
		copy(m.arguments[i].Extend(column.Len, keep), in.floats(column))
	}
}

func (m *slidingMoments) spill(keep int, _ bool) {
	for _, values := range m.arguments {
		values.Spill(keep)
	}
}

func (m *slidingMoments) slide(starts, ends []int) {
	batchRows := m.suffixes.env.BatchRows
	for i, start := range starts {
		restart, from := m.move(start, ends[i], shortFrame)
		if restart {
			if m.running = (momentState{}); start < m.pivot {
				m.suffixes.reset(start, m.pivot)
			}
		}
		for ; from < ends[i]; from += batchRows {
			n := min(ends[i]-from, batchRows)
			m.read(tape.Upper, from, n)
			m.loop(m.running[:], m.width, vector.Zeros(n), m.ranges)
		}
		state := m.running
		if start < m.pivot {
			if state = m.suffixes.at(start); ends[i] > m.pivot {
				state = m.join(state, m.running)
			}
		}
		copy(m.states[i*m.width:], state[:m.width])
	}
}

func (m *slidingMoments) read(c tape.Cursor, from, n int) {
	for i, values := range m.arguments {
		m.ranges[i] = values.Range(c, from, from+n)
	}
}

func (m *slidingMoments) join(earlier, later momentState) momentState {
	m.earlier, m.later = earlier, later
	m.merge(m.earlier[:], m.width, vector.Zeros(1), m.laterFields)
	return m.earlier
}

func (m *slidingMoments) foldBack(c tape.Cursor, folds []momentState, from int, after momentState) {
	m.read(c, from, len(folds))
	for i := len(folds) - 1; i >= 0; i-- {
		for column, values := range m.ranges {
			m.columns[column] = values[i:]
		}
		folds[i] = after
		m.loop(folds[i][:], m.width, vector.Zeros(1), m.columns)
		after = folds[i]
	}
}
