package nested

import (
	"strconv"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func structFunctions() []expr.Function {
	return []expr.Function{
		expr.Define("CreateNamedStruct", expr.Always(createStruct), carried).Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("GetStructField", withOrdinal(structField), carried).Reading("ordinal").Cheap(),
		expr.Define("GetArrayStructFields", withOrdinal(arrayFields), carried).Reading("ordinal"),
	}
}

// createStruct takes names and values in pairs.
func createStruct(c *expr.Call) {
	structs := &vector.Vector{Type: c.Type, Len: c.Len}
	for i := 1; i < len(c.Args); i += 2 {
		field := *c.Arg(i)
		field.Failures, field.ID = nil, 0
		structs.Children = append(structs.Children, &field)
	}
	c.Return(structs)
}

func withOrdinal(compute func(c *expr.Call, ordinal int)) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		ordinal, err := strconv.Atoi(site.Options["ordinal"])
		if err != nil {
			return nil
		}
		return func(c *expr.Call) { compute(c, ordinal) }
	}
}

func structField(c *expr.Call, ordinal int) {
	structs := c.Encoded(0)
	if field := structs.Leaf().Children[ordinal]; structs.Base == nil {
		c.Return(field)
	} else {
		giveValues(c, picked(c, field, structs.Indices))
	}
}

func arrayFields(c *expr.Call, ordinal int) {
	if c.Encoded(0).Leaf().Children[0].Nulls == nil {
		relabel(c, func(parts []*vector.Vector) *vector.Vector { return parts[0].Children[ordinal] })
		return
	}
	arrays := listsOf(c, 0)
	structs := arrays.parts[0]
	field := *structs.Children[ordinal]
	if field.Nulls == nil {
		field.Nulls = structs.Nulls
	} else if structs.Nulls != nil {
		field.Nulls = expr.Lasting[bool](c, field.Len)
		kernel.Or(field.Nulls, structs.Children[ordinal].Nulls, structs.Nulls)
	}
	arrays.with(&field).give(c, nil)
}

// relabel gives arrays with the first argument's offsets and encoding, and other elements.
func relabel(c *expr.Call, elements func(parts []*vector.Vector) *vector.Vector) {
	v := c.Encoded(0)
	leaf := v.Leaf()
	arrays := &vector.Vector{Type: c.Type, Len: leaf.Len, Offsets: leaf.Offsets, Children: []*vector.Vector{elements(leaf.Children)}}
	if v.Base != nil {
		arrays = picked(c, arrays, v.Indices)
	}
	c.Return(arrays)
}
