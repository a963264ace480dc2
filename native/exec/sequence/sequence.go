// Package sequence owns the source of Spark's range. It imports exec and vector.
package sequence

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
)

type sequence struct {
	env              *exec.Env
	next, step, left int64
	values           *vector.Builder
	out              vector.Batch
}

// New returns an operator that yields count numbers, from first on and step apart.
func New(env *exec.Env, first, step, count int64) exec.Operator {
	values := vector.NewBuilder(env.Memory, vector.Of(vector.Int64))
	return &sequence{
		env: env, next: first, step: step, left: count, values: values,
		out: vector.Batch{Columns: []*vector.Vector{&values.Vector}},
	}
}

func (s *sequence) Next() *vector.Batch {
	if s.left <= 0 {
		return nil
	}
	s.out.Len = int(min(s.left, int64(s.env.BatchRows)))
	values, next, step := vector.Start[int64](s.values, s.out.Len), s.next, s.step
	for i := range values {
		values[i] = next
		next += step
	}
	s.next, s.left = next, s.left-int64(s.out.Len)
	return &s.out
}
