// Package join owns the joins. It imports hashtable, spill and sort, besides what exec does.
//
// There is one algorithm: index the build side, find each probe row's candidates, and test the condition on
// them. A nested-loop join has no keys, a range narrows the candidates by binary search, and a merge join
// does all this on a window of its inputs at a time.
//
// Any kind of join can build either side. Output columns are dictionaries over the probe batch and the
// build table, so a chain of joins copies no value.
package join

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Kind says what a join yields. All but Inner and Full single out one side, which is kept.
type Kind int

// The kinds.
const (
	Inner  Kind = iota
	Full        // pairs, and the unmatched rows of both sides
	Outer       // pairs, and the kept side's unmatched rows
	Single      // Outer, but a second match of a kept row is an error
	Semi        // the kept side's matched rows
	Anti        // the kept side's unmatched rows
	Mark        // all the kept side's rows, and whether each matched
)

// The sides, as positions in Spec's arrays.
const (
	Left = iota
	Right
)

// Spec is a join's plan.
type Spec struct {
	Kind        Kind
	Kept, Build int
	Types       [2][]*vector.Type
	Keys        [2][]int
	// Condition, if not nil, is over the left and then the right columns.
	Condition func(*exec.Env) exec.Predicate
	// Range, if not nil, is implied by Condition.
	Range *Range
	// NullAware makes an Anti join that keeps its probe side mean NOT IN.
	NullAware bool
	// SharingKey, if not empty, says that the build side reads BroadcastPort and is built once per executor.
	// Such a join keeps the order of its probe side.
	SharingKey    string
	BroadcastPort int
}

// OutputTypes returns the types of the columns that the join yields.
func (s *Spec) OutputTypes() []*vector.Type {
	switch {
	case s.yieldsPairs():
		return slices.Concat(s.Types[Left], s.Types[Right])
	case s.Kind == Mark:
		return append(slices.Clone(s.Types[s.Kept]), markType)
	default:
		return s.Types[s.Kept]
	}
}

var markType = vector.Of(vector.Bool)

func (s *Spec) probe() int { return 1 - s.Build }

func (s *Spec) yieldsPairs() bool { return s.Kind < Semi }

// keeps reports whether it matters which of a side's rows matched.
func (s *Spec) keeps(side int) bool { return s.Kind == Full || s.Kind != Inner && s.Kept == side }

// yieldsUnmatched reports whether a side's rows come out also when they match nothing.
func (s *Spec) yieldsUnmatched(side int) bool { return s.keeps(side) && s.Kind != Semi }

// origin returns the side and position of an output column, or false for the mark.
func (s *Spec) origin(column int) (side, position int, found bool) {
	switch {
	case !s.yieldsPairs():
		return s.Kept, column, column < len(s.Types[s.Kept])
	case column < len(s.Types[Left]):
		return Left, column, true
	default:
		return Right, column - len(s.Types[Left]), true
	}
}

func keysOf(dst, batch *vector.Batch, columns []int) *vector.Batch {
	*dst = vector.Batch{Columns: vector.Pick(dst.Columns, batch.Columns, columns), Len: batch.Len}
	return dst
}
