// Package variant owns the functions of Spark 4's variant type. It imports expr, expr/json and format/variant.
package variant

import (
	"strings"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	jsonfamily "github.com/gluten-go/gluten-go/native/expr/json"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/format/variant"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	charset       = "property:file.encoding"
	zoneOption    = "zone:timeZoneId"
	negativeScale = "conf:spark.sql.legacy.allowNegativeScaleOfDecimal"
)

// Functions returns the family.
func Functions() []expr.Function {
	const (
		value, flag, path = capability.Variant, capability.Bool | capability.Literal, capability.String | capability.Literal
		odd               = "malformed variants, those of 8 MiB, UUIDs, and text beyond ASCII unless the JVM's charset is UTF-8"
		uncast            = odd + "; errors, and rare conversions such as a string to a boolean"
	)
	get := expr.Define("VariantGet", bindGet, value, path).Reading("dataType", "failOnError", zoneOption, charset, negativeScale).Deferring(uncast)
	return []expr.Function{
		expr.Define("VariantExpressionEvalUtils.parseJson", bindParse, capability.String, flag, flag).Returning(value).
			Deferring(jsonfamily.OddText + "; errors, repeated names, and names beyond the Basic Multilingual Plane"),
		expr.Define("VariantExpressionEvalUtils.isVariantNull", expr.Always(isNull), value).WithNulls(expr.KernelSeesNulls).
			Deferring("malformed variants"),
		get,
		get.Returning(value),
		expr.Define("Cast", bindGet, value).Reading("dataType", "evalMode", zoneOption, charset, negativeScale).Deferring(uncast),
		expr.Define("StructsToJsonEvaluator.evaluate", bindText, value).Reading("options", charset).
			Deferring(odd + "; dates and timestamps; every row with an option"),
	}
}

// A source reads the rows of a kernel's first argument.
type source struct {
	variant.Variant
	rows             *vector.Vector
	values, metadata []vector.View
}

func newReader(site *expr.Site) variant.Variant {
	return variant.Variant{IsUTF8: strings.EqualFold(site.Options[charset], "UTF-8")}
}

func sourceOf(c *expr.Call) source {
	rows := c.Encoded(0)
	fields := rows.Leaf().Children
	return source{newReader(c.Site), rows, vector.Values[vector.View](fields[0]), vector.Values[vector.View](fields[1])}
}

// load returns false for a variant that is undecided.
func (s *source) load(row int) bool {
	at := s.rows.LeafRow(row)
	return s.Open(s.values[at].Bytes(), s.metadata[at].Bytes())
}

func bindParse(site *expr.Site) expr.Kernel {
	failOnError := site.Args[2].Value != false
	return func(c *expr.Call) {
		index := jsonfamily.Scan(c)
		if index == nil {
			return
		}
		var d json.Document
		builder := expr.State[variant.Builder](c)
		builder.Open(c.Account(), c.Out, c.Len)
		for row := range c.Len {
			switch index.Load(&d, row); {
			case d.Status == json.Valid:
				if size, ok := builder.Parse(row, &d); !ok {
					c.Defer(row)
				} else if !c.Affords(size) {
					return
				}
			case d.Status == json.Undecided || failOnError:
				c.Defer(row)
			default:
				c.SetNull(row)
			}
		}
	}
}

func isNull(c *expr.Call) {
	s, out := sourceOf(c), expr.Results[bool](c)
	for row := range out {
		if out[row] = false; s.rows.IsNull(row) {
			continue
		}
		if value := s.values[s.rows.LeafRow(row)].Bytes(); len(value) == 0 {
			c.Defer(row)
		} else {
			out[row] = value[0] == 0
		}
	}
}

func bindText(site *expr.Site) expr.Kernel {
	if site.Options["options"] != "{}" {
		return nil
	}
	return func(c *expr.Call) {
		s, buffer, out := sourceOf(c), expr.State[json.Buffer](c), expr.Results[vector.View](c)
		buffer.Open(c.Account())
		for row := range out {
			out[row] = vector.View{}
			switch buffer.Reset(); {
			case s.rows.IsNull(row):
			case !s.load(row) || !s.AppendJSON(buffer, 0):
				c.Defer(row)
			case !c.Affords(len(buffer.Bytes)):
				return
			default:
				out[row] = vector.CopyView(&c.Out.Strings, buffer.Bytes)
			}
		}
	}
}
