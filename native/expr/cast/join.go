package cast

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A style is how an array, a map or a struct is written, given the strings of its parts.
type style struct {
	open, close, null string
	// link stands between the children of one element.
	link string
}

func styleOf(kind vector.Kind, options map[string]string) *style {
	s := &style{open: options["leftBracket"], close: options["rightBracket"], null: options["nullString"], link: ","}
	switch kind {
	case vector.Array:
		s.open, s.close = "[", "]"
	case vector.Map:
		s.link = " ->"
	}
	return s
}

// join makes the workspace's result from the strings in its children.
func (s *style) join(c *expr.Call, w *Workspace, values *vector.Vector) {
	out := vector.Start[vector.View](w.out, values.Len)
	clear(out)
	w.result = w.out.Vector
	w.result.Nulls = values.Nulls
	origin, _ := span(values, 0, 0)
	bound := values.Len*(len(s.open)+len(s.close)) + s.bound(w.children)
	if !c.Affords(bound) {
		return
	}
	free := w.out.Strings.Allocate(bound)
	for row := range out {
		if values.IsNull(row) {
			continue
		}
		first, last := span(values, row, row+1)
		if text := s.write(free[:0], w.children, first-origin, last-origin); len(text) > math.MaxInt32 {
			w.leave(c, values, row)
		} else {
			out[row], free = vector.ViewOf(text), free[len(text):]
		}
	}
}

// bound returns the most bytes that all elements take.
func (s *style) bound(children []*vector.Vector) (bytes int) {
	for _, child := range children {
		bytes += child.Len * (len(s.link) + 1 + len(s.null))
		for _, view := range vector.Values[vector.View](child) {
			bytes += view.Len()
		}
	}
	return bytes
}

func (s *style) write(text []byte, children []*vector.Vector, first, last int) []byte {
	text = append(text, s.open...)
	for element := first; element < last; element++ {
		for i, child := range children {
			if i > 0 {
				text = append(text, s.link...)
			} else if element > first {
				text = append(text, ',')
			}
			isNull := child.IsNull(element)
			if (i > 0 || element > first) && (!isNull || s.null != "") {
				text = append(text, ' ')
			}
			if isNull {
				text = append(text, s.null...)
			} else {
				text = append(text, vector.Values[vector.View](child)[element].Bytes()...)
			}
		}
	}
	return append(text, s.close...)
}

func hasBinary(t *vector.Type) bool {
	return t.Kind == vector.Binary || slices.ContainsFunc(t.Children, hasBinary)
}

// bindPrettyString binds what Dataset.show prints, which has its own ways with binaries.
func bindPrettyString(site *expr.Site) expr.Kernel {
	converter := NewConverter(site.Args[0].Type, textType, site.Options)
	if converter == nil || hasBinary(site.Args[0].Type) {
		return nil
	}
	null := vector.CopyView(nil, []byte("NULL"))
	return func(c *expr.Call) {
		texts := converter.run(c)
		if texts == nil {
			return
		}
		out := expr.Results[vector.View](c)
		copy(out, vector.Values[vector.View](texts))
		for row, isNull := range texts.Nulls {
			if isNull {
				out[row] = null
			}
		}
	}
}
