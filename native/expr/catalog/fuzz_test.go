package catalog_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/expr/exprtest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// outcomeOn returns what a function gives for a string and perhaps a literal one.
func outcomeOn(t *testing.T, name string, result *vector.Type, value string, literals ...string) any {
	h, types := exectest.New(t), []*vector.Type{text}
	h.Ports.Expression = func(int, row) (any, error) { return nil, deferred }
	nodes, evaluator := catalog.NewCompiler(types), expr.NewEvaluator(h.Env())
	site := expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: result, Options: map[string]string{"escapeChar": "#"}}
	for _, literal := range literals {
		site.Args = append(site.Args, nodes.Literal(text, literal))
	}
	evaluator.Start(vectortest.Batch(vectortest.NewAccount(t), types, []row{{value}}))
	return exprtest.Outcome(evaluator.Evaluate(nodes.Call(name, site)), 0)
}

func FuzzLike(f *testing.F) {
	f.Add("a long line\nof 日本語 text", "a%line_of _本%t")
	f.Add("abcabcab\xff100%", "%ab%cab%0#%")
	f.Add("a", "a#")
	tokens, valid := regexp.MustCompile(`(?s)#?.`), regexp.MustCompile(`^([^#]|#[#%_])*$`)
	f.Fuzz(func(t *testing.T, value, pattern string) {
		got := outcomeOn(t, "Like", boolean, value, pattern)
		if !valid.MatchString(pattern) || strings.ContainsRune(pattern, utf8.RuneError) {
			if got != any(deferred) {
				t.Fatalf("got %v for a pattern that only Spark can judge", got)
			}
			return
		}
		translated := tokens.ReplaceAllStringFunc(pattern, func(token string) string {
			if wildcard := map[string]string{"%": ".*", "_": "."}[token]; wildcard != "" {
				return wildcard
			}
			return regexp.QuoteMeta(strings.TrimPrefix(token, "#"))
		})
		want := regexp.MustCompile("(?s)^" + translated + "$").MatchString(value)
		if got != want && (got != any(deferred) || utf8.ValidString(value)) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
