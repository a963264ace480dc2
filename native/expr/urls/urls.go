// Package urls owns the functions of URLs. It imports expr.
package urls

import (
	"bytes"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family.
func Functions() []expr.Function {
	const (
		text, charset = capability.String, capability.String | capability.Literal
		notUTF8       = "strings that are not valid UTF-8"
		oddEscapes    = "invalid escapes that raise an error, and strings or results that are not valid UTF-8"
		oddURLs       = "invalid URLs that raise an error, IPv6 hosts, keys with a regular expression's operators, and " + notUTF8
	)
	return []expr.Function{
		expr.Define("ParseUrlEvaluator.evaluate", bindParse, text).Repeating().Reading("failOnError").Deferring(oddURLs),
		expr.Define("ParseUrl", bindParse, text).Repeating().Reading("failOnError").Deferring(oddURLs),
		// Spark 3.5 also passes the name of UTF-8.
		expr.Define("UrlCodec.encode", expr.Always(encode), text).Deferring(notUTF8),
		expr.Define("UrlCodec.encode", expr.Always(encode), text, charset).Deferring(notUTF8),
		expr.Define("UrlCodec.decode", bindDecode, text, charset|capability.Bool).Deferring(oddEscapes),
	}
}

// A verdict is what Java makes of a text.
type verdict uint8

const (
	valid verdict = iota
	invalid
	unknown
)

// reject settles a row that is not valid.
func reject(c *expr.Call, row int, why verdict, failOnError bool) {
	if why == unknown || failOnError {
		c.Defer(row)
	} else {
		c.SetNull(row)
	}
}

func bindParse(site *expr.Site) expr.Kernel {
	if len(site.Args) < 2 {
		return nil
	}
	failOnError := site.Options["failOnError"] == "true"
	return func(c *expr.Call) {
		texts, parts := expr.Values[vector.View](c, 0), expr.Values[vector.View](c, 1)
		var keys []vector.View
		if len(c.Args) > 2 {
			keys = expr.Values[vector.View](c, 2)
		}
		out := expr.Results[vector.View](c)
		clear(out)
		for row := range out {
			part := parts[row].Bytes()
			if keys != nil && string(part) != "QUERY" {
				c.SetNull(row)
				continue
			}
			var parsed uri
			if why := parsed.parse(texts[row].Bytes()); why != valid {
				reject(c, row, why, failOnError)
				continue
			}
			value := parsed.part(part)
			if keys != nil && value != nil {
				if key := keys[row].Bytes(); isPlainKey(key) {
					value = parameter(value, key)
				} else {
					c.Defer(row)
				}
			}
			if out[row] = vector.ViewOf(value); value == nil {
				c.SetNull(row)
			}
		}
	}
}

// isPlainKey reports whether a key stands for itself in the regular expression that Spark makes of it.
func isPlainKey(key []byte) bool {
	var seen class
	for _, c := range key {
		seen |= classes[c]
	}
	return seen&operator == 0 && (seen&beyondASCII == 0 || utf8.Valid(key))
}

// parameter returns the first value that a query gives a key, or nil.
func parameter(query, key []byte) []byte {
	for {
		end := bytes.IndexByte(query, '&')
		if end < 0 {
			end = len(query)
		}
		if end > len(key) && query[len(key)] == '=' && bytes.HasPrefix(query, key) {
			return query[len(key)+1 : end]
		} else if end == len(query) {
			return nil
		}
		query = query[end+1:]
	}
}
