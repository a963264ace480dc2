package expr

import "github.com/gluten-go/gluten-go/native/vector"

// textBlock is how much room Texts takes at a time.
const textBlock = 32 << 10

// Texts writes a result of strings or binaries whose lengths are known only by an upper bound.
type Texts struct {
	// Views has an element per row. A kernel may also set one itself, as to a part of an argument.
	Views []vector.View

	call *Call
	free []byte
}

// NewTexts gives the call's result its rows, all empty.
func NewTexts(c *Call) Texts {
	views := Results[vector.View](c)
	clear(views)
	return Texts{Views: views, call: c}
}

// Room returns an empty buffer that takes n bytes or more, to append one result to and then Keep. What is not
// kept serves the next result. If ok is false, the kernel must return at once, as after Call.Affords.
func (t *Texts) Room(n int) (room []byte, ok bool) {
	if n > len(t.free) && !t.grow(n) {
		return nil, false
	}
	return t.free[:0], true
}

func (t *Texts) grow(n int) bool {
	// Twice the need keeps a run of generous bounds from wasting most of each block.
	size := max(n+min(n, 32*textBlock), min(textBlock, 64*t.call.Len))
	if !t.call.Affords(size) {
		return false
	}
	t.free = t.call.Out.Strings.Allocate(size)[:size:size]
	return true
}

// Keep makes a row's result what was appended to the last Room. Any other bytes are copied.
func (t *Texts) Keep(row int, text []byte) { t.Views[row] = t.View(text) }

// View is Keep for a string that goes elsewhere, such as into an array.
func (t *Texts) View(text []byte) vector.View {
	if len(text) == 0 || len(t.free) == 0 || &text[0] != &t.free[0] {
		return vector.CopyView(&t.call.Out.Strings, text)
	}
	if len(text) > vector.MaxInline {
		t.free = t.free[len(text):]
	}
	return vector.ViewOf(text)
}

// NestedTexts returns a Texts with no Views, for the strings inside a nested result.
func NestedTexts(c *Call) Texts { return Texts{call: c} }
