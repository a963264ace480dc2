package text

import (
	"cmp"
	"slices"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func concat(c *expr.Call) {
	parts := make([][]vector.View, len(c.Args))
	for i := range parts {
		parts[i] = views(c, i)
	}
	out := expr.NewTexts(c)
	for row := range out.Views {
		length := 0
		for _, part := range parts {
			length += part[row].Len()
		}
		if length > maxBytes {
			c.Defer(row)
			continue
		}
		room, ok := out.Room(length)
		if !ok {
			return
		}
		for _, part := range parts {
			room = kernel.AppendShort(room, part[row].Bytes())
		}
		out.Keep(row, room)
	}
}

// joined is an argument of concat_ws: a string or an array of them.
type joined struct {
	*vector.Vector
	texts []vector.View
	nulls []bool // of texts
}

// span returns which of texts a row has.
func (j *joined) span(row int) (from, to int) {
	switch {
	case j.IsNull(row):
		return 0, 0
	case j.Offsets == nil:
		return row, row + 1
	default:
		return int(j.Offsets[row]), int(j.Offsets[row+1])
	}
}

func join(c *expr.Call) {
	parts := make([]joined, len(c.Args)-1)
	for i := range parts {
		texts := c.Arg(i + 1)
		if parts[i].Vector = texts; texts.Offsets != nil {
			texts = texts.Children[0]
		}
		parts[i].texts, parts[i].nulls = vector.Values[vector.View](texts), texts.Nulls
	}
	separators, out := views(c, 0), expr.NewTexts(c)
	for row := range out.Views {
		separator, bound := separators[row].Bytes(), 0
		for i := range parts {
			for at, to := parts[i].span(row); at < to; at++ {
				bound += parts[i].texts[at].Len() + len(separator)
			}
		}
		if bound > maxBytes {
			c.Defer(row)
			continue
		}
		room, ok := out.Room(bound)
		if !ok {
			return
		}
		for i := range parts {
			part := &parts[i]
			for at, to := part.span(row); at < to; at++ {
				if part.nulls == nil || !part.nulls[at] {
					room = kernel.AppendShort(kernel.AppendShort(room, part.texts[at].Bytes()), separator)
				}
			}
		}
		out.Keep(row, room[:max(len(room)-len(separator), 0)])
	}
	copyNulls(c)
}

// joinFailure follows Spark in computing the separator last if there are arrays.
func joinFailure(args []*vector.Vector, row int) error {
	if slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.Type.Kind == vector.Array }) {
		return cmp.Or(firstFailure(row, args[1:]...), firstFailure(row, args[0]))
	}
	return firstFailure(row, args...)
}

func overlay(c *expr.Call, u unit) {
	texts, patches, positions, lengths := views(c, 0), views(c, 1), expr.Values[int32](c, 2), expr.Values[int32](c, 3)
	out := expr.NewTexts(c)
	for row := range texts {
		text, patch, length := texts[row].Bytes(), patches[row].Bytes(), lengths[row]
		if length < 0 {
			length = int32(u.count(patch))
		}
		head, hasHead := u.slice(text, 1, positions[row]-1)
		tail, hasTail := u.slice(text, positions[row]+length, 1<<31-1)
		size := len(head) + len(patch) + len(tail)
		if !hasHead || !hasTail || size > maxBytes {
			c.Defer(row)
			continue
		}
		room, ok := out.Room(size)
		if !ok {
			return
		}
		out.Keep(row, kernel.AppendShort(kernel.AppendShort(kernel.AppendShort(room, head), patch), tail))
	}
}
