package join

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A carry takes a flag for each probe row from one part of a build side to the next. They are on disk, since a
// partition may have any number of rows.
type carry struct {
	env              *exec.Env
	earlier, written *spill.Run // earlier is nil in the first part
	reader           exec.Operator
	unread           []bool
}

// turn starts a pass over the flags that the pass before wrote.
func (c *carry) turn() {
	if c.earlier != nil {
		c.earlier.Remove()
	}
	c.earlier, c.written, c.unread = c.written, spill.NewRun(c.env, []*vector.Type{markType}), nil
	if c.earlier != nil {
		c.reader = c.earlier.Open()
	}
}

func (c *carry) read(flags []bool) {
	if c.earlier == nil {
		clear(flags)
		return
	}
	for len(flags) > 0 {
		if len(c.unread) == 0 {
			c.unread = vector.Values[bool](c.reader.Next().Columns[0])
		}
		n := copy(flags, c.unread)
		flags, c.unread = flags[n:], c.unread[n:]
	}
}

func (c *carry) write(flags []bool) {
	column := markColumn(flags)
	c.written.Append(&vector.Batch{Columns: []*vector.Vector{&column}, Len: len(flags)})
}

func markColumn(marks []bool) vector.Vector {
	return vector.Vector{Type: markType, Len: len(marks), Width: 1, Data: memory.Cast[byte](marks)}
}
