// Package nested owns the functions of structs, arrays and maps. It imports expr and rowkey.
package nested

import (
	"strconv"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family.
func Functions() []expr.Function {
	return []expr.Function{
		expr.Define("GetStructField", bindField, capability.Struct).Reading("ordinal").Cheap(),
		expr.Define("CreateNamedStruct", expr.Always(createStruct), capability.Carried).Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("CreateArray", expr.Always(createArray), capability.Any).Repeating().WithNulls(expr.KernelSeesNulls),
		expr.Define("GetArrayStructFields", bindArrayFields, 1<<vector.Array).Reading("ordinal"),
		expr.Define("GetArrayItem", bindItem(0), 1<<vector.Array, capability.Int32).Reading("failOnError").
			Deferring("an index outside the array, in ANSI mode"),
		expr.Define("ElementAt", bindItem(1), 1<<vector.Array, capability.Int32).Reading("failOnError", "defaultValueOutOfBound").
			Deferring("the index 0, and one outside the array in ANSI mode or with a default"),
		expr.Define("GetMapValue", expr.Always(mapValue), 1<<vector.Map, capability.Atomic),
		expr.Define("ElementAt", expr.Always(mapValue), 1<<vector.Map, capability.Atomic),
		expr.Define("Size", bindSize, 1<<vector.Array|1<<vector.Map).Reading("legacySizeOfNull").WithNulls(expr.KernelSeesNulls).Cheap(),
	}
}

func bindField(site *expr.Site) expr.Kernel {
	ordinal, err := strconv.Atoi(site.Options["ordinal"])
	if err != nil {
		return nil
	}
	return func(c *expr.Call) {
		structs := c.Encoded(0)
		if field := structs.Leaf().Children[ordinal]; structs.Base == nil {
			c.Return(field)
		} else if len(field.Children) == 0 || c.AffordsCopies() {
			c.Out.AppendBorrowed(field, structs.Indices)
		}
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
