// Package text owns the functions of strings. It imports expr.
//
// A string is any bytes. Spark counts its characters by their first bytes alone, and so do the kernels.
package text

import (
	"bytes"
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family.
func Functions() []expr.Function {
	const text, textOrBinary, number = capability.String, capability.String | capability.Binary, capability.Int32
	const notASCII, tooLong = "strings that are not ASCII", "results of 2 GiB or more"
	return []expr.Function{
		expr.Define("Like", bindLike, text, text|capability.Literal).Reading("escapeChar").
			Deferring("strings that are not valid UTF-8, if the pattern has an underscore"),
		expr.Define("StartsWith", bindSearch(bytes.HasPrefix, func(word []byte) pattern { return pattern{prefix: word} }), text, text),
		expr.Define("EndsWith", bindSearch(bytes.HasSuffix, func(word []byte) pattern { return pattern{suffix: word} }), text, text),
		expr.Define("Contains", bindSearch(contains, func(word []byte) pattern { return pattern{words: [][]byte{word}} }), text, text),
		expr.Define("Substring", expr.Always(substring), text, number, number).Deferring("strings that end inside a character"),
		expr.Define("Length", bindLength, textOrBinary),
		expr.Define("Concat", expr.Always(concat), textOrBinary).Repeating().Returning(textOrBinary).Deferring(tooLong),
		expr.Define("Upper", bindCase('a'), text).Deferring(notASCII),
		expr.Define("Lower", bindCase('A'), text).Deferring(notASCII),
		expr.Define("CharVarcharCodegenUtils.readSidePadding", expr.Always(pad), text, number|capability.Literal),
	}
}

func views(c *expr.Call, argument int) []vector.View { return expr.Values[vector.View](c, argument) }

// room returns memory for a result of n bytes, which vector.ViewOf can then view. A short result needs it
// only until then, so those all share one buffer.
func room(c *expr.Call, short []byte, n int) []byte {
	if n <= vector.MaxInline {
		return short[:n]
	}
	return c.Out.Strings.Allocate(n)
}

func shortRoom(c *expr.Call) []byte { return c.Out.Strings.Allocate(2 * vector.MaxInline) }

func substring(c *expr.Call) {
	texts, positions, lengths := views(c, 0), expr.Values[int32](c, 1), expr.Values[int32](c, 2)
	out := expr.Results[vector.View](c)
	for row := range out {
		text, first := texts[row].Bytes(), max(int(positions[row])-1, 0)
		if positions[row] < 0 {
			first = countCharacters(text) + int(positions[row])
		}
		count := int(lengths[row]) + min(first, 0)
		start := skipCharacters(text, 0, first)
		end := skipCharacters(text, start, count)
		if out[row] = (vector.View{}); end > len(text) {
			c.Defer(row)
		} else {
			out[row] = vector.ViewOf(text[start:end])
		}
	}
}

func bindLength(site *expr.Site) expr.Kernel {
	if site.Args[0].Type.Kind == vector.Binary {
		return expr.Unary(func(view vector.View) (int32, bool) { return int32(view.Len()), true })
	}
	return func(c *expr.Call) {
		texts, out := views(c, 0), expr.Results[int32](c)
		for row := range out {
			out[row] = int32(countCharacters(texts[row].Bytes()))
		}
	}
}

func concat(c *expr.Call) {
	parts, lengths := make([][]vector.View, len(c.Args)), expr.Scratch[int](c)
	clear(lengths)
	total := 0
	for i := range parts {
		parts[i] = views(c, i)
		for row, part := range parts[i] {
			lengths[row] += part.Len()
			total += part.Len()
		}
	}
	if !c.Affords(total) {
		return
	}
	out, short := expr.Results[vector.View](c), shortRoom(c)
	for row, length := range lengths {
		if length > math.MaxInt32 {
			out[row] = vector.View{}
			c.Defer(row)
			continue
		}
		body, end := room(c, short, length), 0
		for _, part := range parts {
			end += copy(body[end:], part[row].Bytes())
		}
		out[row] = vector.ViewOf(body)
	}
}

// bindCase binds the change of the 26 letters from first to their other case.
func bindCase(first byte) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		if !c.Affords(int(c.Arg(0).Footprint())) {
			return
		}
		texts, out, short := views(c, 0), expr.Results[vector.View](c), shortRoom(c)
		for row := range out {
			text := texts[row].Bytes()
			body, seen := room(c, short, len(text)), byte(0)
			for i, letter := range text {
				body[i], seen = letter^byte(kernel.Bit(letter-first < 26)<<5), seen|letter
			}
			if out[row] = vector.ViewOf(body); seen >= 0x80 {
				c.Defer(row)
			}
		}
	})
}

// pad adds spaces up to the length of a CHAR column.
func pad(c *expr.Call) {
	texts, limits := views(c, 0), expr.Values[int32](c, 1)
	if !c.Affords(c.Len * max(int(limits[0]), 0)) {
		return
	}
	out, short := expr.Results[vector.View](c), shortRoom(c)
	for row := range out {
		text := texts[row].Bytes()
		spaces := int(limits[row]) - countCharacters(text)
		if out[row] = texts[row]; spaces > 0 {
			body := room(c, short, len(text)+spaces)
			kernel.Fill(body[copy(body, text):], ' ')
			out[row] = vector.ViewOf(body)
		}
	}
}
