package nested_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/project"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/expr/exprtest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type row = vectortest.Row

var (
	boolean, integer, long, text = vector.Of(vector.Bool), vector.Of(vector.Int32), vector.Of(vector.Int64), vector.Of(vector.String)
	errSpark                     = errors.New("left to Spark")
)

func arrayOf(t *vector.Type) *vector.Type { return vector.Of(vector.Array, t) }

func failInSpark(h *exectest.Harness) {
	h.Ports.Expression = func(int, row) (any, error) { return nil, errSpark }
}

// A use is a function of some columns. Its lambdas are made of their parameters and then the captured columns.
type use struct {
	name     string
	result   *vector.Type
	columns  []int
	captures int
	lambdas  []lambda
}

type lambda struct {
	parameters []*vector.Type
	body       func(nodes *expr.Compiler) *expr.Node
}

func call(nodes *expr.Compiler, name string, result *vector.Type, args ...*expr.Node) *expr.Node {
	return nodes.Call(name, expr.Site{Args: args, Type: result, Options: map[string]string{"evalMode": "ANSI", "failOnError": "false"}})
}

func (u use) compile(types []*vector.Type) *expr.Node {
	nodes := catalog.NewCompiler(types)
	site := expr.Site{Type: u.result, Captures: u.captures, Options: map[string]string{
		"conf:spark.sql.mapKeyDedupPolicy": "LAST_WIN", "followThreeValuedLogic": "true", "failOnError": "false", "nulls": "LAST",
	}}
	for _, column := range u.columns {
		site.Args = append(site.Args, nodes.Column(column))
	}
	captured := vector.Pick(nil, types, u.columns[len(u.columns)-u.captures:])
	for _, l := range u.lambdas {
		body := l.body(catalog.NewCompiler(slices.Concat(l.parameters, captured)))
		site.Lambdas = append(site.Lambdas, expr.Lambda{Body: body, Parameters: len(l.parameters)})
	}
	return nodes.Call(u.name, site)
}

func binary(name string, result *vector.Type, a, b int, parameters ...*vector.Type) lambda {
	return lambda{parameters, func(n *expr.Compiler) *expr.Node { return call(n, name, result, n.Column(a), n.Column(b)) }}
}

func parameter(position int, parameters ...*vector.Type) lambda {
	return lambda{parameters, func(n *expr.Compiler) *expr.Node { return n.Column(position) }}
}

// usesOf returns the family's functions on the columns: two arrays of t, a t, a small number and two maps.
func usesOf(t *vector.Type) (types []*vector.Type, uses []use) {
	list, entries := arrayOf(t), vector.Of(vector.Map, integer, t)
	isNull := lambda{[]*vector.Type{t}, func(n *expr.Compiler) *expr.Node { return call(n, "IsNull", boolean, n.Column(0)) }}
	plain := func(name string, result *vector.Type, columns ...int) use {
		return use{name: name, result: result, columns: columns}
	}
	return []*vector.Type{list, list, t, integer, entries, entries, arrayOf(list)}, []use{
		plain("ArrayContains", boolean, 0, 2), plain("ArrayPosition", long, 0, 2), plain("ArrayRemove", list, 0, 2),
		plain("ArrayMin", t, 0), plain("ArrayMax", t, 0), plain("ArrayDistinct", list, 0), plain("ArrayUnion", list, 0, 1),
		plain("ArrayExcept", list, 0, 1), plain("ArrayIntersect", list, 0, 1), plain("ArraysOverlap", boolean, 0, 1),
		plain("Slice", list, 0, 3, 3), plain("Reverse", list, 0), plain("Concat", list, 0, 1, 0), plain("Flatten", list, 6),
		plain("ArraysZip", arrayOf(vector.Of(vector.Struct, t, t)), 0, 1), plain("ArrayRepeat", list, 2, 3),
		plain("ArrayInsert", list, 0, 3, 2), plain("ArrayAppend", list, 0, 2), plain("CreateArray", list, 2, 2),
		plain("GetArrayItem", t, 0, 3), plain("GetMapValue", t, 4, 3), plain("Sequence", arrayOf(integer), 3, 3),
		plain("MapValues", list, 4), plain("MapEntries", arrayOf(vector.Of(vector.Struct, integer, t)), 4), plain("MapSort", entries, 4),
		plain("MapConcat", entries, 4, 5), plain("CreateMap", entries, 3, 2, 3, 2), plain("MapFromArrays", vector.Of(vector.Map, t, t), 0, 0),
		{"ArrayTransform", list, []int{0, 2}, 1, []lambda{binary("Coalesce", t, 0, 1, t)}},
		{"ArrayTransform", list, []int{0, 1}, 1, []lambda{binary("GetArrayItem", t, 2, 1, t, integer)}},
		{"ArrayFilter", list, []int{0, 1}, 1, []lambda{binary("ArrayContains", boolean, 1, 0, t)}},
		{"ArrayExists", boolean, []int{0}, 0, []lambda{isNull}},
		{"ArrayForAll", boolean, []int{0, 1}, 1, []lambda{binary("ArrayContains", boolean, 1, 0, t)}},
		{"ArraySort", list, []int{0}, 0, []lambda{parameter(0, t, t)}},
		{"ZipWith", list, []int{0, 1}, 0, []lambda{binary("Coalesce", t, 1, 0, t, t)}},
		{"MapZipWith", entries, []int{4, 5}, 0, []lambda{binary("Coalesce", t, 1, 2, integer, t, t)}},
		{"ArrayAggregate", list, []int{0, 1}, 0, []lambda{binary("ArrayAppend", list, 0, 1, list, t), parameter(0, list)}},
		{"ArrayAggregate", boolean, []int{0, 2}, 0, []lambda{binary("Coalesce", t, 1, 0, t, t), isNull}},
	}
}

func outcomes(h *exectest.Harness, e *expr.Evaluator, node *expr.Node, batch *vector.Batch) (texts []string) {
	e.Start(batch)
	v := e.Evaluate(node)
	if err := (&vector.Batch{Columns: []*vector.Vector{v}, Len: batch.Len}).Validate(); err != nil {
		h.Fatal(err)
	}
	for i := range batch.Len {
		texts = append(texts, vectortest.Format(exprtest.Outcome(v, i)))
	}
	return texts
}

// Spark's answers are compared elsewhere, on few types and encodings.
func TestARowsResultDependsOnNeitherItsNeighboursNorItsEncoding(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		failInSpark(h)
		for _, element := range vectortest.Types() {
			types, uses := usesOf(element)
			account, rows := vectortest.NewAccount(h), vectortest.RandomRows(h.Rand, types, 16)
			for _, r := range rows {
				r[3] = []any{nil, -5, -2, -1, 0, 1, 2, 5}[h.Rand.IntN(8)]
			}
			flat := vectortest.Batch(account, types, rows)
			var singles []*vector.Batch
			for i := range rows {
				singles = append(singles, vectortest.Batch(account, types, rows[i:i+1]))
			}
			for _, u := range uses {
				env, node := h.Env(), u.compile(types)
				e := expr.NewEvaluator(env)
				var want []string
				for _, single := range singles {
					want = append(want, outcomes(h, e, node, single)...)
				}
				for _, batch := range []*vector.Batch{flat, vectortest.Reencode(h.Rand, account, flat)} {
					from := h.Rand.IntN(4)
					if got := outcomes(h, e, node, batch.Slice(from, batch.Len)); !slices.Equal(got, want[from:]) {
						h.Fatalf("%s on %s:\ngot  %v\nwant %v", u.name, element, got, want[from:])
					}
				}
				if h.Metrics[0][exec.JVMRows] > 0 {
					h.Fatalf("%s on %s has no kernel", u.name, element)
				}
				env.Memory.FreeAll()
			}
		}
	})
}

func TestOnlyAFailureThatSparkWouldReachIsLeftToIt(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		failInSpark(h)
		dividesEvenly := lambda{[]*vector.Type{long}, func(n *expr.Compiler) *expr.Node {
			return call(n, "EqualTo", boolean, call(n, "Remainder", long, n.Literal(long, int64(6)), n.Column(0)), n.Literal(long, int64(0)))
		}}
		types, padding := []*vector.Type{arrayOf(long)}, slices.Repeat(row{5}, 90)
		node := use{"ArrayExists", boolean, []int{0}, 0, []lambda{dividesEvenly}}.compile(types)
		rows := []row{{row{3, 0}}, {row{0, 3}}, {slices.Concat(row{nil}, padding, row{2, 0})}, {slices.Concat(padding, row{0, 2})}, {padding}}
		got := outcomes(h, expr.NewEvaluator(h.Env()), node, vectortest.Batch(vectortest.NewAccount(h), types, rows))
		if failure := vectortest.Format(errSpark); !slices.Equal(got, []string{"true", failure, "true", failure, "false"}) {
			h.Fatal(got)
		}
	})
}

func TestALambdaThatRepeatsALargeValueCutsTheBatch(t *testing.T) {
	const rows = 400
	h, types := exectest.NewWithMemory(t, 96<<20), []*vector.Type{arrayOf(long), text}
	node := use{"ArrayTransform", arrayOf(text), []int{0, 1}, 1, []lambda{binary("Concat", text, 1, 1, long)}}.compile(types)
	input := h.Source(types, slices.Repeat([]row{{slices.Repeat(row{1}, 200), strings.Repeat("a", 2000)}}, rows))
	op, seen := project.New(h.Env(), input, []*expr.Node{node}), 0
	for batch := op.Next(); batch != nil; batch = op.Next() {
		h.RequireBounded(batch)
		seen += batch.Len
	}
	if seen != rows {
		t.Fatalf("got %d rows", seen)
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, element := range []*vector.Type{integer, text} {
		types, uses := usesOf(element)
		h := exectest.New(b)
		failInSpark(h)
		value := func() any {
			if element == integer {
				return h.Rand.IntN(20)
			}
			return strings.Repeat("tag", h.Rand.IntN(7)) + string(rune('a'+h.Rand.IntN(20)))
		}
		list := func() (values row) {
			for range 6 + h.Rand.IntN(9) {
				values = append(values, value())
			}
			return values
		}
		rows := make([]row, h.BatchRows)
		for i := range rows {
			entries := row{row{1, value()}, row{2 + i%5, value()}, row{9, value()}}
			rows[i] = row{list(), list(), value(), 1 + i%5, entries, entries, row{list(), list()}}
		}
		batch := vectortest.Batch(vectortest.NewAccount(b), types, rows)
		for _, u := range uses {
			b.Run(element.String()+"/"+u.name, func(b *testing.B) {
				node, e := u.compile(types), expr.NewEvaluator(h.Env())
				for b.Loop() {
					e.Start(batch)
					e.Evaluate(node)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*batch.Len), "ns/row")
			})
		}
	}
}
