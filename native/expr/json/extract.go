package json

import (
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func bindExtract(site *expr.Site) expr.Kernel {
	var constant json.Path
	text, isConstant := site.Args[1].Value.(string)
	if isConstant && !constant.Parse([]byte(text)) {
		return nil
	}
	return func(c *expr.Call) {
		index := Scan(c)
		if index == nil {
			return
		}
		var (
			d      json.Document
			parsed json.Path
		)
		b, paths, path, out := buffer(c), c.Encoded(1), &constant, expr.Results[vector.View](c)
		if !isConstant {
			path = &parsed
		}
		for row := range out {
			var found, decided bool
			switch out[row] = (vector.View{}); {
			case paths.IsNull(row):
				decided = true
			case isConstant || parsed.Parse(vector.Values[vector.View](paths.Leaf())[paths.LeafRow(row)].Bytes()):
				index.Load(&d, row)
				out[row], found, decided = b.Extract(&c.Out.Strings, &d, path)
			}
			switch {
			case !decided:
				c.Defer(row)
			case !found:
				c.SetNull(row)
			case !out[row].IsInline() && !c.Affords(out[row].Len()):
				return
			}
		}
	}
}

// tuple gives each row an array of one struct, which has a field for each name.
func tuple(c *expr.Call) {
	index := Scan(c)
	if index == nil {
		return
	}
	c.Out.Extend(c.Len)
	kernel.Sequence(c.Out.Offsets, 0)
	c.Out.Fields[0].Extend(c.Len)
	var d json.Document
	b := buffer(c)
	for i, field := range c.Out.Fields[0].Fields {
		names, out := c.Arg(i+1), vector.Start[vector.View](field, c.Len)
		for row := range out {
			name, last := vector.Values[vector.View](names)[row].Bytes(), 0
			if index.Load(&d, row); holds(c, row, &d, json.Object) && !names.IsNull(row) {
				ok := utf8.Valid(name)
				// Spark copies every member of that name, so a fault in any of them counts.
				for member := d.Member(0, 0, name); ok && member != 0; member = d.Member(0, member, name) {
					out[row], ok = b.View(&field.Strings, &d, member)
					last = member
				}
				if !ok {
					c.Defer(row)
				}
			}
			if last == 0 {
				out[row], field.WritableNulls()[row] = vector.View{}, true
			} else if !out[row].IsInline() && !c.Affords(out[row].Len()) {
				return
			}
		}
	}
}
