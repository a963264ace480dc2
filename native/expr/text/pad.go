package text

import (
	"bytes"
	"math"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

var space = []byte{' '}

// appendCycled appends n bytes of a text repeated without end, to a room that has spareBytes more.
func appendCycled(room, text []byte, n int) []byte {
	start, end := len(room), len(room)+n
	if len(text) == 1 && n <= spareBytes {
		kernel.PutEightBytes(room, start, uint64(text[0])*ones)
		kernel.PutEightBytes(room, start+8, uint64(text[0])*ones)
		return room[:end]
	}
	room = append(room, text[:min(n, len(text))]...)
	for len(room) < end {
		room = append(room, room[start:min(len(room), start+end-len(room))]...)
	}
	return room
}

func padding(side sides) func(*expr.Call, unit) {
	return func(c *expr.Call, u unit) {
		texts, lengths, pads, nulls := views(c, 0), expr.Values[int32](c, 1), views(c, 2), nullRows(c)
		out := expr.NewTexts(c)
		for row := range texts {
			if nulls[row] {
				continue
			}
			text, pad := texts[row].Bytes(), pads[row].Bytes()
			kept, filling, decided := measurePadding(u, text, pad, int(lengths[row]))
			if !decided || kept+filling > maxBytes {
				c.Defer(row)
				continue
			}
			if filling == 0 {
				out.Views[row] = vector.ViewOf(text[:kept])
				continue
			}
			room, ok := out.Room(kept + filling + spareBytes)
			if !ok {
				return
			}
			if side == left {
				out.Keep(row, kernel.AppendShort(appendCycled(room, pad, filling), text))
			} else {
				out.Keep(row, appendCycled(kernel.AppendShort(room, text), pad, filling))
			}
		}
	}
}

// measurePadding returns how many bytes of the text and of the repeated pad make up a length.
func measurePadding(u unit, text, pad []byte, length int) (kept, filling int, decided bool) {
	if u == inBytes {
		kept = min(length, len(text))
		return kept, (length - kept) * kernel.Bit(len(pad) > 0), length >= 0
	}
	kept, filling = advance(text, 0, length)
	if filling <= 0 || len(pad) == 0 {
		// Spark's count of what is missing overflows for the lowest lengths.
		return kept, 0, kept <= len(text) && length-len(text) >= math.MinInt32
	}
	if len(pad) > 1 {
		count := countCharacters(pad)
		rest, _ := advance(pad, 0, filling%count)
		filling = filling/count*len(pad) + rest
	}
	return len(text), filling, true
}

func repeat(c *expr.Call) {
	texts, counts := views(c, 0), expr.Values[int32](c, 1)
	cycle(c, func(row int) ([]byte, int32) { return texts[row].Bytes(), counts[row] })
}

func spaces(c *expr.Call) {
	counts := expr.Values[int32](c, 0)
	cycle(c, func(row int) ([]byte, int32) { return space, counts[row] })
}

func cycle(c *expr.Call, argumentsOf func(row int) (text []byte, count int32)) {
	nulls, out := nullRows(c), expr.NewTexts(c)
	for row, isNull := range nulls {
		text, count := argumentsOf(row)
		switch size := len(text) * int(count); {
		case isNull || size <= 0:
		case size > maxBytes:
			c.Defer(row)
		default:
			room, ok := out.Room(size + spareBytes)
			if !ok {
				return
			}
			out.Keep(row, appendCycled(room, text, size))
		}
	}
}

// A fit is what a CHAR or VARCHAR column does to its strings.
type fit uint8

const (
	padded  fit = 1 << iota // with spaces up to the length
	limited                 // to the length, beyond which only spaces may be cut off
)

func bindFit(how fit) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		texts, limits, out := views(c, 0), expr.Values[int32](c, 1), expr.NewTexts(c)
		for row := range texts {
			text := texts[row].Bytes()
			switch end, missing := advance(text, 0, int(limits[row])); {
			case missing > 0 && how&padded != 0:
				room, ok := out.Room(len(text) + missing + spareBytes)
				if !ok {
					return
				}
				out.Keep(row, appendCycled(kernel.AppendShort(room, text), space, missing))
			case end >= len(text) || how&limited == 0:
				out.Views[row] = texts[row]
			case bytes.Count(text[end:], space) == len(text)-end:
				out.Views[row] = vector.ViewOf(text[:end])
			default:
				c.Defer(row)
			}
		}
	})
}
