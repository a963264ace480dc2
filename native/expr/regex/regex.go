// Package regex owns the functions of regular expressions, and those that split strings. It imports expr and javaregex.
package regex

import (
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/javaregex"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family.
func Functions() []expr.Function {
	const text, number, literal = capability.String, capability.Int32, capability.Literal
	const undecided = "patterns and strings outside the native matcher's subset"
	return []expr.Function{
		expr.Define("RLike", withPatterns(noGroups, matches), text, text).Deferring(undecided),
		expr.Define("RegExpInStr", withPatterns(noGroups, position), text, text, number).Deferring(undecided),
		expr.Define("RegExpExtract", withPatterns(chosenGroup, extract), text, text, number).Deferring(undecided),
		expr.Define("RegExpExtractAll", withPatterns(chosenGroup, extractAll), text, text, number).Deferring(undecided),
		expr.Define("RegExpReplace", bindReplace, text, text, text, number|literal).Deferring(undecided),
		expr.Define("StringSplit", withPatterns(noGroups, split), text, text, number).
			Deferring(undecided + ", and a limit that cuts short a split by the empty pattern"),
		expr.Define("StringSplitSQL", expr.Always(splitAtWord), text, text).Deferring("strings that are not valid UTF-8"),
		expr.Define("StringToMap", bindMap, text, text|literal, text|literal).Reading(duplicatesSetting).
			Deferring(undecided + ", duplicate keys that are errors, and over 128 entries"),
	}
}

func views(c *expr.Call, argument int) []vector.View { return expr.Values[vector.View](c, argument) }

func noGroups(*expr.Site, *javaregex.Pattern) (javaregex.Groups, bool) { return 0, true }

func chosenGroup(site *expr.Site, pattern *javaregex.Pattern) (javaregex.Groups, bool) {
	number, isLiteral := site.Args[2].Value.(int64)
	if !isLiteral {
		return pattern.Known(), true
	}
	return 1 << (number & javaregex.MaxGroup), pattern.Known().Has(int(number))
}

func matches(c *expr.Call, t *task) {
	texts, out := views(c, 0), expr.Results[bool](c)
	for row := range out {
		program := t.programAt(row)
		if out[row] = program != nil && t.Matches(program, texts[row].Bytes()); program == nil || t.Undecided() {
			c.Defer(row)
		}
	}
}

// position counts UTF-16 units. Spark ignores the group.
func position(c *expr.Call, t *task) {
	texts, out := views(c, 0), expr.Results[int32](c)
	for row := range out {
		text := texts[row].Bytes()
		started := t.start(row, text, 0)
		if out[row] = 0; started && t.Next() {
			out[row] = int32(kernel.UTF16Len(text[:t.Start()])) + 1
		}
		if !started || t.Undecided() {
			c.Defer(row)
		}
	}
}

func extract(c *expr.Call, t *task) {
	texts, groups, out := views(c, 0), expr.Values[int32](c, 2), expr.Results[vector.View](c)
	for row := range out {
		started := t.start(row, texts[row].Bytes(), int(groups[row]))
		if out[row] = (vector.View{}); started && t.Next() {
			out[row] = vector.ViewOf(t.Group(int(groups[row])))
		}
		if !started || t.Undecided() {
			c.Defer(row)
		}
	}
}

func extractAll(c *expr.Call, t *task) {
	texts, groups, out := views(c, 0), expr.Values[int32](c, 2), newLists(c)
	for row := range texts {
		started := t.start(row, texts[row].Bytes(), int(groups[row]))
		for started && t.Next() {
			if !out.add(t.Group(int(groups[row]))) {
				return
			}
		}
		out.endRow(row, started && !t.Undecided())
	}
	out.finish()
}

func split(c *expr.Call, t *task) {
	texts, patterns, limits, out := views(c, 0), views(c, 1), expr.Values[int32](c, 2), newLists(c)
	for row := range texts {
		text, limit, from := texts[row].Bytes(), int(limits[row]), 0
		decided := t.start(row, text, 0)
		if patterns[row].Len() == 0 {
			// Spark's versions differ on what a limit does to the characters beyond it.
			decided = kernel.AllUTF8(text) && (limit <= 0 || limit >= utf8.RuneCount(text))
			for decided {
				_, width := utf8.DecodeRune(text[from:])
				if from+width == len(text) {
					break
				}
				if !out.add(text[from : from+width]) {
					return
				}
				from += width
			}
		} else if decided {
			for pieces := 1; pieces != limit && t.nextSeparator(); pieces++ {
				if !out.add(text[from:t.Start()]) {
					return
				}
				from = t.End()
			}
			decided = !t.Undecided()
		}
		if !out.add(text[from:]) {
			return
		}
		out.endRow(row, decided)
	}
	out.finish()
}

func splitAtWord(c *expr.Call) {
	texts, words, out := views(c, 0), views(c, 1), newLists(c)
	var search kernel.Searcher
	for row := range texts {
		text, word := texts[row].Bytes(), words[row].Bytes()
		from := 0
		search.Reset(text, word)
		for at := search.Next(0); at >= 0 && len(word) > 0; at = search.Next(from) {
			if !out.add(text[from:at]) {
				return
			}
			from = at + len(word)
		}
		if !out.add(text[from:]) {
			return
		}
		out.endRow(row, kernel.AllUTF8(text) && kernel.AllUTF8(word))
	}
	out.finish()
}
