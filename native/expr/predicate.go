package expr

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Conjuncts splits a condition at its ANDs, in Spark's order. Neighbours that cannot fail and read the same
// single column stay together, so that a dictionary answers them all in one lookup.
func Conjuncts(condition *Node) []*Node {
	if condition.name == "And" && (condition.mayFail || len(condition.columns) > 1) {
		return condition.Args
	}
	return []*Node{condition}
}

type predicate struct {
	*Pacer
	conjuncts []*Node
	// state has the buffers and the narrowed scope.
	state slot
	alive []bool
	spare []bool
	kept  []int32 // of a batch that is tested in pieces
}

// NewPredicate returns a task's state for a condition. A batch needs only the condition's Columns set.
func NewPredicate(env *exec.Env, condition *Node) exec.Predicate {
	return &predicate{Pacer: NewPacer(NewEvaluator(env), condition), conjuncts: Conjuncts(condition)}
}

func (p *predicate) Select(batch *vector.Batch) (rows []int32, err error) {
	test := func() { rows, err = p.test() }
	n := p.Run(batch, test)
	if n == batch.Len {
		return rows, err
	}
	p.kept = memory.Resize(p.env.Memory, p.kept, batch.Len)[:0]
	for first := 0; ; n = p.Run(batch.Slice(first, batch.Len), test) {
		for _, row := range rows {
			p.kept = append(p.kept, int32(first)+row)
		}
		if first += n; first == batch.Len || err != nil {
			return p.kept, err
		}
	}
}

// test drops a row at the first conjunct that is false or null there, as Spark's filter does.
func (p *predicate) test() (rows []int32, err error) {
	s, rows := p.root, vector.AllRows(p.root.len)
	// alive marks the rows of s that have passed so far. It is nil while all have.
	var alive []bool
	for _, conjunct := range p.conjuncts {
		if count := kernel.CountTrue(alive); alive != nil && worthNarrowing(conjunct, count, s.len) {
			if count == 0 {
				return rows[:0], err
			}
			rows, alive = p.survivors(rows, alive), nil
			s = p.root.narrow(&p.state, rows)
		}
		v := s.eval(conjunct)
		if isAlways(v, true) {
			continue
		}
		failed := firstFailure(v.Failures, alive)
		if alive == nil {
			// The mask may be v's own, which lasts as long as s does.
			alive = trueRows(resize(s, &p.alive), v)
		} else {
			kernel.And(p.alive, alive, trueRows(resize(s, &p.spare), v))
			alive = p.alive
		}
		if failed >= 0 {
			// A failed row is null, so alive is not v's own.
			err = v.Failures[failed]
			clear(alive[failed:])
		}
	}
	if alive != nil {
		rows = p.survivors(rows, alive)
	}
	return rows, err
}

// survivors alternates between two buffers, because the rows in hand are in the other.
func (p *predicate) survivors(rows []int32, alive []bool) []int32 {
	buffers := &p.state.rows
	buffers[0], buffers[1] = buffers[1], buffers[0]
	return pick(resize(p.root, &buffers[0]), rows, alive, true)
}

func firstFailure(failures []error, alive []bool) int {
	for row, failure := range failures {
		if failure != nil && (alive == nil || alive[row]) {
			return row
		}
	}
	return -1
}
