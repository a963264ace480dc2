package rowkey

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A nestedEncoder encodes arrays, maps and structs. A struct is like an array of exactly one element,
// and needs no terminator.
type nestedEncoder struct {
	style
	account  *memory.Account
	children []columnEncoder

	elements []int32 // rows of the children
	cursors  []int   // the elements' sizes until write turns them into cursors
	nulls    []bool
}

func newNestedEncoder(account *memory.Account, t *vector.Type, s style) *nestedEncoder {
	e := &nestedEncoder{style: s, account: account}
	for _, child := range t.Children {
		e.children = append(e.children, newColumnEncoder(account, child, s.nested()))
	}
	return e
}

func elementsOf(leaf *vector.Vector, row int) (first, count int) {
	if leaf.Type.Kind == vector.Struct {
		return row, 1
	}
	return int(leaf.Offsets[row]), int(leaf.Offsets[row+1] - leaf.Offsets[row])
}

func (e *nestedEncoder) measure(leaf *vector.Vector, rows []int32, nulls []bool, sizes []int) {
	e.elements = memory.Resize(e.account, e.elements, 0)
	for i, row := range rows {
		if !isNull(nulls, i) {
			first, count := elementsOf(leaf, int(row))
			taken := len(e.elements)
			e.elements = memory.Grow(e.account, e.elements, taken+count)
			kernel.Sequence(e.elements[taken:], int32(first))
		}
	}
	e.cursors = memory.Resize(e.account, e.cursors, len(e.elements))
	clear(e.cursors)
	for i, child := range leaf.Children {
		e.children[i].measure(child, e.elements, e.nullsOf(child), e.cursors)
	}
	elementSizes, terminators := e.cursors, kernel.Bit(leaf.Type.Kind != vector.Struct)
	for i, row := range rows {
		sizes[i]++
		if !isNull(nulls, i) {
			_, count := elementsOf(leaf, int(row))
			for _, size := range elementSizes[:count] {
				sizes[i] += size
			}
			sizes[i] += terminators
			elementSizes = elementSizes[count:]
		}
	}
}

func (e *nestedEncoder) write(leaf *vector.Vector, rows []int32, nulls []bool, keys []byte, cursors []int) {
	elementSizes := e.cursors
	for i, row := range rows {
		at := cursors[i]
		if isNull(nulls, i) {
			keys[at], cursors[i] = e.markers[1], at+1
			continue
		}
		keys[at] = e.markers[0]
		at++
		_, count := elementsOf(leaf, int(row))
		for j, size := range elementSizes[:count] {
			elementSizes[j] = at
			at += size
		}
		elementSizes = elementSizes[count:]
		if leaf.Type.Kind != vector.Struct {
			keys[at] = terminator ^ byte(e.flip)
			at++
		}
		cursors[i] = at
	}
	for i, child := range leaf.Children {
		e.children[i].write(child, e.elements, e.nullsOf(child), keys, e.cursors)
	}
}

func (e *nestedEncoder) nullsOf(child *vector.Vector) []bool {
	if child.Nulls == nil {
		return nil
	}
	e.nulls = memory.Resize(e.account, e.nulls, len(e.elements))
	kernel.Gather(e.nulls, child.Nulls, e.elements)
	return e.nulls
}
