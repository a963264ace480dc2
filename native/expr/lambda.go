package expr

import (
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Lambda is a function that a call takes. Its body has a Compiler of its own, whose columns are the
// parameters and then the arguments that the call captures. The body is never volatile.
type Lambda struct {
	Body       *Node
	Parameters int
}

// A lambdaRun is a task's state for one lambda of a call.
type lambdaRun struct {
	*Pacer
	batch    vector.Batch
	captured []*vector.Vector
	selector *vector.Selector
	owners   []int32
}

// Apply resets a builder to a lambda's value for each row of the parameters, of which there may be any number.
// Each belongs to a row of the call, its owner, and the owners ascend. Apply returns the rows that failed,
// ascending: the kernel defers their owners, if Spark would have reached them. If ok is false, the kernel must
// return at once, as after Affords.
func (c *Call) Apply(lambda int, into *vector.Builder, owners []int32, parameters ...*vector.Vector) (failed []int32, ok bool) {
	s, run := c.scope, c.lambdaRun(lambda)
	var values *vector.Vector
	evaluate := func() { values = run.Evaluate(c.Lambdas[lambda].Body) }
	into.Reset()
	for bytes := 0; into.Len < len(owners); {
		s.env.CheckCancelled()
		first, end := into.Len, min(into.Len+min(run.rows, s.env.BatchRows), len(owners))
		run.batch.Columns, run.batch.Len = run.batch.Columns[:0], end-first
		for _, parameter := range parameters[:c.Lambdas[lambda].Parameters] {
			run.batch.Columns = append(run.batch.Columns, parameter.Slice(first, end))
		}
		run.batch.Columns = append(run.batch.Columns, run.capture(c, owners[first:end])...)
		run.Run(&run.batch, evaluate)
		s.abandoned = s.abandoned || run.abandoned
		// A kernel that applies a lambda in rounds keeps only the last, so just the largest counts.
		bytes += int(values.Footprint())
		if !c.Affords(max(bytes-c.applied, 0)) {
			return nil, false
		}
		c.applied = max(c.applied, bytes)
		into.Append(values, nil)
		for row, failure := range values.Failures {
			if failure != nil {
				failed = append(failed, int32(first+row))
			}
		}
	}
	return failed, true
}

func (c *Call) lambdaRun(lambda int) *lambdaRun {
	if s := c.scope; c.runs == nil {
		for _, each := range c.Lambdas {
			e := NewEvaluator(s.env)
			e.speculative, e.interpreted = s.speculative, true
			c.runs = append(c.runs, &lambdaRun{Pacer: NewPacer(e, each.Body), selector: vector.NewSelector(s.env.Memory)})
		}
	}
	return c.runs[lambda]
}

// capture returns the captured arguments as dictionaries. Each has just the owners' range for entries, so that
// a function of one can run once per owner.
func (r *lambdaRun) capture(c *Call, owners []int32) []*vector.Vector {
	if c.Captures == 0 {
		return nil
	}
	first, last := owners[0], owners[len(owners)-1]
	r.captured = r.captured[:0]
	for i := len(c.Args) - c.Captures; i < len(c.Args); i++ {
		r.captured = append(r.captured, c.Encoded(i).Slice(int(first), int(last)+1))
	}
	r.owners = memory.Resize(c.Account(), r.owners, len(owners))
	for i, owner := range owners {
		r.owners[i] = owner - first
	}
	return r.selector.Select(r.captured, r.owners)
}
