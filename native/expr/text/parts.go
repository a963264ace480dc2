package text

import (
	"bytes"
	"math"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// sides are ends of a string.
type sides uint8

const (
	left sides = 1 << iota
	right
)

func substring(c *expr.Call, u unit) {
	texts, positions, lengths := views(c, 0), expr.Values[int32](c, 1), expr.Values[int32](c, 2)
	out := expr.Results[vector.View](c)
	for row := range out {
		text, start := texts[row].Bytes(), int(positions[row])-1
		// Most substrings are ASCII, and near the start.
		if end := start + int(lengths[row]); start >= 0 && start <= end && end <= len(text) && kernel.AllASCII(text[:end]) {
			out[row] = vector.ViewOf(text[start:end])
			continue
		}
		part, decided := u.slice(text, positions[row], lengths[row])
		if out[row] = vector.ViewOf(part); !decided {
			c.Defer(row)
		}
	}
}

func substringIndex(c *expr.Call) {
	texts, words, counts, out := views(c, 0), views(c, 1), expr.Values[int32](c, 2), expr.Results[vector.View](c)
	var search kernel.Searcher
	for row := range out {
		switch text, word, count := texts[row].Bytes(), words[row].Bytes(), int(counts[row]); {
		case len(word) == 0 || count == 0:
			out[row] = vector.View{}
		case count > 0:
			out[row] = vector.ViewOf(beforeOccurrence(&search, text, word, count))
		default:
			if out[row] = vector.ViewOf(afterOccurrence(text, word, -count)); count == math.MinInt32 {
				c.Defer(row)
			}
		}
	}
}

// beforeOccurrence counts occurrences that overlap too.
func beforeOccurrence(search *kernel.Searcher, text, word []byte, count int) []byte {
	search.Reset(text, word)
	at := -1
	for range count {
		if at = search.Next(at + 1); at < 0 {
			return text
		}
	}
	return text[:at]
}

// afterOccurrence counts from the end.
func afterOccurrence(text, word []byte, count int) []byte {
	end := len(text)
	for range count {
		at := bytes.LastIndex(text[:end], word)
		if at < 0 {
			return text
		}
		end = at + len(word) - 1
	}
	return text[end+1:]
}

func bindTrim(ends sides, trim func(*expr.Call, sides)) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) { trim(c, ends) })
}

func trimSpaces(c *expr.Call, ends sides) {
	texts, out := views(c, 0), expr.Results[vector.View](c)
	for row := range out {
		text := texts[row].Bytes()
		start, end := 0, len(text)
		for ends&left != 0 && start < end && text[start] == ' ' {
			start++
		}
		for ends&right != 0 && start < end && text[end-1] == ' ' {
			end--
		}
		out[row] = vector.ViewOf(text[start:end])
	}
}

func trimCharacters(c *expr.Call, ends sides) {
	texts, sets, out := views(c, 0), views(c, 1), expr.Results[vector.View](c)
	for row := range out {
		text, set := texts[row].Bytes(), sets[row].Bytes()
		if !endsWhole(text) || ends&right != 0 && !kernel.AllUTF8(text) {
			out[row] = vector.View{}
			c.Defer(row)
			continue
		}
		for ends&left != 0 && len(text) > 0 && holds(set, text[:widths[text[0]]]) {
			text = text[widths[text[0]]:]
		}
		for ends&right != 0 && len(text) > 0 {
			last := len(text) - 1
			for text[last]&0xC0 == 0x80 {
				last--
			}
			if !holds(set, text[last:]) {
				break
			}
			text = text[:last]
		}
		out[row] = vector.ViewOf(text)
	}
}

// holds reports whether a character is in a set, which is mostly too short to repay a call that searches.
func holds(set, character []byte) bool {
	for i, b := range set {
		if b == character[0] && (len(character) == 1 || bytes.HasPrefix(set[i:], character)) {
			return true
		}
	}
	return false
}

func bindElt(site *expr.Site) expr.Kernel {
	site.NeverDefers = site.Options["failOnError"] == "false"
	return func(c *expr.Call) {
		choices := make([]*vector.Vector, len(c.Args)-1)
		for i := range choices {
			choices[i] = c.Arg(i + 1)
		}
		indices, out := c.Arg(0), expr.Results[vector.View](c)
		for row, index := range vector.Values[int32](indices) {
			switch out[row] = (vector.View{}); {
			case indices.IsNull(row):
				c.SetNull(row)
			case index < 1 || int(index) > len(choices):
				if c.SetNull(row); !site.NeverDefers {
					c.Defer(row)
				}
			case choices[index-1].IsNull(row):
				c.SetNull(row)
			default:
				out[row] = vector.Values[vector.View](choices[index-1])[row]
			}
		}
	}
}

// eltFailure follows Spark in computing only the chosen argument.
func eltFailure(args []*vector.Vector, row int) error {
	index := vector.IntegerAt(args[0].Leaf(), args[0].LeafRow(row))
	if args[0].IsNull(row) || index < 1 || int(index) >= len(args) {
		return firstFailure(row, args[0])
	}
	return firstFailure(row, args[index])
}
