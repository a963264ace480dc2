package cast

import (
	"slices"
	"sync"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/dates"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// valuesAtOnce keeps a leaf's intermediate vectors the size of a batch.
const valuesAtOnce = 4096

var textType = vector.Of(vector.String)

var leafCasts = sync.OnceValue(func() map[string][]expr.Function {
	ofDates := slices.DeleteFunc(dates.Functions(), func(f expr.Function) bool { return f.Name != "Cast" })
	return map[string][]expr.Function{"Cast": append(atomicCasts(), ofDates...)}
})

// A Converter casts whole vectors, of any depth, within a kernel. All tasks share it.
type Converter struct {
	to *vector.Type
	// leaf casts a type with no children. If there are no parts either, the values stay as they are.
	leaf  *expr.Node
	parts []*Converter
	style *style
}

// NewConverter returns the cast between two types, or nil if there is no kernel for it or for some part of it.
// The options are those that Options names; "evalMode" is "ANSI", "LEGACY" or "TRY".
func NewConverter(from, to *vector.Type, options map[string]string) *Converter {
	v := &Converter{to: to}
	switch {
	case (capability.Of(from.Kind, to.Kind) & capability.Intervals) != 0:
		return nil // The engine's types lack an interval's fields.
	case !from.Kind.IsNested() && from.String() == to.String():
		return v
	case !from.Kind.IsNested():
		nodes := expr.NewCompiler(leafCasts(), []*vector.Type{from})
		if v.leaf = nodes.Call("Cast", expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: to, Options: options}); !v.leaf.HasKernel() {
			return nil
		}
		return v
	case to.Kind == vector.String:
		v.style = styleOf(from.Kind, options)
	case to.Kind != from.Kind || len(to.Children) != len(from.Children):
		return nil
	}
	for i, child := range from.Children {
		target := textType
		if v.style == nil {
			target = to.Children[i]
		}
		if v.parts = append(v.parts, NewConverter(child, target, options)); v.parts[i] == nil {
			return nil
		}
	}
	return v
}

// A Workspace holds a task's results of one Converter. The zero Workspace is ready; keep it in expr.State.
type Workspace struct {
	inner     expr.Inner
	out       *vector.Builder
	result    vector.Vector
	children  []*vector.Vector
	parts     []Workspace
	undecided []bool
	// isDecided says that undecided does not count.
	isDecided bool
}

// Convert casts a flat vector of any length. The flat result may borrow from values, and is valid until w is next
// used. Undecided, unless nil, marks the rows that Spark must compute. The caller must then call c.Affords(0).
func (v *Converter) Convert(c *expr.Call, w *Workspace, values *vector.Vector) (result *vector.Vector, undecided []bool) {
	if v.leaf == nil && v.style == nil && !v.to.Kind.IsNested() {
		w.result = *values
		w.result.Failures, w.result.ID = nil, 0
		return &w.result, nil
	}
	if w.out == nil {
		w.out = vector.NewBuilder(c.Account(), v.to)
		w.parts, w.children = make([]Workspace, len(v.parts)), make([]*vector.Vector, len(v.parts))
	}
	w.out.Reset()
	w.isDecided = true
	if v.leaf != nil {
		v.convertLeaves(c, w, values)
	} else {
		v.convertParts(c, w, values)
	}
	if w.isDecided {
		return &w.result, nil
	}
	return &w.result, w.undecided
}

func (w *Workspace) leave(c *expr.Call, values *vector.Vector, row int) {
	if values.IsNull(row) {
		return
	}
	if w.isDecided {
		w.undecided, w.isDecided = memory.Resize(c.Account(), w.undecided, values.Len), false
		clear(w.undecided)
	}
	w.undecided[row] = true
}

func (v *Converter) convertLeaves(c *expr.Call, w *Workspace, values *vector.Vector) {
	for first := 0; first < values.Len; first += valuesAtOnce {
		piece := values.Slice(first, min(first+valuesAtOnce, values.Len))
		converted, deferred := w.inner.Run(c, v.leaf, piece)
		w.out.Append(converted, nil)
		for _, row := range deferred {
			w.leave(c, values, first+int(row))
		}
	}
	if values.Nulls != nil {
		nulls := w.out.WritableNulls()
		kernel.Or(nulls, nulls, values.Nulls)
	}
	w.result = w.out.Vector
}

func (v *Converter) convertParts(c *expr.Call, w *Workspace, values *vector.Vector) {
	first, last := span(values, 0, values.Len)
	for i, part := range v.parts {
		var undecided []bool
		w.children[i], undecided = part.Convert(c, &w.parts[i], values.Children[i].Slice(first, last))
		w.leaveParents(c, values, undecided)
		if values.Type.Kind == vector.Map && i == 0 {
			w.leaveParents(c, values, w.children[0].Nulls)
		}
	}
	if v.style != nil {
		v.style.join(c, w, values)
		return
	}
	w.result = vector.Vector{Type: v.to, Len: values.Len, Nulls: values.Nulls, Offsets: values.Offsets, Children: w.children}
	if first > 0 {
		w.out.Extend(values.Len)
		for row, offset := range values.Offsets[:values.Len+1] {
			w.out.Offsets[row] = offset - int32(first)
		}
		w.result.Offsets = w.out.Offsets
	}
}

// span returns the rows of a nested vector's children that belong to its rows from:to.
func span(v *vector.Vector, from, to int) (first, last int) {
	if v.Type.Kind == vector.Struct {
		return from, to
	}
	return int(v.Offsets[from]), int(v.Offsets[to])
}

// leaveParents marks the rows that have a marked part.
func (w *Workspace) leaveParents(c *expr.Call, values *vector.Vector, marks []bool) {
	if !kernel.AnyTrue(marks) {
		return
	}
	origin, _ := span(values, 0, 0)
	for row := range values.Len {
		if first, last := span(values, row, row+1); kernel.AnyTrue(marks[first-origin : last-origin]) {
			w.leave(c, values, row)
		}
	}
}

// run converts the call's argument. It returns nil if the kernel must return at once.
func (v *Converter) run(c *expr.Call) *vector.Vector {
	result, undecided := v.Convert(c, expr.State[Workspace](c), c.Arg(0))
	if !c.Affords(0) {
		return nil
	}
	for row, isUndecided := range undecided {
		if isUndecided {
			c.Defer(row)
		}
	}
	return result
}

func (v *Converter) mayDefer() bool {
	return v.style != nil || v.to.Kind == vector.Map || v.leaf != nil && v.leaf.MayFail() || slices.ContainsFunc(v.parts, (*Converter).mayDefer)
}

func bindConversion(site *expr.Site) expr.Kernel {
	converter := NewConverter(site.Args[0].Type, site.Type, site.Options)
	if converter == nil {
		return nil
	}
	site.NeverDefers = !converter.mayDefer()
	return func(c *expr.Call) {
		if result := converter.run(c); result != nil {
			c.Return(result)
		}
	}
}
