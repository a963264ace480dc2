package expr

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/vector"
)

// A Pacer evaluates a batch in pieces, where the results for all of it would be too large. Nothing says in
// advance what an expression will make of a row, so it tries, and starts again on fewer rows. A volatile
// expression cannot run twice, and so starts on few.
type Pacer struct {
	*Evaluator
	mayRetry       bool
	rows, mostRows int
	isSettled      bool // whether a piece has been too large
}

// NewPacer returns the pacer of an evaluator that computes some expressions.
func NewPacer(e *Evaluator, expressions ...*Node) *Pacer {
	var computed []*vector.Type
	for _, node := range expressions {
		if node.kind != columnNode {
			computed = append(computed, node.Type)
		}
	}
	p := &Pacer{Evaluator: e, mayRetry: !slices.ContainsFunc(expressions, (*Node).IsVolatile)}
	p.mostRows = min(max(e.allowance()/vector.FixedBytes(computed), 1), vector.MaxRows)
	if p.rows = p.mostRows; !p.mayRetry && slices.ContainsFunc(expressions, func(n *Node) bool { return n.grows }) {
		p.rows = 1
	}
	return p
}

// Run starts the evaluator on the first rows of a batch and calls evaluate, perhaps more than once. It returns
// the number of rows of the last call, which is the only one whose values count.
func (p *Pacer) Run(batch *vector.Batch, evaluate func()) int {
	for {
		n := min(p.rows, batch.Len)
		p.Start(batch.Slice(0, n))
		p.tentative = p.mayRetry && n > 1
		evaluate()
		switch {
		case p.strained:
			p.rows, p.isSettled = max(n/4, 1), true
		case n < p.rows:
		case p.isSettled:
			p.rows = min(n+n/16+1, p.mostRows)
		default:
			p.rows = min(4*n, p.mostRows)
		}
		// Fewer rows are no help where a speculative row was deferred.
		if !p.abandoned || !p.strained || n == 1 {
			return n
		}
	}
}

// allowance is how many bytes of strings and elements the expressions may make of one set of rows.
func (e *Evaluator) allowance() int { return 2 * e.env.BatchLimit() }

// affords counts bytes that are about to be made. If it returns false, the rows' values no longer matter.
func (e *Evaluator) affords(bytes int) bool {
	if e.produced += bytes; e.produced > e.allowance() {
		e.strain()
	}
	return !e.abandoned
}

func (e *Evaluator) strain() {
	e.strained = true
	e.abandoned = e.abandoned || e.tentative
}

// affordsCopy is affords for a flat copy of a vector, whose dictionary may repeat a large value.
func (e *Evaluator) affordsCopy(v *vector.Vector) bool {
	if v.Base != nil && vector.RowsWithin([]*vector.Vector{v}, v.Len, e.allowance()) < v.Len {
		e.strain()
		return !e.abandoned
	}
	return true
}

// Affords is how a kernel announces that its results take so many bytes of strings or elements. If it returns
// false, the kernel must return at once, and will be called again on fewer rows.
func (c *Call) Affords(bytes int) bool {
	if c.scope.affords(bytes) {
		return true
	}
	c.Out.Reset()
	c.Out.AppendNulls(c.Len)
	return false
}

// Flatten returns a vector as a flat one that lasts as long as the result. It may have the batch cut, and
// then gives nulls.
func (c *Call) Flatten(v *vector.Vector) *vector.Vector {
	if v.Base == nil {
		return v
	}
	flat := c.Builder(v.Type)
	if !v.Type.HasElements() || c.scope.affordsCopy(v) {
		flat.AppendBorrowed(v, nil)
	} else {
		flat.AppendNulls(v.Len)
	}
	return &flat.Vector
}

// AffordsCopies is Affords for results that hold copies of nested arguments.
func (c *Call) AffordsCopies() bool {
	for i := range c.Args {
		if v := c.Encoded(i); v.Type.Kind.IsNested() && !c.scope.affordsCopy(v) {
			return c.Affords(0)
		}
	}
	return true
}
