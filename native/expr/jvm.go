package expr

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// jvmCall is what a call needs in order to have Spark compute rows.
type jvmCall struct {
	args     []*vector.Vector
	selector *vector.Selector
	results  *vector.Builder
	part     *vector.Builder // of the results, where they cross in several
	// failed says that the call's result has failures of its own, and not just those of a returned argument.
	failed bool
}

// delegate has Spark compute all rows but the skipped, for a function with no kernel.
func (s *scope) delegate(sl *slot, skipped []bool) {
	rows := vector.AllRows(s.len)
	if skipped != nil {
		rows = kernel.Positions(resize(s, &sl.rows[0]), skipped, false)
	}
	if len(rows) < s.len {
		sl.call.Out.AppendNulls(s.len)
	}
	if len(rows) > 0 {
		s.askSpark(sl, rows, exec.JVMRows)
	}
}

func (s *scope) resolveDeferred(sl *slot) {
	if s.speculative {
		s.abandoned = true
		return
	}
	// Vectors point to these rows, so they go where the slack past their end may be read.
	rows := resize(s, &sl.rows[0])
	s.askSpark(sl, rows[:copy(rows, sl.call.deferred)], exec.DeferredRows)
}

// askSpark replaces some rows of the call's result, ascending, by those of its Catalyst expression.
func (s *scope) askSpark(sl *slot, rows []int32, metric exec.Metric) {
	c := sl.call
	if c.jvm == nil {
		c.jvm = &jvmCall{selector: vector.NewSelector(s.env.Memory), results: vector.NewBuilder(s.env.Memory, c.Type)}
	}
	jvm := c.jvm
	jvm.args = jvm.args[:0]
	for _, arg := range c.Args {
		jvm.args = append(jvm.args, s.eval(arg))
	}
	args := &vector.Batch{Columns: jvm.args, Len: len(rows)}
	if len(rows) < s.len {
		args.Columns = jvm.selector.Select(jvm.args, rows)
	}
	s.evaluateInJVM(c, args)
	s.env.Node[metric] += int64(len(rows))
	jvm.failed = jvm.results.Failures != nil
	if len(rows) == s.len {
		c.result = &jvm.results.Vector
		return
	}
	merged := s.startMerging(sl)
	merged.set(vector.AllRows(s.len), c.result)
	merged.set(rows, &jvm.results.Vector)
	c.result = merged.finish()
}

// evaluateInJVM gives the call's JVM results a row for each of args.
func (s *scope) evaluateInJVM(c *Call, args *vector.Batch) {
	results := c.jvm.results
	results.Reset()
	if !s.abandoned {
		s.upcall(c, args, results)
	}
	for results.Len < args.Len {
		if s.strain(); s.abandoned {
			results.AppendNulls(args.Len - results.Len)
			results.Failures = nil
			return
		}
		if c.jvm.part == nil {
			c.jvm.part = vector.NewBuilder(s.env.Memory, c.Type)
		}
		first, part := results.Len, c.jvm.part
		part.Reset()
		s.upcall(c, args.Slice(first, args.Len), part)
		results.Append(&part.Vector, nil)
		if part.Failures != nil || results.Failures != nil {
			results.Failures = append(results.Failures, make([]error, results.Len-len(results.Failures))...)
			copy(results.Failures[first:], part.Failures)
		}
	}
}

func (s *scope) upcall(c *Call, args *vector.Batch, into *vector.Builder) {
	s.env.CheckCancelled()
	s.env.Host.Evaluate(c.Catalyst, args, into)
	s.env.Node[exec.Upcalls]++
	if c.Type.Kind.IsVariable() {
		s.affords(int(into.Footprint()))
	}
}
