package regex

import (
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/javaregex"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// A cached pattern weighs its instructions, and baseWeight more for what does not grow with those.
	baseWeight     = 64
	maxCacheWeight = 256 * baseWeight
	// maxCachedBytes keeps a column of long strings from filling the cache with its keys.
	maxCachedBytes = 1 << 10
)

// A need returns the groups that a function reads, or false if Spark must compute it for this pattern.
type need func(*expr.Site, *javaregex.Pattern) (javaregex.Groups, bool)

func compile(site *expr.Site, source string, needs need) *javaregex.Program {
	if pattern := javaregex.Parse(source); pattern != nil {
		if groups, ok := needs(site, pattern); ok {
			return pattern.Compile(groups)
		}
	}
	return nil
}

// A matcher also splits, as Java does.
type matcher struct{ javaregex.Matcher }

// nextSeparator is Next, but for an empty match at the text's start.
func (m *matcher) nextSeparator() bool { return m.Next() && (m.End() > 0 || m.Next()) }

// A task is what one task keeps for a function whose second argument is a pattern.
type task struct {
	matcher
	replacement javaregex.Replacement

	site  *expr.Site
	needs need
	// sources is nil if the pattern is a literal. Otherwise program is that of the row latest, if that is not -1.
	sources []vector.View
	program *javaregex.Program
	latest  int
	cache   map[string]*javaregex.Program
	weight  int
}

// withPatterns binds a function whose pattern is a literal or a column.
func withPatterns(needs need, compute func(*expr.Call, *task)) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		var fixed *javaregex.Program
		if source, isLiteral := site.Args[1].Value.(string); isLiteral {
			if fixed = compile(site, source, needs); fixed == nil {
				return nil
			}
		}
		return func(c *expr.Call) {
			t := expr.State[task](c)
			if t.program = fixed; fixed == nil {
				t.site, t.needs, t.sources, t.latest = site, needs, views(c, 1), -1
				if t.cache == nil || t.weight >= maxCacheWeight {
					t.cache, t.weight = map[string]*javaregex.Program{}, 0
				}
			}
			compute(c, t)
		}
	}
}

// programAt returns nil if the row must be deferred.
func (t *task) programAt(row int) *javaregex.Program {
	if t.sources != nil {
		t.lookUp(row)
	}
	return t.program
}

// lookUp compiles nothing once the cache is full, since Java compiles a pattern for one row faster.
func (t *task) lookUp(row int) {
	if t.latest >= 0 && t.sources[row].Equal(&t.sources[t.latest]) {
		return
	}
	source := t.sources[row].Bytes()
	program, isCached := t.cache[string(source)]
	if !isCached && t.weight < maxCacheWeight && len(source) <= maxCachedBytes {
		if program = compile(t.site, string(source), t.needs); program != nil {
			t.weight += program.Size()
		}
		t.cache[string(source)], t.weight = program, t.weight+baseWeight
	}
	t.program, t.latest = program, row
}

// start resets the matcher, and reports whether it can give a group of the row's pattern.
func (t *task) start(row int, text []byte, group int) bool {
	program := t.programAt(row)
	if program == nil || !program.Saved().Has(group) {
		return false
	}
	t.Reset(program, text)
	return true
}
