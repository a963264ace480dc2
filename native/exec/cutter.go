package exec

import "github.com/gluten-go/gluten-go/native/vector"

// A Cutter hands out a batch in pieces whose flat copies stay within the BatchLimit. An operator needs one if
// its dictionaries can repeat a large value. The zero Cutter is empty.
type Cutter struct {
	batch *vector.Batch
	taken int
}

// Start begins on a batch, which may be nil.
func (c *Cutter) Start(batch *vector.Batch) { c.batch, c.taken = batch, 0 }

// Next returns the next piece, or nil. It measures only the columns from:to, since the others are bounded.
func (c *Cutter) Next(env *Env, from, to int) *vector.Batch {
	if c.batch == nil {
		return nil
	}
	rest := c.batch.Slice(c.taken, c.batch.Len)
	n := vector.RowsWithin(rest.Columns[from:to], rest.Len, env.BatchLimit())
	if c.taken += n; n == rest.Len {
		c.batch = nil
	}
	return rest.Slice(0, n)
}
