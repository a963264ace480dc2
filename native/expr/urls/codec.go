package urls

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

// encodings has each byte's form in a URL, and in its last byte that form's length.
var encodings = func() (table [256]uint32) {
	const digits = "0123456789ABCDEF"
	for c := range table {
		if table[c] = 3<<24 | uint32(digits[c&15])<<16 | uint32(digits[c>>4])<<8 | '%'; classes[c]&unescaped != 0 {
			table[c] = 1<<24 | uint32(c)
		}
	}
	table[' '] = 1<<24 | '+'
	return table
}()

func encode(c *expr.Call) {
	texts := expr.Values[vector.View](c, 0)
	out := expr.NewTexts(c)
	for row := range texts {
		text := texts[row].Bytes()
		if len(text) > math.MaxInt32/3 || !utf8.Valid(text) {
			c.Defer(row)
			continue
		}
		size := 3*len(text) + 4
		room, ok := out.Room(size)
		if !ok {
			return
		}
		room, end := room[:size], 0
		for _, b := range text {
			binary.LittleEndian.PutUint32(room[end:end+4], encodings[b])
			end += int(encodings[b] >> 24)
		}
		out.Keep(row, room[:end])
	}
}

func bindDecode(site *expr.Site) expr.Kernel {
	failOnError := site.Args[1].Value != false
	return func(c *expr.Call) {
		texts := expr.Values[vector.View](c, 0)
		out := expr.NewTexts(c)
		for row := range texts {
			text := texts[row].Bytes()
			room, ok := out.Room(len(text))
			if !ok {
				return
			}
			if decoded, why := decode(room[:len(text)], text); why == valid {
				out.Keep(row, decoded)
			} else {
				reject(c, row, why, failOnError)
			}
		}
	}
}

// decode writes into room, which is as long as the text.
func decode(room, text []byte) ([]byte, verdict) {
	var end int
	var literals, escapes byte
	for at := 0; at < len(text); at, end = at+1, end+1 {
		c := text[at]
		switch literals |= c; {
		case c == '+':
			c = ' '
		case c != '%':
		case isEscape(text, at):
			c, at = nibble(text[at+1])<<4|nibble(text[at+2]), at+2
			escapes |= c
		default:
			return nil, judgeEscape(text[at+1 : min(at+3, len(text))])
		}
		room[end] = c
	}
	if literals >= utf8.RuneSelf && !utf8.Valid(text) || escapes >= utf8.RuneSelf && !utf8.Valid(room[:end]) {
		return nil, unknown
	}
	return room[:end], valid
}

func nibble(c byte) byte { return c&15 + 9*(c>>6) }

// judgeEscape judges what follows a percent sign and is not two hexadecimal digits. Some versions of Java also take
// a sign, and the digits of other scripts.
func judgeEscape(digits []byte) verdict {
	for i, c := range digits {
		switch {
		case c >= utf8.RuneSelf, i == 0 && (c == '+' || c == '-'):
			return unknown
		case classes[c]&hexDigit == 0:
			return invalid
		}
	}
	return invalid
}
