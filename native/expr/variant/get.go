package variant

import (
	"strings"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/format/variant"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A place is the position of a value in a row's variant, or absent.
type place struct{ row, position int32 }

const absent = -1

// A caster converts values of variants a column at a time.
type caster struct {
	source
	call        *expr.Call
	zone        *datetime.Zone
	failOnError bool
	buffer      json.Buffer
	builder     variant.Builder
}

// bindGet binds variant_get, and a cast, which is that with no path.
func bindGet(site *expr.Site) expr.Kernel {
	text, failOnError := "$", site.Options["evalMode"] != "TRY"
	if len(site.Args) > 1 {
		text, _ = site.Args[1].Value.(string)
		failOnError = site.Options["failOnError"] == "true"
	}
	reader, zone := newReader(site), datetime.ZoneOf(site.Options[zoneOption])
	path, ok := reader.ParsePath(text)
	schema, isVariant := json.ParseSchema(site.Type, []byte(site.Options["dataType"])), site.Options["dataType"] == `"variant"`
	if !ok || zone == nil || !strings.EqualFold(site.Options[negativeScale], "false") ||
		!isVariant && (schema == nil || schema.Contains((*json.Schema).RepeatsName)) {
		return nil
	}
	return func(call *expr.Call) {
		c := expr.State[caster](call)
		c.source, c.call, c.zone, c.failOnError = sourceOf(call), call, zone, failOnError
		c.buffer.Open(call.Account())
		if places := c.follow(path); isVariant {
			c.copy(places)
		} else {
			c.cast(schema, places, call.Out)
		}
	}
}

func (c *caster) follow(path variant.Path) []place {
	places := expr.Scratch[place](c.call)
	for row := range places {
		position, decided := absent, c.rows.IsNull(row)
		if !decided && c.load(row) {
			position, decided = c.Follow(path)
		}
		if places[row] = (place{int32(row), int32(position)}); !decided {
			c.call.Defer(row)
		}
	}
	return places
}

func (c *caster) copy(places []place) {
	c.builder.Open(c.call.Account(), c.call.Out, len(places))
	for row, at := range places {
		if at.position == absent {
			c.call.SetNull(row)
			continue
		}
		c.load(row)
		if size, ok := c.builder.Copy(row, &c.Variant, int(at.position)); !ok {
			c.call.Defer(row)
		} else if !c.call.Affords(size) {
			return
		}
	}
}

// at loads a place's variant, and returns its value. It defers one that is undecided, and calls that null.
func (c *caster) at(p place) (variant.Kind, variant.Bytes) {
	if p.position == absent {
		return variant.Null, nil
	}
	c.load(int(p.row))
	kind, data := c.At(int(p.position))
	if kind == variant.Undecided {
		c.call.Defer(int(p.row))
		return variant.Null, nil
	}
	return kind, data
}

// reject notes a value that is not converted, and so is null.
func (c *caster) reject(p place, why conversion) {
	if why == undecided || c.failOnError {
		c.call.Defer(int(p.row))
	}
}

// cast gives out a row for each place. If it returns false, the kernel must return at once.
func (c *caster) cast(schema *json.Schema, places []place, out *vector.Builder) bool {
	if !schema.Kind.IsNested() {
		return c.castScalars(places, out)
	}
	wanted, total := variant.Object, 0
	if schema.Kind == vector.Array {
		wanted = variant.Array
	}
	out.Extend(len(places))
	for i, p := range places {
		var contents variant.Contents
		ok := false
		if kind, _ := c.at(p); kind == wanted {
			if contents, ok = c.Contents(int(p.position)); !ok {
				c.reject(p, undecided)
			}
		} else if kind != variant.Null {
			c.reject(p, invalid)
		}
		if !ok {
			places[i].position, out.WritableNulls()[i] = absent, true
		}
		if total += contents.Len; schema.Kind != vector.Struct {
			out.Offsets[i+1] = int32(total)
		}
	}
	if schema.Kind == vector.Struct {
		total = len(places)
	}
	if !c.call.Affords(total * vector.FixedBytes(schema.Children)) {
		return false
	}
	if schema.Kind == vector.Struct {
		return c.castFields(schema, places, out)
	}
	return c.castElements(schema, places, out, total)
}

// contents returns those of a place that cast has accepted or made absent.
func (c *caster) contents(p place) (contents variant.Contents) {
	if p.position != absent {
		c.load(int(p.row))
		contents, _ = c.Contents(int(p.position))
	}
	return contents
}

// name returns that of a member, and defers its row if it is undecided.
func (c *caster) name(p place, contents *variant.Contents, i int) []byte {
	name, ok := c.Name(contents, i)
	if !ok || !c.IsText(name) {
		c.reject(p, undecided)
	}
	return name
}

func (c *caster) castFields(schema *json.Schema, objects []place, out *vector.Builder) bool {
	n := len(objects)
	fields := expr.Buffer[place](c.call, n*len(schema.Parts))
	kernel.Fill(fields, place{position: absent})
	for i, p := range objects {
		contents := c.contents(p)
		for member := range contents.Len {
			value := c.Position(&contents, member)
			// Spark checks the offsets of members that it does not want too.
			if kind, _ := c.At(value); kind == variant.Undecided {
				c.reject(p, undecided)
			}
			if position := schema.Position(c.name(p, &contents, member), 0); position >= 0 {
				field := &fields[position*n+i]
				if field.position != absent {
					c.reject(p, undecided)
				}
				*field = place{p.row, int32(value)}
			}
		}
	}
	for position, part := range schema.Parts {
		if !c.cast(part, fields[position*n:][:n], out.Fields[position]) {
			return false
		}
	}
	return true
}

func (c *caster) castElements(schema *json.Schema, collections []place, out *vector.Builder, total int) bool {
	var keys []vector.View
	if schema.Kind == vector.Map {
		keys = vector.Start[vector.View](out.Fields[0], total)
	}
	values := expr.Buffer[place](c.call, total)[:0]
	for _, p := range collections {
		contents := c.contents(p)
		for i := range contents.Len {
			if schema.Kind == vector.Map {
				keys[len(values)] = vector.ViewOf(c.name(p, &contents, i))
			}
			values = append(values, place{p.row, int32(c.Position(&contents, i))})
		}
	}
	last := len(schema.Parts) - 1
	return c.cast(schema.Parts[last], values, out.Fields[last])
}
