// Package tape owns long sequences that are read near a few advancing positions, as a window's frames are.
// It imports spill, besides what exec does.
//
// The latest part of a sequence is in memory, and what has been spilled is read back a page at a time.
package tape

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Cursor is one series of reads. Going back costs it a pass over a spill file.
type Cursor int

// The cursors are named after their usual places in a frame.
const (
	Lower Cursor = iota
	Upper
	Inner
	Survey
)

// LookBehind is how far a cursor of a Tape can go back for free.
const LookBehind = 32

// A Tape is a sequence of values that hold no pointer.
type Tape[T any] struct {
	recent  memory.FIFO[T]
	env     *exec.Env
	shelf   *spill.Shelf // nil until the first spill
	windows [spill.ShelfReaders]memory.FIFO[T]
}

// New returns an empty tape whose positions begin at first.
func New[T any](env *exec.Env, first int) *Tape[T] {
	return &Tape[T]{env: env, recent: memory.FIFO[T]{First: first}}
}

// End returns the position of the next value.
func (t *Tape[T]) End() int { return t.recent.End() }

// Extend adds n values for the caller to write at once. Those before keep are done with.
func (t *Tape[T]) Extend(n, keep int) []T {
	if t.shelf != nil {
		t.shelf.Drop(keep)
	}
	return t.recent.Extend(t.env.Memory, n, max(keep, t.recent.First))
}

// Recent returns the values in memory, which a hot loop can read with no call.
func (t *Tape[T]) Recent() memory.FIFO[T] { return t.recent }

// At returns the value at a position.
func (t *Tape[T]) At(c Cursor, position int) T {
	if position < t.recent.First {
		return t.readBack(c, position, position+1)[0]
	}
	return t.recent.Values[position-t.recent.First]
}

// Range returns the values from:to, which should be about a batch at most. They are valid until the cursor is
// next used or the tape changes.
func (t *Tape[T]) Range(c Cursor, from, to int) []T {
	if from < t.recent.First {
		return t.readBack(c, from, to)
	}
	return t.recent.Range(from, to)
}

// Piece is Range for any distance, of which it may return only a first part.
func (t *Tape[T]) Piece(c Cursor, from, to int) []T {
	if from < t.recent.First {
		return t.readBack(c, from, min(to, from+t.env.BatchRows))
	}
	return t.recent.Range(from, to)
}

func (t *Tape[T]) readBack(c Cursor, from, to int) []T {
	window := &t.windows[c]
	if from < window.First || from > window.End() {
		window.Values, window.First = window.Values[:0], from
	}
	for window.End() < to {
		part := t.partFrom(c, window.End())
		part = part[:min(len(part), t.env.BatchRows)]
		copy(window.Extend(t.env.Memory, len(part), max(window.First, from-LookBehind)), part)
	}
	return window.Range(from, to)
}

func (t *Tape[T]) partFrom(c Cursor, position int) []T {
	if position >= t.recent.First {
		return t.recent.Range(position, t.End())
	}
	page, row := t.shelf.Page(int(c), position)
	offsets, words := page.Columns[0].Offsets, page.Columns[0].Children[0]
	return memory.Cast[T](words.Data[int(offsets[row])*words.Width : int(offsets[page.Len])*words.Width])
}

// Spill frees the tape's memory, unless it has only a batch of values from keep on.
func (t *Tape[T]) Spill(keep int) {
	first := max(keep, t.recent.First)
	old, live := t.recent.Values, t.recent.Range(first, t.End())
	switch {
	case len(live) > t.env.BatchRows:
		t.write(first, live)
		t.recent = memory.FIFO[T]{First: t.End()}
	case cap(old) > 4*vector.MaxRows:
		t.recent = memory.FIFO[T]{First: first}
		copy(t.recent.Extend(t.env.Memory, len(live), first), live)
	default:
		return
	}
	memory.Free(t.env.Memory, old)
}

// write stores each value as an array of words.
func (t *Tape[T]) write(first int, values []T) {
	size, word := len(memory.Cast[byte](values[:1])), vector.Int64
	if size%word.Width() != 0 {
		word = vector.Int8
	}
	array, width := vector.Of(vector.Array, vector.Of(word)), word.Width()
	if t.shelf == nil {
		t.shelf = spill.NewShelf(t.env, []*vector.Type{array})
	}
	offsets := memory.Make[int32](t.env.Memory, t.env.BatchRows+1)
	defer memory.Free(t.env.Memory, offsets)
	for i := range offsets {
		offsets[i] = int32(i * size / width)
	}
	for chunk := range slices.Chunk(values, t.env.BatchRows) {
		t.env.CheckCancelled()
		n := len(chunk)
		words := &vector.Vector{Type: array.Children[0], Len: n * size / width, Width: width, Data: memory.Cast[byte](chunk)}
		column := &vector.Vector{Type: array, Len: n, Offsets: offsets[:n+1], Children: []*vector.Vector{words}}
		t.shelf.Append(first, &vector.Batch{Columns: []*vector.Vector{column}, Len: n})
		first += n
	}
}
