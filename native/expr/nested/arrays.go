package nested

import (
	"strconv"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func bindSize(site *expr.Site) expr.Kernel {
	legacy := site.Options["legacySizeOfNull"] == "true"
	return func(c *expr.Call) {
		collections := c.Encoded(0)
		offsets, sizes := collections.Leaf().Offsets, expr.Results[int32](c)
		for row := range sizes {
			at := collections.LeafRow(row)
			sizes[row] = offsets[at+1] - offsets[at]
		}
		for row, null := range collections.Nulls {
			if null && legacy {
				sizes[row] = -1
			} else if null {
				c.SetNull(row)
			}
		}
	}
}

func bindArrayFields(site *expr.Site) expr.Kernel {
	ordinal, err := strconv.Atoi(site.Options["ordinal"])
	if err != nil {
		return nil
	}
	return func(c *expr.Call) {
		arrays := c.Arg(0)
		structs := arrays.Children[0]
		field := structs.Children[ordinal]
		if structs.Nulls != nil {
			copied := c.Out.Fields[0]
			copied.AppendBorrowed(field, nil)
			kernel.Or(copied.WritableNulls(), copied.WritableNulls(), structs.Nulls)
			field = &copied.Vector
		}
		c.Return(&vector.Vector{Len: c.Len, Offsets: arrays.Offsets, Children: []*vector.Vector{field}})
	}
}

// createArray lays the arguments end to end, and then picks from there in the order of the rows.
func createArray(c *expr.Call) {
	if !c.Affords(c.Len*len(c.Args)*vector.FixedBytes(c.Type.Children)) || !c.AffordsCopies() {
		return
	}
	c.Out.Extend(c.Len)
	for row := range c.Out.Offsets {
		c.Out.Offsets[row] = int32(row * len(c.Args))
	}
	arguments := c.Spare(c.Type.Children[0])
	for i := range c.Args {
		arguments.AppendBorrowed(c.Encoded(i), nil)
	}
	picks, row, argument := expr.Scratch[int32](c), 0, 0
	for range c.Args {
		for i := range picks {
			picks[i] = int32(argument*c.Len + row)
			if argument++; argument == len(c.Args) {
				row, argument = row+1, 0
			}
		}
		c.Out.Fields[0].AppendBorrowed(&arguments.Vector, picks)
	}
}
