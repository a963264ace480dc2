package json_test

import (
	"fmt"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// BenchmarkDocuments times functions of a document of 220 bytes.
func BenchmarkDocuments(b *testing.B) {
	const rows = 2048
	h, of := exectest.New(b), vector.Of
	text, flag := of(vector.String), of(vector.Bool)
	documents := make([]any, rows)
	for row := range documents {
		n := h.Rand.IntN(1e9)
		documents[row] = fmt.Sprintf(`{"id":%d,"at":"2024-03-10T08:15:00Z","name":"The order %d was packed and sent","price":%d.25,"ok":false,`+
			`"user":{"id":%d,"name":"courier-%x","home":null},"tags":["new","bay %d"],"sizes":[1,20,300]}`, n, n%1e5, n%1e3, n/7, n, n%97)
	}
	batch := &vector.Batch{Columns: []*vector.Vector{vectortest.Flat(vectortest.NewAccount(b), text, documents...)}, Len: rows}
	nodes := catalog.NewCompiler([]*vector.Type{text})
	call := func(name string, t *vector.Type, options map[string]string, args ...*expr.Node) *expr.Node {
		return nodes.Call(name, expr.Site{Args: args, Type: t, Options: options})
	}
	get := func(path string) *expr.Node {
		return call("GetJsonObject", text, nil, nodes.Column(0), nodes.Literal(text, path))
	}
	const fields = `{"fields": [{"name": "id"}, {"name": "name"}, {"name": "price"}, {"name": "tags", "type": {}}]}`
	options := map[string]string{"dataType": fields, "inputSchema": fields, "options": "{}", "conf:spark.sql.jsonGenerator.ignoreNullFields": "true"}
	record := call("JsonToStructs", of(vector.Struct, of(vector.Int64), text, of(vector.Float64), of(vector.Array, text)), options, nodes.Column(0))
	variant := call("VariantExpressionEvalUtils.parseJson", of(vector.Struct, of(vector.Binary), of(vector.Binary)), nil,
		nodes.Column(0), nodes.Literal(flag, false), nodes.Literal(flag, true))
	for name, expressions := range map[string][]*expr.Node{
		"one path":   {get("$.name")},
		"five paths": {get("$.id"), get("$.name"), get("$.price"), get("$.user.name"), get("$.tags[1]")},
		"from_json":  {record},
		"and back":   {call("StructsToJson", text, options, record)},
		"parse_json": {variant},
	} {
		b.Run(name, func(b *testing.B) {
			evaluator := expr.NewEvaluator(h.Env())
			for b.Loop() {
				evaluator.Start(batch)
				for _, node := range expressions {
					evaluator.Evaluate(node)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}
