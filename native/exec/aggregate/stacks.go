package aggregate

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/memory"
)

// twoStacks folds frames with an operation that cannot be undone. A frame is cut at a pivot: the values
// after it are in one running state, and each position before it has the fold from there to the pivot.
// When a frame starts past the pivot, the pivot jumps ahead, so each value is folded three times at most.
// Frames that start at the pivot, as anchored ones all do, are folded in row order.
type twoStacks struct{ pivot, reached int }

// move steps to a frame. The caller then resets the running state if restart is set, computes the folds
// of start:pivot if it also starts before the pivot, and adds from:end to the running state.
// A frame of up to short values, which is at most tape.LookBehind, is folded anew.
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

// suffixes has the folds from ascending positions to a pivot. It holds those of one piece of a batch's length
// and a state for each other piece, and reads values only forwards, so they may be on disk.
type suffixes[S any] struct {
	env   *exec.Env
	empty S
	// foldBack sets each folds[i] to after with the positions from+i:from+len(folds) folded in.
	foldBack func(c tape.Cursor, folds []S, from int, after S)
	join     func(earlier, later S) S

	origin, end int
	afters      []S // for each piece, the fold of the later ones
	first       int
	folds       []S // from first to the end of its piece
}

// reset begins on the positions start:pivot.
func (s *suffixes[S]) reset(start, pivot int) {
	size := s.env.BatchRows
	pieces := (pivot - start + size - 1) / size
	s.origin, s.end, s.afters = start, pivot, memory.Resize(s.env.Memory, s.afters, pieces)
	for i := 1; i < pieces; i++ {
		s.env.CheckCancelled()
		s.fill(tape.Survey, start+i*size, s.empty)
		s.afters[i-1] = s.folds[0]
	}
	s.afters[pieces-1] = s.empty
	for i := pieces - 3; i >= 0; i-- {
		s.afters[i] = s.join(s.afters[i], s.afters[i+1])
	}
	s.fill(tape.Lower, start, s.afters[0])
}

func (s *suffixes[S]) fill(c tape.Cursor, from int, after S) {
	size := s.env.BatchRows
	s.first, s.folds = from, memory.Resize(s.env.Memory, s.folds, min(size-(from-s.origin)%size, s.end-from))
	s.foldBack(c, s.folds, from, after)
}

// at returns the fold from start to the pivot.
func (s *suffixes[S]) at(start int) S {
	if start-s.first >= len(s.folds) {
		s.fill(tape.Lower, start, s.afters[(start-s.origin)/s.env.BatchRows])
	}
	return s.folds[start-s.first]
}
