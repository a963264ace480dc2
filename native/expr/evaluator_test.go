package expr_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/expr/exprtest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	long, boolean = vector.Of(vector.Int64), vector.Of(vector.Bool)
	columns       = []*vector.Type{long, long, long}
	errDivision   = errors.New("division by zero")
	errThree      = errors.New("three")
)

// The Catalyst expressions of these tests.
const (
	failsOnZero = iota
	negatesAllButThree
)

func standInForSpark(expression int, args vectortest.Row) (any, error) {
	switch {
	case expression == failsOnZero:
		return nil, errDivision
	case args[0] == nil:
		return int64(0), nil
	case args[0] == int64(3):
		return nil, errThree
	default:
		return -args[0].(int64), nil
	}
}

// A term is an expression with its meaning in Spark, a row at a time: a value, nil or an error.
type term struct {
	node *expr.Node
	on   func(vectortest.Row) any
	text string
}

type generator struct {
	*rand.Rand
	nodes *expr.Compiler
	// made has the numbers so far, which later terms share.
	made []term
}

func (g *generator) call(name string, t *vector.Type, on func(vectortest.Row) any, args ...term) term {
	site := expr.Site{Type: t, Options: map[string]string{"evalMode": "ANSI"}}
	if name == "JVM" {
		site.Catalyst = negatesAllButThree
	}
	var texts []string
	for _, arg := range args {
		site.Args, texts = append(site.Args, arg.node), append(texts, arg.text)
	}
	return term{g.nodes.Call(name, site), on, fmt.Sprint(name, texts)}
}

func failed(outcome any) bool {
	_, isError := outcome.(error)
	return isError
}

// strictly computes first and then second, and stops at a null or a failure.
func strictly(first, second term, combine func(a, b int64) any) func(vectortest.Row) any {
	return func(row vectortest.Row) any {
		a, isNumber := first.on(row).(int64)
		if !isNumber {
			return first.on(row)
		}
		if b, isNumber := second.on(row).(int64); isNumber {
			return combine(a, b)
		}
		return second.on(row)
	}
}

func (g *generator) leaf() term {
	if g.IntN(3) == 0 {
		value := []any{nil, int64(0), int64(1), int64(2), int64(4)}[g.IntN(5)]
		return term{g.nodes.Literal(long, value), func(vectortest.Row) any { return value }, fmt.Sprint(value)}
	}
	column := g.IntN(2) * g.IntN(len(columns))
	return term{g.nodes.Column(column), func(row vectortest.Row) any { return row[column] }, fmt.Sprint("#", column)}
}

func (g *generator) number(depth int) term {
	if depth <= 0 || g.IntN(3) == 0 {
		if len(g.made) > 0 && g.IntN(8) == 0 {
			return g.made[g.IntN(len(g.made))]
		}
		return g.leaf()
	}
	g.made = append(g.made, g.operation(g.number(depth-1), g.number(depth-1), depth-1))
	return g.made[len(g.made)-1]
}

func (g *generator) operation(a, b term, depth int) term {
	switch g.IntN(5) {
	case 0:
		return g.call("Add", long, strictly(a, b, func(a, b int64) any { return a + b }), a, b)
	case 1:
		return g.call("IntegralDivide", long, strictly(b, a, func(b, a int64) any {
			if b == 0 {
				return errDivision
			}
			return a / b
		}), a, b)
	case 2:
		return g.call("JVM", long, func(row vectortest.Row) any {
			if argument := a.on(row); failed(argument) {
				return argument
			}
			value, err := standInForSpark(negatesAllButThree, vectortest.Row{a.on(row)})
			if err != nil {
				return err
			}
			return value
		}, a)
	case 3:
		c := g.leaf()
		return g.call("Coalesce", long, func(row vectortest.Row) any {
			outcomes := []any{a.on(row), b.on(row), c.on(row)}
			return outcomes[max(slices.IndexFunc(outcomes, func(outcome any) bool { return outcome != nil }), 0)]
		}, a, b, c)
	default:
		return g.caseWhen([]term{g.test(depth), a, g.test(depth), b, g.leaf()}[:[]int{2, 4, 5}[g.IntN(3)]])
	}
}

func (g *generator) caseWhen(args []term) term {
	return g.call("CaseWhen", long, func(row vectortest.Row) any {
		rest := args
		for ; len(rest) >= 2; rest = rest[2:] {
			if condition := rest[0].on(row); failed(condition) {
				return condition
			} else if condition == true {
				return rest[1].on(row)
			}
		}
		if len(rest) == 1 {
			return rest[0].on(row)
		}
		return nil
	}, args...)
}

func (g *generator) junction(name string, a, b term) term {
	decisive := name == "Or"
	return g.call(name, boolean, func(row vectortest.Row) any {
		first := a.on(row)
		if failed(first) || first == decisive {
			return first
		}
		if second := b.on(row); first != nil || failed(second) || second == decisive {
			return second
		}
		return nil
	}, a, b)
}

func (g *generator) test(depth int) term {
	if depth > 0 && g.IntN(2) == 0 {
		return g.junction([]string{"And", "Or"}[g.IntN(2)], g.test(depth-1), g.test(depth-1))
	}
	a, b := g.number(depth-1), g.number(depth-1)
	if g.IntN(5) > 0 {
		return g.call("LessThan", boolean, strictly(a, b, func(a, b int64) any { return a < b }), a, b)
	}
	return g.call("IsNotNull", boolean, func(row vectortest.Row) any {
		if outcome := a.on(row); failed(outcome) {
			return outcome
		}
		return a.on(row) != nil
	}, a)
}

// eachBatch yields slices of one encoding, so that dictionaries recur, and then of another.
func eachBatch(h *exectest.Harness, check func(batch *vector.Batch, rows []vectortest.Row)) {
	account := vectortest.NewAccount(h)
	for range 2 {
		rows, nullOneIn := make([]vectortest.Row, 90), 3+h.Rand.IntN(2)*1000
		for i := range rows {
			for range columns {
				rows[i] = append(rows[i], []any{nil, h.Rand.Int64N(6)}[min(h.Rand.IntN(nullOneIn), 1)])
			}
		}
		batch := vectortest.Reencode(h.Rand, account, vectortest.Batch(account, columns, rows))
		for from := 0; from < len(rows); {
			to := min(from+1+h.Rand.IntN(min(h.BatchRows, 60)), len(rows))
			check(batch.Slice(from, to), rows[from:to])
			from = to
		}
	}
}

func TestRandomExpressionsMeanWhatTheyDoInSpark(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		h.Ports.Expression = standInForSpark
		for range 150 {
			g, env := &generator{Rand: h.Rand, nodes: catalog.NewCompiler(columns)}, h.Env()
			terms, evaluator := []term{g.number(3), g.test(3), g.number(2)}, expr.NewEvaluator(env)
			eachBatch(h, func(batch *vector.Batch, rows []vectortest.Row) {
				evaluator.Start(batch)
				out := &vector.Batch{Len: batch.Len}
				for _, term := range terms {
					out.Columns = append(out.Columns, evaluator.Evaluate(term.node))
				}
				if err := out.Validate(); err != nil {
					h.Fatal(err)
				}
				for i, term := range terms {
					for row, values := range rows {
						got, want := exprtest.Outcome(out.Columns[i], row), term.on(values)
						if got != want || failed(got) && !out.Columns[i].IsNull(row) {
							h.Fatalf("%s of %v: got %v, want %v", term.text, values, got, want)
						}
					}
				}
			})
			env.Memory.FreeAll()
		}
	})
}

func TestPredicatesStopAtTheFirstFailure(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		h.Ports.Expression = standInForSpark
		for range 200 {
			g, env := &generator{Rand: h.Rand, nodes: catalog.NewCompiler(columns)}, h.Env()
			conjuncts := []term{g.test(0), g.junction("Or", g.test(1), g.test(1)), g.test(0), g.junction("Or", g.test(2), g.test(0))}
			h.Rand.Shuffle(len(conjuncts), func(i, j int) { conjuncts[i], conjuncts[j] = conjuncts[j], conjuncts[i] })
			condition := g.call("And", boolean, nil, conjuncts...)
			predicate := expr.NewPredicate(env, condition.node)
			eachBatch(h, func(batch *vector.Batch, rows []vectortest.Row) {
				want, wantErr := filterRowByRow(conjuncts, rows)
				if got, err := predicate.Select(batch); !slices.Equal(got, want) || !errors.Is(err, wantErr) {
					h.Fatalf("%s of %v: got %v, %v, want %v, %v", condition.text, rows, got, err, want, wantErr)
				}
			})
			env.Memory.FreeAll()
		}
	})
}

func filterRowByRow(conjuncts []term, rows []vectortest.Row) (kept []int32, err error) {
	for i, row := range rows {
		at := slices.IndexFunc(conjuncts, func(conjunct term) bool { return conjunct.on(row) != true })
		if at < 0 {
			kept = append(kept, int32(i))
		} else if err, isError := conjuncts[at].on(row).(error); isError {
			return kept, err
		}
	}
	return kept, nil
}

func dictionaryBatch(h *exectest.Harness, entries []any, indices ...int32) *vector.Batch {
	base := vectortest.Flat(vectortest.NewAccount(h), long, entries...)
	base.ID = vector.NewID()
	return &vector.Batch{Columns: []*vector.Vector{{Type: long, Len: len(indices), Base: base, Indices: indices}}, Len: len(indices)}
}

func TestADictionaryIsComputedOncePerEntry(t *testing.T) {
	for volatile, wantRows := range map[bool]int64{false: 2, true: 3 * 2 * 4} {
		h, nodes := exectest.New(t), catalog.NewCompiler(columns)
		h.Ports.Expression = standInForSpark
		site := expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: long, Catalyst: negatesAllButThree, Volatile: volatile}
		sum := nodes.Call("Add", expr.Site{Args: []*expr.Node{nodes.Call("JVM", site), nodes.Call("JVM", site)}, Type: long})
		evaluator, batch := expr.NewEvaluator(h.Env()), dictionaryBatch(h, []any{1, 2}, 0, 1, 1, 0)
		identities := map[uint64]bool{}
		for range 3 {
			evaluator.Start(batch)
			identities[evaluator.Evaluate(sum).Leaf().ID] = true
		}
		if got := h.Metrics[0][exec.JVMRows]; got != wantRows || len(identities) != 1 || identities[0] != volatile {
			t.Errorf("volatile %v: Spark computed %d rows, want %d; identities %v", volatile, got, wantRows, identities)
		}
	}
}

func TestAnEntryThatNoRowUsesIsNeverDeferred(t *testing.T) {
	h, nodes := exectest.New(t), catalog.NewCompiler(columns)
	args := []*expr.Node{nodes.Literal(long, int64(6)), nodes.Column(0)}
	evaluator := expr.NewEvaluator(h.Env())
	evaluator.Start(dictionaryBatch(h, []any{0, 2}, 1, 1, 1))
	got := evaluator.Evaluate(nodes.Call("IntegralDivide", expr.Site{Args: args, Type: long, Options: map[string]string{"evalMode": "ANSI"}}))
	if vectortest.Value(got, 0) != int64(3) || h.Metrics[0][exec.Upcalls] != 0 {
		t.Errorf("got %v after %d upcalls", vectortest.Value(got, 0), h.Metrics[0][exec.Upcalls])
	}
}
