package text

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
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

// A like is a constant pattern. It matches bytes where Spark matches the characters of a Java string. The two differ
// only in the replacement characters that Java makes of bad bytes, which just an underscore or such a character can see.
type like struct {
	pattern
	// wildcards is the parsed pattern if that has an underscore, and then stands in for the other form.
	wildcards []byte
}

func compileLike(source string, escape rune) (l like, isValid bool) {
	parsed, isValid := parseLike(nil, []byte(source), escape)
	if slices.Contains(parsed, anyCharacter) {
		return like{wildcards: parsed}, isValid
	}
	parts := bytes.Split(parsed, []byte{anyRun})
	l.prefix, l.isWhole = parts[0], len(parts) == 1
	if last := len(parts) - 1; last > 0 {
		l.words, l.suffix = parts[1:last], parts[last]
	}
	return l, isValid
}

func (l *like) decide(text []byte) (matches, decided bool) {
	if l.wildcards == nil {
		return l.matches(text), true
	}
	decided = kernel.AllUTF8(text)
	return decided && matchesWildcards(text, l.wildcards), decided
}

func bindLike(site *expr.Site) expr.Kernel {
	escape, _ := utf8.DecodeRuneInString(site.Options["escapeChar"])
	source, isLiteral := site.Args[1].Value.(string)
	if !isLiteral {
		return func(c *expr.Call) { likeColumn(c, escape) }
	}
	l, isValid := compileLike(source, escape)
	switch site.NeverDefers = l.wildcards == nil; {
	case !isValid:
		return nil
	case site.NeverDefers:
		return l.kernel()
	default:
		return ofBytes(l.decide)(site)
	}
}

func likeColumn(c *expr.Call, escape rune) {
	texts, sources, out := views(c, 0), views(c, 1), expr.Results[bool](c)
	longest, isValid := 0, false
	for _, source := range sources {
		longest = max(longest, source.Len())
	}
	parsed := expr.Buffer[byte](c, longest)
	for row := range out {
		if row == 0 || !sources[row].Equal(&sources[row-1]) {
			parsed, isValid = parseLike(parsed[:0], sources[row].Bytes(), escape)
		}
		text := texts[row].Bytes()
		decided := isValid && kernel.AllUTF8(text)
		if out[row] = decided && matchesWildcards(text, parsed); !decided {
			c.Defer(row)
		}
	}
}

// bindLikeSeveral binds LIKE ANY, where a true outcome is decisive, and LIKE ALL, where a false one is.
func bindLikeSeveral(decisive, negated bool) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		var sources []*string
		if json.Unmarshal([]byte(site.Options["patterns"]), &sources) != nil {
			return nil
		}
		var likes []like
		for _, source := range sources {
			if source != nil {
				l, isValid := compileLike(*source, '\\')
				if likes = append(likes, l); !isValid {
					return nil
				}
			}
		}
		hasNull := len(likes) < len(sources)
		site.NeverDefers = !slices.ContainsFunc(likes, func(l like) bool { return l.wildcards != nil })
		return func(c *expr.Call) {
			texts, out := views(c, 0), expr.Results[bool](c)
			for row := range out {
				text, outcome := texts[row].Bytes(), !decisive
				for i := 0; i < len(likes) && outcome != decisive; i++ {
					matches, decided := likes[i].decide(text)
					if outcome = matches != negated; !decided {
						c.Defer(row)
					}
				}
				if out[row] = outcome; hasNull && outcome != decisive {
					c.SetNull(row)
				}
			}
		}
	}
}

// parseLike appends no more bytes than the source has.
func parseLike(parsed, source []byte, escape rune) (_ []byte, isValid bool) {
	escaped := false
	for len(source) > 0 {
		r, width := utf8.DecodeRune(source)
		switch source = source[width:]; {
		case r == utf8.RuneError, escaped && r != '_' && r != '%' && r != escape:
			return parsed, false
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

// matchesWildcards takes valid UTF-8. It goes back only to the latest %, because what an earlier one could absorb,
// so can that.
func matchesWildcards(text, parsed []byte) bool {
	at, next, runEnd, afterRun := 0, 0, 0, -1
	for at < len(text) {
		switch hasNext := next < len(parsed); {
		case hasNext && parsed[next] == anyRun:
			if next++; next == len(parsed) {
				return true
			}
			runEnd, afterRun = at, next
		case hasNext && parsed[next] == anyCharacter:
			at, next = at+int(widths[text[at]]), next+1
		case hasNext && parsed[next] == text[at]:
			at, next = at+1, next+1
		case afterRun < 0:
			return false
		default:
			if runEnd += int(widths[text[runEnd]]); parsed[afterRun] < anyCharacter {
				skipped := bytes.IndexByte(text[runEnd:], parsed[afterRun])
				if skipped < 0 {
					return false
				}
				runEnd += skipped
			}
			at, next = runEnd, afterRun
		}
	}
	for next < len(parsed) && parsed[next] == anyRun {
		next++
	}
	return next == len(parsed)
}
