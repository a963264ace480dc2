package regex

import (
	"math"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/javaregex"
	"github.com/gluten-go/gluten-go/native/kernel"
)

func quotedGroups(site *expr.Site, pattern *javaregex.Pattern) (javaregex.Groups, bool) {
	source, isLiteral := site.Args[2].Value.(string)
	if !isLiteral {
		return pattern.Known(), true
	}
	var replacement javaregex.Replacement
	isValid := replacement.Parse([]byte(source), pattern)
	return replacement.Groups, isValid
}

func bindReplace(site *expr.Site) expr.Kernel {
	source, isLiteral := site.Args[1].Value.(string)
	if isLiteral && site.Args[2].Value == "" && site.Args[3].Value == int64(1) {
		if program := compile(site, source, noGroups); program != nil {
			if members, isClass := program.Class(); isClass {
				return removal(program, members)
			}
		}
	}
	return withPatterns(quotedGroups, replace)(site)
}

// removal is the kernel that deletes the characters of one class, which are often too many to match one by one.
func removal(program *javaregex.Program, members *kernel.ByteSet) expr.Kernel {
	mapping := kernel.NewByteMap()
	for b := range len(mapping) {
		if members.Has(byte(b)) {
			mapping.Drop(byte(b))
		}
	}
	return func(c *expr.Call) {
		m, texts, out := expr.State[matcher](c), views(c, 0), expr.NewTexts(c)
		for row := range texts {
			text := texts[row].Bytes()
			if m.Reset(program, text); m.Undecided() {
				c.Defer(row)
				continue
			}
			first := members.Find(text, 0)
			if first == len(text) {
				out.Views[row] = texts[row]
				continue
			}
			room, ok := out.Room(len(text))
			if !ok {
				return
			}
			out.Keep(row, mapping.Append(kernel.AppendShort(room, text[:first]), text[first:]))
		}
	}
}

func replace(c *expr.Call, t *task) {
	texts, replacements, out := views(c, 0), views(c, 2), expr.NewTexts(c)
	skipped := int(expr.Values[int32](c, 3)[0]) - 1
	var parsedFor *javaregex.Program
	parsedRow, isValid := 0, false
	for row := range texts {
		text, program := texts[row].Bytes(), t.programAt(row)
		if program != nil && (program != parsedFor || !replacements[row].Equal(&replacements[parsedRow])) {
			isValid = t.replacement.Parse(replacements[row].Bytes(), program.Pattern) && t.replacement.Groups&^program.Saved() == 0
			parsedFor, parsedRow = program, row
		}
		from, isPlain := regionStart(text, skipped)
		if program == nil || !isValid || !isPlain {
			c.Defer(row)
			continue
		}
		out.Views[row] = texts[row]
		t.Reset(program, text[from:])
		if (skipped == 0 || from < len(text)) && t.Next() && !t.replaceAll(c, &out, row, text, from) {
			return
		}
		if t.Undecided() {
			c.Defer(row)
		}
	}
}

// regionStart returns the offset after some characters, and whether Java sees the rest as a text of its own.
func regionStart(text []byte, skipped int) (from int, isPlain bool) {
	for ; skipped > 0 && from < len(text); skipped-- {
		r, width := utf8.DecodeRune(text[from:])
		if from += width; r == utf8.RuneError || r > 0xFFFF || r == '\r' {
			return 0, false
		}
	}
	return from, true
}

// replaceAll starts at the first match in text[from:]. If it returns false, the kernel must return at once.
func (t *task) replaceAll(c *expr.Call, out *expr.Texts, row int, text []byte, from int) bool {
	var result []byte
	copied := 0
	for found := true; found; found = t.Next() {
		need := len(result) + t.replacement.Len(&t.Matcher) + len(text) - copied
		if need > math.MaxInt32 {
			c.Defer(row)
			return true
		}
		if need > cap(result) {
			larger, ok := out.Room(need + need/2*kernel.Bit(result != nil))
			if !ok {
				return false
			}
			result = append(larger, result...)
		}
		result = t.replacement.Append(kernel.AppendShort(result, text[copied:from+t.Start()]), &t.Matcher)
		copied = from + t.End()
	}
	out.Keep(row, kernel.AppendShort(result, text[copied:]))
	return true
}
