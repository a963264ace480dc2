package urls

import (
	"bytes"
	"math"
	"unicode"
	"unicode/utf8"
)

// A class is a set of roles that a byte may have.
type class uint16

const (
	letter class = 1 << iota
	digit
	hexDigit
	inScheme
	inAuthority
	inPath
	inQuery // or in a fragment, or in all that follows the scheme of an opaque URI
	unescaped
	operator // of regular expressions, or the separator of parameters
	beyondASCII
)

var classes = func() (table [256]class) {
	const anywhere = inAuthority | inPath | inQuery
	for members, roles := range map[string]class{
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ": letter | inScheme | anywhere | unescaped,
		"0123456789":        digit | hexDigit | inScheme | anywhere | unescaped,
		"abcdefABCDEF":      hexDigit,
		"+-.":               inScheme,
		"-_.!~*'();:@&=+$,": anywhere,
		"/":                 inPath | inQuery,
		"?[]":               inQuery,
		"-_.*":              unescaped,
		`\^$.|?*+()[]{}&`:   operator,
	} {
		for _, c := range members {
			table[c] |= roles
		}
	}
	for c := utf8.RuneSelf; c < len(table); c++ {
		table[c] = beyondASCII
	}
	return table
}()

// skip returns the position of the next byte with none of the roles, or the end.
func skip(text []byte, at int, roles class) int {
	for uint(at) < uint(len(text)) && classes[text[at]]&roles != 0 {
		at++
	}
	return at
}

// skipPart is skip for one role that escapes and visible characters beyond ASCII also have.
func skipPart(text []byte, at int, role class) int {
	for {
		for at+4 <= len(text) && classes[text[at]]&classes[text[at+1]]&classes[text[at+2]]&classes[text[at+3]]&role != 0 {
			at += 4
		}
		switch at = skip(text, at, role); {
		case at == len(text):
			return at
		case isEscape(text, at):
			at += len("%00")
		case text[at] < utf8.RuneSelf:
			return at
		default:
			character, size := utf8.DecodeRune(text[at:])
			if size == 1 || character <= '\u00A0' || character >= '\u1680' && character <= '\u3000' && unicode.Is(unicode.Z, character) {
				return at
			}
			at += size
		}
	}
}

func isEscape(text []byte, at int) bool {
	return text[at] == '%' && at+2 < len(text) && classes[text[at+1]]&classes[text[at+2]]&hexDigit != 0
}

// A uri has the parts that java.net.URI finds. One that is missing is nil.
type uri struct{ scheme, authority, path, query, file, fragment []byte }

func (u *uri) parse(text []byte) verdict {
	at := skip(text, 0, inScheme)
	hasScheme := at < len(text) && text[at] == ':'
	switch {
	case hasScheme && classes[text[0]]&letter == 0:
		return invalid
	case hasScheme:
		u.scheme, at = text[:at], at+1
	default:
		// Java takes any colon before the first slash for the end of a scheme.
		if end := bytes.IndexAny(text[at:], ":/?#"); end >= 0 && text[at+end] == ':' {
			return invalid
		}
		at = 0
	}
	if hasScheme && !startsWith(text, at, '/') {
		start := at
		if at = skipPart(text, at, inQuery); at == start {
			return fault(text, at)
		}
	} else {
		if startsWith(text, at, '/') && startsWith(text, at+1, '/') {
			start := at + 2
			switch at = skipPart(text, start, inAuthority); {
			case start == len(text):
				return invalid
			case startsWith(text, at, '['):
				return unknown
			case at > start:
				u.authority = text[start:at]
			}
		}
		start := at
		at = skipPart(text, at, inPath)
		if u.path = text[start:at]; startsWith(text, at, '?') {
			end := skipPart(text, at+1, inQuery)
			u.query, at = text[at+1:end], end
		}
		u.file = text[start:at]
	}
	if startsWith(text, at, '#') {
		u.fragment, at = text[at+1:], skipPart(text, at+1, inQuery)
	}
	if at < len(text) {
		return fault(text, at)
	}
	return valid
}

func startsWith(text []byte, at int, c byte) bool { return at < len(text) && text[at] == c }

// fault judges a text by the first byte that does not fit. Java replaces invalid UTF-8 by a character that does.
func fault(text []byte, at int) verdict {
	if character, size := utf8.DecodeRune(text[at:]); character == utf8.RuneError && size == 1 {
		return unknown
	}
	return invalid
}

// part returns the part that parse_url knows by a name.
func (u *uri) part(name []byte) []byte {
	switch string(name) {
	case "HOST":
		_, host := splitAuthority(u.authority)
		return host
	case "USERINFO":
		user, _ := splitAuthority(u.authority)
		return user
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "REF":
		return u.fragment
	case "PROTOCOL":
		return u.scheme
	case "FILE":
		return u.file
	case "AUTHORITY":
		return u.authority
	default:
		return nil
	}
}

// splitAuthority returns nothing for an authority that is valid but names no server.
func splitAuthority(authority []byte) (user, host []byte) {
	if at := bytes.IndexByte(authority, '@'); at >= 0 {
		user, authority = authority[:at], authority[at+1:]
	}
	host, port, _ := bytes.Cut(authority, []byte(":"))
	if !isNumber(port, math.MaxInt32) || !isHostName(host) && !isIPv4(host) {
		return nil, nil
	}
	return user, host
}

// isNumber reports whether a text has only digits, if any, and is at most limit.
func isNumber(text []byte, limit int) bool {
	value := 0
	for _, c := range text {
		if value = 10*value + int(c-'0'); c-'0' > 9 || value > limit {
			return false
		}
	}
	return true
}

func isIPv4(host []byte) bool {
	for i := range 4 {
		number, rest, hasMore := bytes.Cut(host, []byte("."))
		if host = rest; len(number) == 0 || !isNumber(number, math.MaxUint8) || hasMore != (i < 3) {
			return false
		}
	}
	return true
}

// isHostName wants labels with no dash at either end. The last of several starts with a letter, and a dot may follow it.
func isHostName(host []byte) bool {
	last, previous := 0, byte('.')
	for at, c := range host {
		switch {
		case classes[c]&(letter|digit) != 0:
			if previous == '.' {
				last = at
			}
		case previous == '.', c == '.' && previous == '-', c != '.' && c != '-':
			return false
		}
		previous = c
	}
	return len(host) > 0 && previous != '-' && (last == 0 || classes[host[last]]&letter != 0)
}
