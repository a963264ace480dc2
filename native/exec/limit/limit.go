// Package limit owns LIMIT and OFFSET. It imports exec and vector.
package limit

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/vector"
)

type limit struct {
	input       exec.Operator
	skip, count int
}

// New returns an operator that skips offset rows and yields the next count. It does not pull again once it
// has them, so nothing after them is computed, and no failure there is raised.
func New(input exec.Operator, offset, count int) exec.Operator {
	return &limit{input: input, skip: offset, count: count}
}

func (l *limit) Next() *vector.Batch {
	for l.count > 0 {
		batch := l.input.Next()
		if batch == nil {
			break
		}
		skipped := min(l.skip, batch.Len)
		taken := min(l.count, batch.Len-skipped)
		l.skip, l.count = l.skip-skipped, l.count-taken
		if taken > 0 {
			return batch.Slice(skipped, skipped+taken)
		}
	}
	return nil
}
