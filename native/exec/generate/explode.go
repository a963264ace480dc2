// Package generate owns the operators that make any number of rows of one. It imports exec and vector.
//
// They copy no value: repeated columns are dictionaries, and elements are slices of, or dictionaries over,
// their collection's children.
package generate

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Spec is the plan of an operator that yields a row for each element of an array or entry of a map.
type Spec struct {
	// Input has the columns to repeat, and then the collection.
	Input []*vector.Type
	// Outer gives a null or empty collection one row of nulls.
	Outer bool
	// Position adds each element's index.
	Position bool
	// Inline yields the fields of an array's structs in place of the structs.
	Inline bool
}

// Types returns the output's types: the repeated columns, any position, and the parts of an element.
func (s *Spec) Types() []*vector.Type {
	types := slices.Clone(s.Input[:len(s.Input)-1])
	if s.Position {
		types = append(types, vector.Of(vector.Int32))
	}
	return append(types, s.partTypes()...)
}

func (s *Spec) partTypes() []*vector.Type {
	collection := s.Input[len(s.Input)-1]
	switch {
	case collection.Kind == vector.Array && s.Inline && collection.Children[0].Kind == vector.Struct:
		return collection.Children[0].Children
	case s.Inline || collection.Kind != vector.Array && collection.Kind != vector.Map:
		fault.Raisef("cannot generate rows from a %s", collection)
	}
	return collection.Children
}

type explode struct {
	env   *exec.Env
	spec  *Spec
	input exec.Operator

	repeated   []*vector.Vector
	collection *vector.Vector
	counts     []int64
	starts     []int32 // where each row's elements are in the collection's children
	padded     []bool  // marks the rows that come out only because the explode is outer
	anyPadded  bool
	repeater   *exec.Repeater

	elements           []int32
	absent, partAbsent []bool
	rowSelector        *vector.Selector
	partSelector       *vector.Selector
	nullParts          *vector.Table
	positions          vector.Vector
	out                vector.Batch
}

// NewExplode returns the operator of a spec. The collection must have no failures.
func NewExplode(env *exec.Env, spec *Spec, input exec.Operator) exec.Operator {
	e := &explode{
		env: env, spec: spec, input: input, repeater: exec.NewRepeater(env),
		rowSelector: vector.NewSelector(env.Memory), partSelector: vector.NewSelector(env.Memory),
		nullParts: vector.NewTable(env.Memory, spec.partTypes()),
		positions: vector.Vector{Type: vector.Of(vector.Int32), Width: vector.Int32.Width()},
	}
	for _, part := range e.nullParts.Builders {
		part.AppendNulls(1)
	}
	return e
}

func (e *explode) PushFilter(column int, filter exec.KeyFilter) {
	if column < len(e.spec.Input)-1 {
		exec.PushFilter(e.input, column, filter)
	}
}

func (e *explode) Next() *vector.Batch {
	for {
		if rows, positions := e.repeater.Next(); len(rows) > 0 {
			return e.emit(rows, positions)
		}
		batch := e.input.Next()
		if batch == nil {
			return nil
		}
		e.start(batch)
	}
}

func (e *explode) start(batch *vector.Batch) {
	last := len(batch.Columns) - 1
	e.repeated, e.collection = batch.Columns[:last], batch.Columns[last]
	e.counts = memory.Resize(e.env.Memory, e.counts, batch.Len)
	e.starts = memory.Resize(e.env.Memory, e.starts, batch.Len)
	offsets := e.collection.Leaf().Offsets
	for row := range e.counts {
		at := e.collection.LeafRow(row)
		e.starts[row], e.counts[row] = offsets[at], int64(offsets[at+1]-offsets[at])
	}
	zeroNulls(e.counts, e.collection.Nulls)
	if e.spec.Outer {
		e.pad()
	}
	e.repeater.Start(e.counts, e.repeated, batch.Columns[last:])
}

func (e *explode) pad() {
	e.padded = memory.Resize(e.env.Memory, e.padded, len(e.counts))
	for row, count := range e.counts {
		if e.padded[row] = count == 0; count == 0 {
			e.starts[row], e.counts[row] = 0, 1
		}
	}
	e.anyPadded = kernel.AnyTrue(e.padded)
}

func (e *explode) emit(rows, positions []int32) *vector.Batch {
	var absent []bool
	if e.anyPadded {
		e.absent = memory.Resize(e.env.Memory, e.absent, len(rows))
		kernel.Gather(e.absent, e.padded, rows)
		absent = e.absent
	}
	e.out.Columns = append(e.out.Columns[:0], e.rowSelector.Select(e.repeated, rows)...)
	if e.spec.Position {
		e.positions.Len, e.positions.Data, e.positions.Nulls = len(rows), memory.Cast[byte](positions), absent
		e.out.Columns = append(e.out.Columns, &e.positions)
	}
	e.out.Columns, e.out.Len = append(e.out.Columns, e.parts(rows, positions, absent)...), len(rows)
	return &e.out
}

// parts returns the columns that the elements give.
func (e *explode) parts(rows, positions []int32, absent []bool) []*vector.Vector {
	parts := e.collection.Leaf().Children
	if parts[0].Len == 0 {
		return e.partSelector.Select(e.nullParts.Columns, vector.Zeros(len(rows)))
	}
	e.elements = memory.Resize(e.env.Memory, e.elements, len(rows))
	elements, starts := e.elements, e.starts
	first, gaps := starts[rows[0]]+positions[0], int32(0)
	for i, row := range rows {
		elements[i] = starts[row] + positions[i]
		gaps |= elements[i] - first - int32(i)
	}
	if e.spec.Inline {
		absent, parts = e.orNull(absent, parts[0]), parts[0].Children
	}
	if gaps != 0 || absent != nil {
		return e.partSelector.SelectOrNull(parts, elements, absent)
	}
	all := vector.Batch{Columns: parts, Len: e.collection.Leaf().Children[0].Len}
	return all.Slice(int(first), int(first)+len(rows)).Columns
}

// orNull adds to absent the elements that are null structs, whose fields are not marked null themselves.
func (e *explode) orNull(absent []bool, structs *vector.Vector) []bool {
	if structs.Nulls == nil {
		return absent
	}
	e.partAbsent = memory.Resize(e.env.Memory, e.partAbsent, len(e.elements))
	kernel.Gather(e.partAbsent, structs.Nulls, e.elements)
	if absent != nil {
		kernel.Or(e.partAbsent, e.partAbsent, absent)
	}
	return e.partAbsent
}
