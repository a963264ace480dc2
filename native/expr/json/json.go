// Package json owns the functions of JSON text. It imports expr and format/json.
package json

import (
	"strings"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/vector"
)

// OddText describes the texts that a scan leaves undecided.
const OddText = "texts with single quotes, raw control characters, NaN or invalid UTF-8, or of 16 MiB or 500 levels"

// ofDocument defines a function of a document and paths. Spark 3 computes no path of a null document.
func ofDocument(name string, bind func(*expr.Site) expr.Kernel) expr.Function {
	const version = "sparkVersion"
	return expr.Define(name, func(site *expr.Site) expr.Kernel {
		site.FirstNullStops = strings.HasPrefix(site.Options[version], "3.")
		return bind(site)
	}, capability.String, capability.String).WithNulls(expr.KernelSeesNulls).Reading(version)
}

// Functions returns the family.
func Functions() []expr.Function {
	const (
		text      = capability.String
		oddValues = OddText + "; lone surrogates, and fractions that Java versions print differently"
		unwritten = "strings that are not valid UTF-8, and floats that Java versions print differently; every row with " +
			"an interval, a key that is no string or integer, or an option other than ignoreNullFields, the formats and a fixed timeZone"
	)
	return []expr.Function{
		ofDocument("GetJsonObject", bindExtract).Deferring(oddValues),
		ofDocument("JsonTuple", expr.Always(tuple)).Repeating().Deferring(oddValues),
		expr.Define("JsonExpressionUtils.lengthOfJsonArray", expr.Always(arrayLength), text).Deferring(OddText),
		expr.Define("LengthOfJsonArray", expr.Always(arrayLength), text).Deferring(OddText),
		expr.Define("JsonExpressionUtils.jsonObjectKeys", expr.Always(objectKeys), text).Deferring(OddText),
		expr.Define("JsonObjectKeys", expr.Always(objectKeys), text).Deferring(OddText),
		expr.Define("JsonToStructs", bindRead, text).Reading(readOptions...).
			Deferring(oddValues + "; repeated fields, elements of the wrong type, faults inside a wanted field, and errors; " +
				"every row with an interval, or an option other than mode, columnNameOfCorruptRecord, the formats and a fixed timeZone"),
		expr.Define("StructsToJsonEvaluator.evaluate", bindWrite, capability.Nested).Reading(writeOptions...).Deferring(unwritten),
		expr.Define("StructsToJson", bindWrite, capability.Nested).Reading(writeOptions...).Deferring(unwritten),
	}
}

// Scan returns the index of a kernel's first argument, which all functions of that argument share. If it returns nil,
// the kernel must return at once, as after Call.Affords.
func Scan(c *expr.Call) *json.Index {
	// An index that was given up halfway stays current, but then nothing is afforded.
	if !c.Affords(0) {
		return nil
	}
	index, isCurrent := expr.Shared[json.Index](c, 0)
	if !isCurrent && !index.Scan(c.Account(), c.Arg(0), c.Affords) {
		return nil
	}
	return index
}

// buffer returns the kernel's own.
func buffer(c *expr.Call) *json.Buffer {
	b := expr.State[json.Buffer](c)
	b.Open(c.Account())
	return b
}

// holds reports whether a row's document is a valid one of a kind, and defers it if that is undecided.
func holds(c *expr.Call, row int, d *json.Document, kind json.Kind) bool {
	if d.Status == json.Undecided {
		c.Defer(row)
	}
	return d.Status == json.Valid && d.Kind(0) == kind
}

func arrayLength(c *expr.Call) {
	index := Scan(c)
	if index == nil {
		return
	}
	var d json.Document
	out := expr.Results[int32](c)
	for row := range out {
		if index.Load(&d, row); holds(c, row, &d, json.Array) {
			out[row] = int32(d.Len(0))
		} else {
			out[row] = 0
			c.SetNull(row)
		}
	}
}

func objectKeys(c *expr.Call) {
	index := Scan(c)
	if index == nil {
		return
	}
	var d json.Document
	b, keys := buffer(c), c.Out.Fields[0]
	c.Out.Extend(c.Len)
	for row := range c.Len {
		if index.Load(&d, row); holds(c, row, &d, json.Object) {
			first, count := keys.Len, d.Len(0)
			if !c.Affords(count * vector.String.Width()) {
				return
			}
			keys.Extend(count)
			views, name := vector.Values[vector.View](&keys.Vector)[first:], 1
			for i := range views {
				var ok bool
				if views[i], ok = b.View(&keys.Strings, &d, name); !ok {
					c.Defer(row)
				}
				name = d.After(name + 1)
			}
		} else {
			c.SetNull(row)
		}
		c.Out.Offsets[row+1] = int32(keys.Len)
	}
}
