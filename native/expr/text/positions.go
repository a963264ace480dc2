package text

import (
	"bytes"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// positionOf returns the number of the character, from start on, at which a word first begins, or 0. It returns
// false if the word's first occurrence is inside a character.
func positionOf(text, word []byte, start int) (position int32, decided bool) {
	if len(word) == 0 {
		return 1, true
	}
	from, _ := advance(text, 0, start-1)
	if from >= len(text) {
		return 0, true
	}
	at := kernel.Index(text[from:], word)
	if at < 0 {
		return 0, true
	}
	end, missing := advance(text[:from+at], from, at)
	return int32(start + at - missing), end == from+at
}

func instr(c *expr.Call) {
	texts, words, out := views(c, 0), views(c, 1), expr.Results[int32](c)
	for row := range out {
		var decided bool
		if out[row], decided = positionOf(texts[row].Bytes(), words[row].Bytes(), 1); !decided {
			c.Defer(row)
		}
	}
}

// locate gives 0 for a null start, whatever the other arguments are.
func locate(c *expr.Call) {
	words, texts, starts, out := views(c, 0), views(c, 1), expr.Values[int32](c, 2), expr.Results[int32](c)
	nulls, startNulls := nullRows(c), c.Arg(2).Nulls
	for row := range out {
		decided := true
		switch out[row] = 0; {
		case startNulls != nil && startNulls[row]:
		case nulls[row]:
			c.SetNull(row)
		case starts[row] > 0:
			out[row], decided = positionOf(texts[row].Bytes(), words[row].Bytes(), int(starts[row]))
		}
		if !decided {
			c.Defer(row)
		}
	}
}

// locateFailure follows Spark in computing the start first, and nothing after a null.
func locateFailure(args []*vector.Vector, row int) error {
	for _, i := range [...]int{2, 0, 1} {
		if args[i].IsNull(row) {
			return firstFailure(row, args[i])
		}
	}
	return nil
}

func findInSet(c *expr.Call) {
	words, lists, out := views(c, 0), views(c, 1), expr.Results[int32](c)
	for row := range out {
		out[row] = placeInList(words[row].Bytes(), lists[row].Bytes())
	}
}

func placeInList(word, list []byte) int32 {
	for place := int32(1); ; place++ {
		end := bytes.IndexByte(list, ',')
		switch {
		case end < 0 && bytes.Equal(list, word), end == len(word) && bytes.Equal(list[:end], word):
			return place
		case end < 0:
			return 0
		}
		list = list[end+1:]
	}
}

func isLuhnNumber(text []byte) (isNumber, decided bool) {
	sum, isASCII := 0, true
	for i, b := range text {
		switch digit := int(b) - '0'; {
		case b >= 0x80:
			isASCII = false
		case digit < 0 || digit > 9:
			return false, true
		case (len(text)-i)%2 == 0:
			sum += 2*digit - 9*kernel.Bit(digit > 4)
		default:
			sum += digit
		}
	}
	return len(text) > 0 && sum%10 == 0, isASCII
}
