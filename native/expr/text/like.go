package text

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A pattern is prefix%word%word%suffix, where any part may be missing.
type pattern struct {
	prefix, suffix []byte
	words          [][]byte
	// isWhole says that there is no %, so the prefix is the whole string.
	isWhole bool
}

func (p *pattern) matches(text []byte) bool {
	if len(text) < len(p.prefix)+len(p.suffix) || p.isWhole && len(text) > len(p.prefix) {
		return false
	}
	if len(p.prefix) > 0 && !bytes.HasPrefix(text, p.prefix) || len(p.suffix) > 0 && !endsWith(text, p.suffix) {
		return false
	}
	text = text[len(p.prefix) : len(text)-len(p.suffix)]
	for _, word := range p.words {
		at := kernel.Index(text, word)
		if at < 0 {
			return false
		}
		text = text[at+len(word):]
	}
	return true
}

// endsWith spares most rows the call that compares bytes.
func endsWith(text, suffix []byte) bool {
	return text[len(text)-1] == suffix[len(suffix)-1] && bytes.HasSuffix(text, suffix)
}

func (p *pattern) kernel() expr.Kernel {
	// A view has its string's first four bytes, which reject most rows with no look at the rest.
	known := min(len(p.prefix), 4)
	head := vector.CopyView(nil, p.prefix[:known]).Head &^ math.MaxUint32
	mask := (uint64(1)<<(8*known) - 1) << 32
	return func(c *expr.Call) {
		texts, out := views(c, 0), expr.Results[bool](c)
		for row := range out {
			out[row] = texts[row].Head&mask == head && p.matches(texts[row].Bytes())
		}
	}
}

func contains(text, word []byte) bool { return kernel.Index(text, word) >= 0 }

func bindSearch(search func(text, word []byte) bool, asPattern func(word []byte) pattern) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		if word, isLiteral := site.Args[1].Value.(string); isLiteral {
			p := asPattern([]byte(word))
			return p.kernel()
		}
		return func(c *expr.Call) {
			texts, words, out := views(c, 0), views(c, 1), expr.Results[bool](c)
			for row := range out {
				out[row] = search(texts[row].Bytes(), words[row].Bytes())
			}
		}
	}
}

// In a parsed pattern, these bytes, which UTF-8 never uses, stand for the wildcards.
const (
	anyCharacter = 0xFE
	anyRun       = 0xFF
)

// bindLike matches bytes where Spark matches the characters of a Java string. The two differ only in the
// replacement characters that Java makes of bad bytes, which just an underscore or such a character can see.
func bindLike(site *expr.Site) expr.Kernel {
	source, isGiven := site.Args[1].Value.(string)
	escape, _ := utf8.DecodeRuneInString(site.Options["escapeChar"])
	parsed, isValid := parseLike(source, escape)
	if !isGiven || !isValid || strings.ContainsRune(source, utf8.RuneError) {
		return nil
	}
	if slices.Contains(parsed, anyCharacter) {
		return func(c *expr.Call) {
			texts, out := views(c, 0), expr.Results[bool](c)
			for row := range out {
				text := texts[row].Bytes()
				if out[row] = matchesWildcards(text, parsed); !utf8.Valid(text) {
					c.Defer(row)
				}
			}
		}
	}
	site.NeverDefers = true
	parts := bytes.Split(parsed, []byte{anyRun})
	p := pattern{prefix: parts[0], isWhole: len(parts) == 1}
	if last := len(parts) - 1; last > 0 {
		p.words, p.suffix = parts[1:last], parts[last]
	}
	return p.kernel()
}

func parseLike(source string, escape rune) (parsed []byte, isValid bool) {
	escaped := false
	for _, r := range source {
		switch {
		case escaped && r != '_' && r != '%' && r != escape:
			return nil, false
		case escaped:
			parsed, escaped = utf8.AppendRune(parsed, r), false
		case r == escape:
			escaped = true
		case r == '_':
			parsed = append(parsed, anyCharacter)
		case r == '%':
			parsed = append(parsed, anyRun)
		default:
			parsed = utf8.AppendRune(parsed, r)
		}
	}
	return parsed, !escaped
}

// matchesWildcards goes back only to the latest %, because what an earlier one could absorb, so can that.
func matchesWildcards(text, parsed []byte) bool {
	at, next, runEnd, afterRun := 0, 0, 0, -1
	for at < len(text) {
		switch hasNext := next < len(parsed); {
		case hasNext && parsed[next] == anyRun:
			next++
			runEnd, afterRun = at, next
		case hasNext && parsed[next] == anyCharacter:
			at, next = at+int(widths[text[at]]), next+1
		case hasNext && parsed[next] == text[at]:
			at, next = at+1, next+1
		case afterRun < 0:
			return false
		default:
			runEnd += int(widths[text[runEnd]])
			at, next = runEnd, afterRun
		}
	}
	for next < len(parsed) && parsed[next] == anyRun {
		next++
	}
	return next == len(parsed)
}
