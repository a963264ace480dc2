package nested

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const tooLong = "a result longer than Spark allows"

func arrayFunctions() []expr.Function {
	const text = capability.String
	return []expr.Function{
		expr.Define("CreateArray", expr.Always(createArray), carried).Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("Slice", bindSlice, carried, capability.Int32, capability.Int32).Deferring("the start 0, and a negative length"),
		expr.Define("Reverse", expr.Always(reverse), anArray),
		expr.Define("Concat", expr.Always(concat), anArray).Repeating().Returning(anArray),
		expr.Define("Flatten", expr.Always(flatten), carried),
		expr.Define("ArraysZip", expr.Always(zip), carried).Repeating(),
		expr.Define("ArrayRepeat", expr.Always(repeat), carried, capability.Int32).WithNulls(expr.KernelSeesNulls).Deferring(tooLong),
		expr.Define("ArrayInsert", bindInsert, carried, capability.Int32, carried).Reading("legacyNegativeIndex").
			WithNulls(expr.KernelSeesLastNull).Deferring("the position 0, and " + tooLong),
		// From Spark 4.0, this is an ArrayInsert.
		expr.Define("ArrayAppend", expr.Always(appendItem), carried, carried).WithNulls(expr.KernelSeesNulls),
		expr.Define("ArrayJoin", bindJoin, anArray, text).Deferring(tooLong),
		expr.Define("ArrayJoin", bindJoin, anArray, text, text|capability.Literal).Deferring(tooLong),
	}
}

func createArray(c *expr.Call) {
	if arrays, ok := interleaved(c); ok {
		arrays.give(c, nil)
	}
}

// interleaved makes each row's list of its arguments, which go to the result's parts in turn.
func interleaved(c *expr.Call) (l lists, ok bool) {
	types := c.Type.Children
	length := len(c.Args) / len(types)
	if !affordsElements(c, c.Len*length) || !c.AffordsCopies() {
		return l, false
	}
	l.offsets = newOffsets(c)
	positions := expr.Buffer[int32](c, c.Len*length)
	for row := range c.Len {
		l.offsets[row+1] = int32((row + 1) * length)
	}
	for i := range length {
		for row := range c.Len {
			positions[row*length+i] = int32(i*c.Len + row)
		}
	}
	for part, t := range types {
		pool, elements := c.Builder(t), c.Builder(t)
		for i := part; i < len(c.Args); i += len(types) {
			pool.AppendBorrowed(c.Encoded(i), nil)
		}
		elements.AppendBorrowed(&pool.Vector, positions)
		l.parts = append(l.parts, &elements.Vector)
	}
	return l, true
}

// giveRuns makes the result of one run for each row.
func giveRuns(c *expr.Call, r *runs, step int32, elements *vector.Vector, nulls []bool) {
	if positions, ok := r.positions(c, step); ok {
		offsets := newOffsets(c)
		copy(offsets, r.offsets)
		chosen(c, offsets, positions, elements).give(c, nulls)
	}
}

func bindSlice(site *expr.Site) expr.Kernel {
	start, _ := site.Args[1].Value.(int64)
	length, _ := site.Args[2].Value.(int64)
	site.NeverDefers = start != 0 && length > 0
	return slice
}

func slice(c *expr.Call) {
	arrays, lengths, r := spansOf(c, 0), expr.Values[int32](c, 2), newRuns(c, c.Len)
	for row, start := range expr.Values[int32](c, 1) {
		if start == 0 || lengths[row] < 0 {
			c.Defer(row)
		}
		size, place := arrays.ends[row]-arrays.starts[row], start-1
		if start < 0 {
			place = start + size
		}
		if place < 0 {
			place = size
		}
		r.add(arrays.starts[row]+place, max(min(lengths[row], size-place), 0))
	}
	giveRuns(c, r, 1, arrays.parts[0], nil)
}

func reverse(c *expr.Call) {
	arrays, r := spansOf(c, 0), newRuns(c, c.Len)
	for row, end := range arrays.ends {
		r.add(end-1, end-arrays.starts[row])
	}
	giveRuns(c, r, -1, arrays.parts[0], nil)
}

func repeat(c *expr.Call) {
	counts, r := c.Arg(1), newRuns(c, c.Len)
	for row, count := range vector.Values[int32](counts) {
		if counts.IsNull(row) || c.Skipped != nil && c.Skipped[row] {
			count = 0
		} else if count > mostElements {
			count = 0
			c.Defer(row)
		}
		r.add(int32(row), max(count, 0))
	}
	giveRuns(c, r, 0, c.Arg(0), counts.Nulls)
}

func concat(c *expr.Call) {
	if all, ok := concatenated(c, allLists(c, len(c.Args))...); ok {
		all.give(c, nil)
	}
}

func flatten(c *expr.Call) {
	outer, offsets := listsOf(c, 0), newOffsets(c)
	inner := outer.parts[0]
	first := inner.Offsets[0]
	for row, at := range outer.offsets {
		offsets[row] = inner.Offsets[at] - first
	}
	elements := inner.Children[0].Slice(int(first), int(inner.Offsets[inner.Len]))
	lists{offsets: offsets}.with(elements).give(c, outer.holdingNull(c))
}

func zip(c *expr.Call) {
	if all, ok := zipped(c, allLists(c, len(c.Args))...); ok {
		all.with(&vector.Vector{Type: c.Type.Children[0], Len: all.total(), Children: all.parts}).give(c, nil)
	}
}

func bindInsert(site *expr.Site) expr.Kernel {
	// The position -1 is after the last element, or by the legacy rule before it.
	var last int64
	if site.Options["legacyNegativeIndex"] == "true" {
		last = -1
	}
	place, _ := site.Args[1].Value.(int64)
	site.NeverDefers = place != 0 && max(place, -place) <= mostElements
	return func(c *expr.Call) { insert(c, expr.Values[int32](c, 1), last) }
}

func appendItem(c *expr.Call) {
	places := expr.Scratch[int32](c)
	for row := range places {
		places[row] = -1
	}
	insert(c, places, 0)
}

// insert puts the last argument in each array, with nulls between them if its place is outside.
func insert(c *expr.Call, places []int32, last int64) {
	arrays, items, offsets, r := listsOf(c, 0), c.Arg(len(c.Args)-1), newOffsets(c), newRuns(c, 4*c.Len)
	firstItem := int32(arrays.total())
	for row, place := range places {
		if c.Skipped != nil && c.Skipped[row] {
			place = 1
		} else if place == 0 || place > mostElements || place < -mostElements {
			place = 1
			c.Defer(row)
		}
		start, size := arrays.offsets[row], int64(arrays.length(row))
		at := int64(place) - 1
		if place < 0 {
			at += size + 2 + last
		}
		before := int32(min(max(at, 0), size))
		r.add(start, before)
		if at > size {
			r.add(missing, int32(at-size))
		}
		r.add(firstItem+int32(row), 1)
		if at < 0 {
			r.add(missing, int32(-at))
		}
		offsets[row+1] = r.add(start+before, int32(size)-before)
	}
	if positions, ok := r.positions(c, 1); ok {
		elements := c.Flatten(pickedOrNull(c, pooled(c, arrays.parts[0], items), positions))
		lists{offsets: offsets}.with(elements).give(c, c.Encoded(0).Nulls)
	}
}

// bindJoin leaves null elements out, unless a third argument replaces them.
func bindJoin(site *expr.Site) expr.Kernel {
	replaces := len(site.Args) > 2
	return func(c *expr.Call) {
		arrays, delimiters, texts := listsOf(c, 0), expr.Values[vector.View](c, 1), expr.NewTexts(c)
		views, nulls := vector.Values[vector.View](arrays.parts[0]), arrays.parts[0].Nulls
		var replacement vector.View
		if replaces {
			replacement = expr.Values[vector.View](c, 2)[0]
		}
		pieces := expr.Buffer[vector.View](c, 2*int(arrays.longest()))
		for row, delimiter := range delimiters {
			n, size := 0, -delimiter.Len()
			for at := arrays.offsets[row]; at < arrays.offsets[row+1]; at++ {
				piece := views[at]
				if nulls != nil && nulls[at] {
					if piece = replacement; !replaces {
						continue
					}
				}
				pieces[n], pieces[n+1] = piece, delimiter
				n, size = n+2, size+piece.Len()+delimiter.Len()
			}
			if size > mostElements {
				c.Defer(row)
			} else if n > 0 {
				room, ok := texts.Room(size + memory.Slack)
				if !ok {
					return
				}
				vector.Concatenate(room[:size], pieces[:n-1])
				texts.Keep(row, room[:size])
			}
		}
	}
}
