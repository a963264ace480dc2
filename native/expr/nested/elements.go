package nested

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func elementFunctions() []expr.Function {
	return []expr.Function{
		expr.Define("GetArrayItem", bindItem(0), carried, capability.Integers).Reading("failOnError").
			Deferring("an index outside the array, in ANSI mode"),
		expr.Define("ElementAt", bindItem(1), anArray, capability.Int32).Reading("failOnError", "defaultValueOutOfBound").
			Deferring("the index 0, and one outside the array in ANSI mode"),
		expr.Define("GetMapValue", expr.Always(mapValue), carried, capability.Compared),
		expr.Define("ElementAt", expr.Always(mapValue), aMap, capability.Any),
		expr.Define("Size", bindSize, carried).Reading("legacySizeOfNull").WithNulls(expr.KernelSeesNulls).Cheap(),
	}
}

// bindItem finds an array's element by an index that counts from first. From 1, a negative one counts back.
func bindItem(first int64) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		fallback, hasDefault := site.Options["defaultValueOutOfBound"]
		// Only split_part has a default: the empty string.
		defaultsToEmpty := hasDefault && fallback == "" && site.Type.Kind == vector.String
		decidesOutside := site.Options["failOnError"] == "false" && (!hasDefault || defaultsToEmpty)
		site.NeverDefers = decidesOutside && first == 0
		return func(c *expr.Call) {
			arrays, positions := spansOf(c, 0), expr.Lasting[int32](c, c.Len)
			for row, index := range expr.Integers(c, 1) {
				index = int64(int32(index)) // as Spark narrows a long
				length, place := int64(arrays.ends[row]-arrays.starts[row]), index-first
				if first == 1 && index < 0 {
					place = length + index
				}
				if positions[row] = arrays.starts[row] + int32(place); place < 0 || place >= length {
					if positions[row] = missing; !decidesOutside || first == 1 && index == 0 {
						c.Defer(row)
					}
				}
			}
			outside := expr.Scratch[bool](c)
			kernel.InRange(outside, positions, missing, missing, true)
			giveValues(c, pickedOrNull(c, arrays.parts[0], positions))
			for row := 0; defaultsToEmpty && row < c.Len; row++ {
				if outside[row] {
					vector.Values[vector.View](&c.Out.Vector)[row], c.Out.Nulls[row] = vector.View{}, false
				}
			}
		}
	}
}

// mapValue finds the value of a map's first entry with a key.
func mapValue(c *expr.Call) {
	maps := spansOf(c, 0)
	giveValues(c, pickedOrNull(c, maps.parts[1], maps.firstMatches(c)))
}

// giveValues makes a dictionary with lasting indices the result. Arrays and maps stay where they are, since a
// lambda may ask for the same large one again and again.
func giveValues(c *expr.Call, values *vector.Vector) {
	if c.Type.HasElements() {
		c.Return(values)
	} else {
		c.Out.AppendBorrowed(values, nil)
	}
}

func bindSize(site *expr.Site) expr.Kernel {
	legacy := site.Options["legacySizeOfNull"] == "true"
	return func(c *expr.Call) {
		collections, sizes := spansOf(c, 0), expr.Results[int32](c)
		for row := range sizes {
			sizes[row] = collections.ends[row] - collections.starts[row]
		}
		for row, null := range c.Encoded(0).Nulls {
			if null && legacy {
				sizes[row] = -1
			} else if null {
				c.SetNull(row)
			}
		}
	}
}
