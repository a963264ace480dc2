package rowkey

import (
	"encoding/binary"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// escape is written before a byte that is no greater, and that byte is then raised by one.
const escape = 1

type stringEncoder struct {
	style
	account    *memory.Account
	hasEscapes []bool
}

func (e *stringEncoder) measure(leaf *vector.Vector, rows []int32, nulls []bool, sizes []int) {
	views := vector.Values[vector.View](leaf)
	e.hasEscapes = memory.Resize(e.account, e.hasEscapes, len(rows))
	for i, row := range rows {
		if isNull(nulls, i) {
			sizes[i]++
			continue
		}
		text := views[row].Bytes()
		escapes := countEscapes(text)
		e.hasEscapes[i] = escapes > 0
		sizes[i] += len(text) + escapes + 2
	}
}

func countEscapes(text []byte) (count int) {
	const ones = 0x0101_0101_0101_0101
	for len(text) >= 8 {
		if word := binary.LittleEndian.Uint64(text); (word-(escape+1)*ones)&^word&(0x80*ones) != 0 {
			break
		}
		text = text[8:]
	}
	for _, b := range text {
		if b <= escape {
			count++
		}
	}
	return count
}

func (e *stringEncoder) write(leaf *vector.Vector, rows []int32, nulls []bool, keys []byte, cursors []int) {
	views := vector.Values[vector.View](leaf)
	for i, row := range rows {
		at := cursors[i]
		if isNull(nulls, i) {
			keys[at], cursors[i] = e.markers[1], at+1
			continue
		}
		keys[at] = e.markers[0]
		body, n := keys[at+1:], 0
		if e.hasEscapes[i] {
			n = copyEscaped(body, views[row].Bytes())
		} else {
			n = copy(body, views[row].Bytes())
		}
		body[n] = terminator
		if e.flip != 0 {
			kernel.Invert(body[:n+1])
		}
		cursors[i] = at + n + 2
	}
}

func copyEscaped(dst, text []byte) (n int) {
	for _, b := range text {
		if b <= escape {
			dst[n] = escape
			n++
			b++
		}
		dst[n] = b
		n++
	}
	return n
}
