package exec_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/join"
	"github.com/gluten-go/gluten-go/native/exec/project"
	"github.com/gluten-go/gluten-go/native/exec/scan"
	"github.com/gluten-go/gluten-go/native/exec/sequence"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/parquet/parquettest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// Together, manyRows of largeText are several times tightMemory.
const (
	manyRows    = 1000
	tightMemory = 24 << 20
)

var largeText = strings.Repeat("0123456789", 10_000)

func requireCapped(h *exectest.Harness, op exec.Operator, wantRows int) {
	h.Helper()
	rows := 0
	fault.Check(fault.Catch(func() {
		for batch := op.Next(); batch != nil; batch = op.Next() {
			if rows += batch.Len; batch.Footprint() > 2*exec.BatchBytes {
				h.Fatalf("a batch of %d rows has %d bytes", batch.Len, batch.Footprint())
			}
		}
	}))
	if rows != wantRows {
		h.Fatalf("got %d rows, want %d", rows, wantRows)
	}
}

func oneBatch(h *exectest.Harness, types []*vector.Type, rows ...vectortest.Row) exec.Operator {
	return &batchList{vectortest.Batch(vectortest.NewAccount(h), types, rows)}
}

func TestAJoinDoesNotRepeatALargeValueThroughoutABatch(t *testing.T) {
	for _, large := range []struct {
		*vector.Type
		value any
	}{{text, largeText}, {vector.Of(vector.Array, text), slices.Repeat([]any{"element"}, 6000)}} {
		for build := range 2 {
			h, types := exectest.New(t), [2][]*vector.Type{{long}, {long, large.Type}}
			sides := [2]exec.Operator{sequence.New(h.Env(), 7, 0, manyRows), oneBatch(h, types[1], vectortest.Row{7, large.value})}
			spec := &join.Spec{Build: build, Types: types, Keys: [2][]int{{0}, {0}}}
			requireCapped(h, joined(h, spec, sides[1-build], sides[build]), manyRows)
		}
	}
}

func TestExpressionsThatInflateRunOnFewerRows(t *testing.T) {
	boolean, array := vector.Of(vector.Bool), vector.Of(vector.Array, long)
	nodes := catalog.NewCompiler([]*vector.Type{long})
	call := func(name string, result *vector.Type, args ...*expr.Node) *expr.Node {
		return nodes.Call(name, expr.Site{Args: args, Type: result})
	}
	number, elements := nodes.Column(0), nodes.Literal(array, slices.Repeat([]any{int64(1)}, 12_000))
	for name, node := range map[string]*expr.Node{
		"literal": nodes.Literal(text, largeText),
		"concat":  call("Concat", text, nodes.Literal(text, largeText), call("Cast", text, number)),
		"array":   call("CreateArray", vector.Of(vector.Array, array), elements, call("CreateArray", array, number)),
		"JVM":     call("JVM", text, number),
		"UDF":     nodes.Call("JVM", expr.Site{Args: []*expr.Node{number}, Type: text, Volatile: true}),
	} {
		t.Run(name, func(t *testing.T) {
			h, calls := exectest.NewWithMemory(t, tightMemory), 0
			h.Ports.Expression = func(_ int, args vectortest.Row) (any, error) {
				if calls++; name == "concat" || name == "JVM" && args[0].(int64) < 100 {
					return "small", nil
				}
				return largeText, nil
			}
			numbers := func() exec.Operator { return sequence.New(h.Env(), 0, 1, manyRows) }
			requireCapped(h, metered(h, "project", func(env *exec.Env) exec.Operator {
				return project.New(env, numbers(), []*expr.Node{node})
			}), manyRows)
			if name == "UDF" && calls != manyRows {
				t.Errorf("it ran %d times", calls)
			}
			kept := h.Collect(project.NewFilter(h.Env(), numbers(), call("IsNotNull", boolean, node)))
			h.RequireRows(kept, h.Collect(numbers()))
		})
	}
}

func TestAVolatileExpressionKeepsItsFailuresWhenItsResultsCrossInParts(t *testing.T) {
	h, errOdd := exectest.New(t), errors.New("odd")
	h.Ports.Expression = func(_ int, args vectortest.Row) (any, error) {
		switch n := args[0].(int64); {
		case n%77 == 76:
			return nil, errOdd
		case n < 400:
			return "small", nil
		}
		return largeText, nil
	}
	nodes := catalog.NewCompiler([]*vector.Type{long})
	udf := nodes.Call("JVM", expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: text, Volatile: true})
	op, n := project.New(h.Env(), sequence.New(h.Env(), 0, 1, 600), []*expr.Node{udf}), 0
	for batch := op.Next(); batch != nil; batch = op.Next() {
		fault.Check(batch.Validate())
		for row := range batch.Len {
			if failures := batch.Columns[0].Failures; (failures != nil && failures[row] != nil) != (n%77 == 76) {
				t.Fatalf("row %d", n)
			}
			n++
		}
	}
}

func scanOf(h *exectest.Harness, types []*vector.Type, contents []byte) exec.Operator {
	split := vectortest.Row{parquettest.Save(h, contents), int64(scan.Local), 0, len(contents), len(contents), 0}
	h.Ports.Batches[0] = batchList{vectortest.Batch(vectortest.NewAccount(h), scan.SplitTypes(), []vectortest.Row{split})}
	return metered(h, "scan", func(env *exec.Env) exec.Operator {
		return scan.New(env, &scan.Spec{Fields: parquettest.Fields(types), Output: exec.Columns(0, len(types)), Ports: scan.Ports{Deferrals: 2, Deferred: 3}})
	})
}

func TestAScanOfLargeValuesThatLieTogether(t *testing.T) {
	types := []*vector.Type{text}
	rows := slices.Concat(slices.Repeat([]vectortest.Row{{"small"}}, 100*manyRows), slices.Repeat([]vectortest.Row{{largeText}}, manyRows/2))
	for _, encoding := range []parquettest.Encoding{parquettest.Plain, parquettest.Dictionary} {
		h := exectest.NewWithMemory(t, tightMemory)
		requireCapped(h, scanOf(h, types, parquettest.Encode(t, types, rows, encoding, pq.Compression(&pq.Snappy))), len(rows))
	}
}

func TestThousandsOfColumnsFitInLittleMemory(t *testing.T) {
	const rows = 1200
	h, types := exectest.NewWithMemory(t, tightMemory), slices.Repeat([]*vector.Type{long, long, text}, 700)
	nodes := catalog.NewCompiler(types[:1])
	columns := []*expr.Node{nodes.Column(0)}
	for i, columnType := range types[1:] {
		value := any(int64(i))
		if columnType == text {
			value = fmt.Sprint("the value of column ", i)
		}
		columns = append(columns, nodes.Literal(columnType, value))
	}
	wide := project.New(h.Env(), sequence.New(h.Env(), 0, 1, rows), columns)
	spec := &join.Spec{Kind: join.Semi, Types: [2][]*vector.Type{types, {long}}, Keys: [2][]int{{0}, {0}}}
	requireCapped(h, sorted(h, types, joined(h, spec, sequence.New(h.Env(), 0, 1, rows), shuffled(h, types, wide, 5))), rows)
}

func TestWhatCannotFitNamesItsOperator(t *testing.T) {
	h, types := exectest.NewWithMemory(t, 1<<20), []*vector.Type{long, text}
	err := fault.Catch(func() { sorted(h, types, oneBatch(h, types, vectortest.Row{1, strings.Repeat(largeText, 200)})).Next() })
	if coded, _ := errors.AsType[*fault.Error](err); coded == nil || coded.Code != fault.OutOfMemory || coded.Subject != "sort" {
		t.Fatalf("got %v", err)
	}
}
