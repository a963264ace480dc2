package regex

import (
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// lists writes a result of arrays, or of maps, whose strings are parts of the arguments.
type lists struct {
	call *expr.Call
	// views are the elements or the keys, of which the first count are written.
	views []vector.View
	count int
}

func newLists(c *expr.Call) lists {
	c.Out.Extend(c.Len)
	return lists{call: c}
}

// add appends an element. If it returns false, the kernel must return at once, as after Call.Affords.
func (l *lists) add(text []byte) bool {
	if l.count == len(l.views) && !l.grow() {
		return false
	}
	l.views[l.count] = vector.ViewOf(text)
	l.count++
	return true
}

func (l *lists) grow() bool {
	fields, more := l.call.Out.Fields, max(l.count/4, l.call.Len)
	if !l.call.Affords(more * len(fields) * vector.String.Width()) {
		return false
	}
	for _, field := range fields {
		field.Extend(more)
	}
	l.views = vector.Values[vector.View](&fields[0].Vector)
	return true
}

// endRow gives a row the elements since the row before, or defers it.
func (l *lists) endRow(row int, isDecided bool) {
	if !isDecided {
		l.count = int(l.call.Out.Offsets[row])
		l.call.Defer(row)
	}
	l.call.Out.Offsets[row+1] = int32(l.count)
}

func (l *lists) finish() {
	for _, field := range l.call.Out.Fields {
		field.Vector = *field.Slice(0, l.count)
	}
}
