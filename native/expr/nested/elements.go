package nested

import (
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

const missing = -1

var positionType = vector.Of(vector.Int32)

// bindItem finds an array's element by an index that counts from first. From 1, a negative one counts back.
func bindItem(first int64) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		_, hasDefault := site.Options["defaultValueOutOfBound"]
		nullIfOutside := site.Options["failOnError"] == "false" && !hasDefault
		return func(c *expr.Call) {
			arrays, indices := c.Encoded(0), c.Arg(1)
			offsets, positions := arrays.Leaf().Offsets, vector.Start[int32](c.Spare(positionType), c.Len)
			for row := range positions {
				array, index := arrays.LeafRow(row), vector.IntegerAt(indices, row)
				length, place := int64(offsets[array+1]-offsets[array]), index-first
				if first == 1 && index < 0 {
					place = length + index
				}
				if positions[row] = offsets[array] + int32(place); place < 0 || place >= length {
					if positions[row] = missing; !nullIfOutside || first == 1 && index == 0 {
						c.Defer(row)
					}
				}
			}
			takeElements(c, arrays.Leaf().Children[0], positions)
		}
	}
}

// mapValue finds the value of a map's first entry with a key.
func mapValue(c *expr.Call) {
	maps, wanted := c.Encoded(0), c.Encoded(1)
	leaf, positions := maps.Leaf(), vector.Start[int32](c.Spare(positionType), c.Len)
	kernel.Fill(positions, missing)
	for row := range positions {
		entries := leaf.Offsets[maps.LeafRow(row):]
		for entry := entries[0]; entry < entries[1]; entry++ {
			if rowkey.Compare(leaf.Children[0], int(entry), wanted, row) == 0 {
				positions[row] = entry
				break
			}
		}
	}
	takeElements(c, leaf.Children[1], positions)
}

// takeElements gives the elements at positions, and null where one is missing.
func takeElements(c *expr.Call, elements *vector.Vector, positions []int32) {
	if elements.Type.Kind.IsNested() && !c.AffordsCopies() {
		return
	}
	for len(positions) > 0 {
		present := 0
		for present < len(positions) && positions[present] != missing {
			present++
		}
		c.Out.AppendBorrowed(elements, positions[:present])
		absent := present
		for absent < len(positions) && positions[absent] == missing {
			absent++
		}
		if absent > present {
			c.Out.AppendNulls(absent - present)
		}
		positions = positions[absent:]
	}
}
