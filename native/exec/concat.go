package exec

import "github.com/gluten-go/gluten-go/native/vector"

type concat struct {
	next    func() Operator
	current Operator
}

// Concat yields the batches of each operator that next returns, until it returns nil.
func Concat(next func() Operator) Operator { return &concat{next: next} }

func (c *concat) Next() *vector.Batch {
	for {
		if c.current == nil {
			if c.current = c.next(); c.current == nil {
				return nil
			}
		}
		if batch := c.current.Next(); batch != nil {
			return batch
		}
		c.current = nil
	}
}
