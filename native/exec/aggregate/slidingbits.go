package aggregate

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
)

type slidingBits struct {
	*bitwise
	twoStacks
	values   *tape.Tape[int64]
	running  int64
	suffixes suffixes[int64]
}

func newSlidingBits(env *exec.Env, b *bitwise) *slidingBits {
	s := &slidingBits{bitwise: b, values: tape.New[int64](env, 0)}
	s.suffixes = suffixes[int64]{env: env, empty: b.start, foldBack: s.foldBack, join: b.join}
	return s
}

func (s *slidingBits) push(in *input, skip []bool, keep int) {
	columns, _ := in.takeUnless(skip, s.source.column)
	copy(s.values.Extend(columns[0].Len, keep), in.integers(columns[0]))
}

func (s *slidingBits) spill(keep int, _ bool) { s.values.Spill(keep) }

func (s *slidingBits) slide(starts, ends []int) {
	for i, start := range starts {
		restart, from := s.move(start, ends[i], tinyFrame)
		if restart {
			if s.running = s.start; start < s.pivot {
				s.suffixes.reset(start, s.pivot)
			}
		}
		for from < ends[i] {
			values := s.values.Piece(tape.Upper, from, ends[i])
			for _, value := range values {
				s.running = s.join(s.running, value)
			}
			from += len(values)
		}
		if s.words[i] = s.running; start < s.pivot {
			s.words[i] = s.join(s.suffixes.at(start), s.running)
		}
	}
}

func (s *slidingBits) foldBack(c tape.Cursor, folds []int64, from int, after int64) {
	for i, value := range slices.Backward(s.values.Range(c, from, from+len(folds))) {
		after = s.join(value, after)
		folds[i] = after
	}
}
