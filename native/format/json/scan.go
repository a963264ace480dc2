package json

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/memory"
)

// These stay below Jackson's limits, and bound recursion and the tokens' memory.
const (
	maxText   = 1<<24 - 1
	maxTokens = 1 << 22
	maxDepth  = 500
	maxName   = 40_000
	maxNumber = 500
)

// scan appends the tokens of one text.
func (x *Index) scan(text []byte) Status {
	at, c := skipSpace(text, 0)
	if at == len(text) {
		return Empty
	} else if len(text) > maxText {
		return Undecided
	}
	var (
		tokens               = x.tokens[len(x.tokens):cap(x.tokens)]
		count, open, depth   int // until it closes, an array or object links to the one around it
		end                  int
		kind                 Kind
		closer               byte
		isComplete           bool
		inString, lacksValue bool // about the fault
	)
	for {
		if count+2 > len(tokens) {
			if tokens = x.grow(count); tokens == nil {
				return Undecided
			}
		}
		if closer == '}' {
			if c != '"' {
				break
			}
			if end, kind = skipPlainWords(text, at+1), String; end == len(text) || text[end] != '"' {
				if end, kind = scanString(text, end); kind == Null {
					at = end
					break
				}
			}
			if end-at > maxName {
				return Undecided
			}
			tokens[count], tokens[count+1] = newToken(kind, at+1, end), token{}
			if at, c = skipSpace(text, end+1); c != ':' {
				count, lacksValue = count+2, true
				break
			}
			count++
			at, c = skipSpace(text, at+1)
		}
		switch c {
		case '{', '[':
			if depth++; depth > maxDepth {
				return Undecided
			}
			tokens[count], open, closer = newToken(Array+Kind(c>>5&1), at, open), count, c+2
			count++
			if at, c = skipSpace(text, at+1); c != closer {
				continue
			}
			isComplete = true
		case '"':
			if end, kind = skipPlainWords(text, at+1), String; end == len(text) || text[end] != '"' {
				end, kind = scanString(text, end)
			}
			tokens[count], isComplete, inString = newToken(kind, at+1, end), kind != Null, kind == Null
			count++
			if at = end; isComplete {
				at++
			}
		default:
			if c > '9' {
				end, kind, isComplete = scanWord(text, at)
			} else if end, kind, isComplete = scanNumber(text, at); end-at > maxNumber {
				return Undecided
			}
			tokens[count], at, lacksValue = newToken(kind, at, end), end, !isComplete && closer == '}'
			count++
		}
		if !isComplete {
			break
		}
		for depth > 0 {
			if at, c = skipSpace(text, at); c != closer {
				break
			}
			outer := int(tokens[open].end)
			tokens[open].end = uint32(count)
			open, at, depth = outer, at+1, depth-1
			closer = ']' + byte(tokens[open].kind()-Array)<<5
		}
		if depth == 0 {
			return x.finish(text, at, count)
		} else if c != ',' {
			break
		}
		at, c = skipSpace(text, at+1)
	}
	status := judge(text, at, inString || depth > 1)
	if status == Truncated && lacksValue && depth > 1 {
		// Asked again, Jackson reports no fault here but a plain end, which Spark takes for that of an object.
		status = BrokenInside
	}
	if status != Undecided {
		for ; depth > 0; depth-- {
			outer := int(tokens[open].end)
			tokens[open].end, open = uint32(count), outer
		}
		x.tokens = x.tokens[:len(x.tokens)+count]
	}
	return status
}

// grow returns more room for the tokens of the text in hand, of which there are count so far.
func (x *Index) grow(count int) []token {
	if count > maxTokens {
		return nil
	}
	first := len(x.tokens)
	x.tokens = memory.Grow(x.account, x.tokens[:first+count], first+count+256)[:first]
	return x.tokens[first:cap(x.tokens)]
}

// finish keeps the tokens of a value that ends at end.
func (x *Index) finish(text []byte, end, count int) Status {
	tokens, status := x.tokens[:len(x.tokens)+count], Valid
	// Jackson demands white space after a lone number, and anything but a Java identifier after a lone word.
	if kind := tokens[len(x.tokens)].kind(); kind <= Fraction && end < len(text) && !isSpace(text[end]) {
		if kind < Integer {
			return Undecided
		}
		status = Broken
	}
	if !utf8.Valid(text[:end]) {
		return Undecided
	}
	x.tokens = tokens
	return status
}

// judge returns the status of a text that stops being strict JSON at a position.
func judge(text []byte, at int, isInside bool) Status {
	rest := text[at:]
	if len(rest) == 0 {
		return Truncated
	}
	for _, lenient := range [...]string{"'", "NaN", "Infinity", "+I", "-I"} {
		if bytes.HasPrefix(rest, []byte(lenient)) {
			return Undecided
		}
	}
	switch {
	case rest[0] < ' ':
		return Undecided
	case rest[0] >= utf8.RuneSelf && bytes.Contains(text[max(at-5, 0):at], []byte(`\u`)):
		return Undecided // Jackson looks at only the low byte of what should be a hexadecimal digit.
	case isInside:
		return BrokenInside
	default:
		return Broken
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// skipSpace returns the position and value of the next byte that is not white space, or the end and zero.
func skipSpace(text []byte, at int) (int, byte) {
	for ; uint(at) < uint(len(text)); at++ {
		if c := text[at]; c > ' ' || !isSpace(c) {
			return at, c
		}
	}
	return at, 0
}

const (
	ones, highs  = 0x0101010101010101, 0x8080808080808080
	backslashes  = '\\' * ones
	flip, limits = ('"' ^ ' ') * ones, (' ' + 1) * ones
)

// skipPlainWords is skipPlain, but may also stop within the last eight bytes. It is small enough to be inlined.
func skipPlainWords(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		// Flipping one bit puts the quote next to the control characters. A high bit is wrong only above a match.
		word := binary.LittleEndian.Uint64(text[at : at+8])
		if found := (((word ^ flip) - limits) | ((word ^ backslashes) - ones)) &^ word & highs; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
	return at
}

// skipPlain returns the position of the next quote, backslash or control character, or the end.
func skipPlain(text []byte, at int) int {
	at = skipPlainWords(text, at)
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// scanString returns the position of the closing quote, or else that of the fault and Null.
func scanString(text []byte, at int) (end int, kind Kind) {
	for kind = String; ; kind = Escaped {
		if at = skipPlain(text, at); at == len(text) || text[at] < ' ' {
			return at, Null
		} else if text[at] == '"' {
			return at, kind
		}
		if at++; at == len(text) || escapes[text[at]] == 0 && text[at] != 'u' {
			return at, Null
		}
		if at++; text[at-1] == 'u' {
			for range 4 {
				if at == len(text) || hexValue(text[at]) < 0 {
					return at, Null
				}
				at++
			}
		}
	}
}

// scanWord returns the end of a word, or else the position of the fault.
func scanWord(text []byte, at int) (end int, kind Kind, ok bool) {
	switch rest := text[at:]; {
	case len(rest) >= 4 && string(rest[:4]) == "true":
		return at + 4, True, true
	case len(rest) >= 4 && string(rest[:4]) == "null":
		return at + 4, Null, true
	case len(rest) >= 5 && string(rest[:5]) == "false":
		return at + 5, False, true
	case isStartOf("true", rest), isStartOf("null", rest), isStartOf("false", rest):
		return len(text), Null, false
	default:
		return at, Null, false
	}
}

func isStartOf(word string, text []byte) bool {
	return len(text) < len(word) && string(text) == word[:len(text)]
}

// scanNumber is scanWord for a number.
func scanNumber(text []byte, start int) (end int, kind Kind, ok bool) {
	at := start
	if at < len(text) && text[at] == '-' {
		at++
	}
	if end, kind = skipDigits(text, at), Integer; end == len(text) && end == at {
		return end, Null, false
	} else if end == at || text[at] == '0' && end > at+1 {
		return start, Null, false
	}
	if end < len(text) && text[end] == '.' {
		at = end + 1
		if end, kind = skipDigits(text, at), Fraction; end == at {
			return end, Null, false
		}
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if at = end + 1; at < len(text) && (text[at] == '-' || text[at] == '+') {
			at++
		}
		if end, kind = skipDigits(text, at), Fraction; end == at {
			return end, Null, false
		}
	}
	return end, kind, true
}

func skipDigits(text []byte, at int) int {
	for uint(at) < uint(len(text)) && text[at]-'0' <= 9 {
		at++
	}
	return at
}
