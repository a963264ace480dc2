package expr

import "github.com/gluten-go/gluten-go/native/exec"

type (
	scope struct{}
	slot  struct{}
	// Call is one batch of work for a kernel.
	Call struct{}
)

// Conjuncts splits a condition at its ANDs, in Spark's order. Neighbours that cannot fail and read the same
// single column stay together, so that a dictionary answers them all in one lookup.
func Conjuncts(*Node) []*Node { panic("not built") }

// NewPredicate returns a task's state for a condition. A batch needs only the condition's Columns set.
func NewPredicate(*exec.Env, *Node) exec.Predicate { panic("not built") }
