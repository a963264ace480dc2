package expr_test

import (
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const benchmarkRows = 4096

var (
	money, text, date = vector.DecimalOf(15, 2), vector.Of(vector.String), vector.Of(vector.Date)
	benchmarkTypes    = []*vector.Type{money, money, money, date, text, text}
)

// benchmarkBatch has a price, two rates, a date, a comment and a code. All but the price and the comment
// may be dictionaries.
func benchmarkBatch(h *exectest.Harness, dictionaries bool) *vector.Batch {
	words := strings.Fields("quick brown foxes jump over lazy dogs while seven wizards box")
	account, batch := vectortest.NewAccount(h), &vector.Batch{Len: benchmarkRows}
	for i, entries := range []int{benchmarkRows, 11, 9, 2500, benchmarkRows, len(words)} {
		values, indices := make([]any, entries), memory.Make[int32](account, benchmarkRows)
		for entry := range values {
			comment := ""
			for range 3 + h.Rand.IntN(10) {
				comment += words[h.Rand.IntN(len(words))] + " "
			}
			values[entry] = []any{h.Rand.IntN(1e7), entry, entry, entry, comment, words[entry%len(words)]}[i]
		}
		for row := range indices {
			indices[row] = h.Rand.Int32N(int32(entries))
		}
		column := &vector.Vector{Type: benchmarkTypes[i], Len: benchmarkRows, Indices: indices}
		column.Base = vectortest.Flat(account, column.Type, values...)
		if column.Base.ID = vector.NewID(); !dictionaries || entries == benchmarkRows {
			column = vector.NewBuilder(account, column.Type).Flatten(column)
		}
		batch.Columns = append(batch.Columns, column)
	}
	return batch
}

func BenchmarkExpressions(b *testing.B) {
	nodes := catalog.NewCompiler(benchmarkTypes)
	call := func(name string, t *vector.Type, args ...*expr.Node) *expr.Node {
		return nodes.Call(name, expr.Site{Args: args, Type: t, Options: map[string]string{"escapeChar": `\`}})
	}
	price, discount, tax, day := nodes.Column(0), nodes.Column(1), nodes.Column(2), nodes.Column(3)
	one, five := nodes.Literal(vector.DecimalOf(1, 0), kernel.Widen(1)), nodes.Literal(money, kernel.Widen(5))
	net := call("Multiply", vector.DecimalOf(32, 4), price, call("Subtract", vector.DecimalOf(16, 2), one, discount))
	period := call("And", boolean, call("IsNotNull", boolean, day),
		call("GreaterThanOrEqual", boolean, day, nodes.Literal(date, int64(700))),
		call("LessThan", boolean, day, nodes.Literal(date, int64(1065))))
	for _, shape := range []struct {
		name string
		node *expr.Node
	}{
		{"range", period},
		{"conjuncts", call("And", boolean, period, call("LessThan", boolean, discount, five), call("LessThan", boolean, tax, five))},
		{"like", call("Like", boolean, nodes.Column(4), nodes.Literal(text, "%wizards%dogs%"))},
		{"rare like", call("Like", boolean, nodes.Column(4), nodes.Literal(text, "%witches%dogs%"))},
		{"in", call("In", boolean, nodes.Column(5), nodes.Literal(text, "lazy"), nodes.Literal(text, "box"))},
		{"products", call("Multiply", vector.DecimalOf(38, 6), net, call("Add", vector.DecimalOf(16, 2), one, tax))},
		{"quotient", call("Divide", vector.DecimalOf(33, 18), discount, price)},
		{"case", call("CaseWhen", money, period, price, five)},
		{"year", call("Year", vector.Of(vector.Int32), day)},
	} {
		for _, encoding := range []string{"flat", "dictionary"} {
			b.Run(shape.name+"/"+encoding, func(b *testing.B) {
				h := exectest.New(b)
				batch := benchmarkBatch(h, encoding == "dictionary")
				evaluator, predicate := expr.NewEvaluator(h.Env()), expr.NewPredicate(h.Env(), shape.node)
				for b.Loop() {
					if shape.node.Type != boolean {
						evaluator.Start(batch)
						evaluator.Evaluate(shape.node)
					} else if _, err := predicate.Select(batch); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*benchmarkRows), "ns/row")
			})
		}
	}
}
