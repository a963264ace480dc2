package dates_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/expr/dates"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func BenchmarkKernels(b *testing.B) {
	const (
		rows    = 4096
		pacific = "PST;-28800;1173607200 -25200 20559600 -28800;3 8 7 36000 -25200 11 1 7 32400 -28800"
	)
	date, stamp, text, integer := vector.Of(vector.Date), vector.Of(vector.Timestamp), vector.Of(vector.String), vector.Of(vector.Int32)
	types, random, data := []*vector.Type{date, stamp, text, integer}, rand.New(rand.NewPCG(1, 2)), make([]vectortest.Row, rows)
	for row := range data {
		at := time.UnixMicro(1e15 + random.Int64N(8e14)).UTC()
		data[row] = vectortest.Row{at.Unix() / 86_400, at.UnixMicro(), at.Format(time.DateTime), random.Int64N(50)}
	}
	nodes := catalog.NewCompiler(types)
	day, instant, spelt, count := nodes.Column(0), nodes.Column(1), nodes.Column(2), nodes.Column(3)
	word := func(value string) *expr.Node { return nodes.Literal(text, value) }
	options := map[string]string{dates.ZoneOption: pacific, dates.PolicyOption: "CORRECTED", "unit": "DAY"}
	run := func(name string, result *vector.Type, args ...*expr.Node) {
		b.Run(name+"/"+args[0].Type.String()+"/"+result.String(), func(b *testing.B) {
			node := nodes.Call(name, expr.Site{Args: args, Type: result, Options: options})
			batch, evaluator := vectortest.Batch(vectortest.NewAccount(b), types, data), expr.NewEvaluator(exectest.New(b).Env())
			for b.Loop() {
				evaluator.Start(batch)
				evaluator.Evaluate(node)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
	run("Month", integer, day)
	run("WeekOfYear", integer, day)
	run("AddMonths", date, day, count)
	run("Hour", integer, instant)
	run("TruncTimestamp", stamp, word("HOUR"), instant)
	run("TruncTimestamp", stamp, word("MONTH"), instant)
	run("TimestampAdd", stamp, count, instant)
	run("Cast", date, instant)
	run("Cast", stamp, day)
	run("Cast", text, day)
	run("Cast", text, instant)
	run("Cast", date, spelt)
	run("Cast", stamp, spelt)
	run("DateFormatClass", text, instant, word("yyyy-MM-dd HH:mm:ss"))
	run("DateFormatClass", text, instant, word("d MMM yy h:mm a"))
	run("GetTimestamp", stamp, spelt, word("yyyy-MM-dd HH:mm:ss"))
	run("GetTimestamp", stamp, spelt, word("y-M-d H:m:s"))
}
