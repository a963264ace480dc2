package project_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/project"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	long, boolean = vector.Of(vector.Int64), vector.Of(vector.Bool)
	errSeven      = errors.New("seven")
)

func numbers(n int64) (rows []vectortest.Row) {
	for i := range n {
		rows = append(rows, vectortest.Row{i})
	}
	return rows
}

// failingOnSeven returns the first column through a JVM expression.
func failingOnSeven(h *exectest.Harness, nodes *expr.Compiler) *expr.Node {
	h.Ports.Expression = func(_ int, args vectortest.Row) (any, error) {
		if args[0] == int64(7) {
			return nil, errSeven
		}
		return args[0], nil
	}
	return nodes.Call("JVM", expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: long})
}

func below(nodes *expr.Compiler, value *expr.Node, limit int64) *expr.Node {
	return nodes.Call("LessThan", expr.Site{Args: []*expr.Node{value, nodes.Literal(long, limit)}, Type: boolean})
}

func TestFilterCarriesEveryType(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := append([]*vector.Type{long}, vectortest.Types()...)
		rows, nodes := vectortest.RandomRows(h.Rand, types, 300), catalog.NewCompiler(types)
		got := h.Collect(project.NewFilter(h.Env(), h.Source(types, rows), below(nodes, nodes.Column(0), 5)))
		h.RequireRows(got, slices.DeleteFunc(rows, func(row vectortest.Row) bool { return row[0] == nil || row[0].(int64) >= 5 }))
	})
}

func TestFilterYieldsTheRowsBeforeAFailure(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := []*vector.Type{long}
		nodes := catalog.NewCompiler(types)
		filter := project.NewFilter(h.Env(), h.Source(types, numbers(20)), below(nodes, failingOnSeven(h, nodes), 100))
		var got []vectortest.Row
		err := fault.Catch(func() {
			for batch := filter.Next(); batch != nil; batch = filter.Next() {
				got = append(got, vectortest.Rows(batch)...)
			}
		})
		if h.RequireRows(got, numbers(7)); !errors.Is(err, errSeven) {
			h.Fatalf("got %v", err)
		}
	})
}

func TestAProjectedFailureRaisesOnlyIfItsRowIsUsed(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for limit, want := range map[int64]error{7: nil, 8: errSeven} {
			types := []*vector.Type{long, long}
			nodes := catalog.NewCompiler(types)
			projected := project.New(h.Env(), h.Source(types[:1], numbers(20)), []*expr.Node{nodes.Column(0), failingOnSeven(h, nodes)})
			filtered := project.NewFilter(h.Env(), projected, below(nodes, nodes.Column(0), limit))
			if err := fault.Catch(func() { h.Collect(exec.RaiseFailures(filtered, []int{1})) }); !errors.Is(err, want) {
				h.Fatalf("below %d: got %v, want %v", limit, err, want)
			}
		}
	})
}

type target struct {
	batch  *vector.Batch
	pushed []int
}

func (t *target) Next() *vector.Batch { return t.batch }

func (t *target) PushFilter(column int, _ exec.KeyFilter) { t.pushed = append(t.pushed, column) }

func TestKeyFiltersPassOnlyPlainColumns(t *testing.T) {
	h, nodes, input := exectest.New(t), catalog.NewCompiler([]*vector.Type{long, long}), &target{}
	test, random := below(nodes, nodes.Column(0), 1), nodes.Call("JVM", expr.Site{Type: boolean, Volatile: true})
	projected := project.New(h.Env(), project.NewFilter(h.Env(), input, test), []*expr.Node{nodes.Column(1), test})
	exec.PushFilter(projected, 0, nil)
	exec.PushFilter(projected, 1, nil)
	exec.PushFilter(project.NewFilter(h.Env(), input, random), 0, nil)
	exec.PushFilter(project.New(h.Env(), input, []*expr.Node{nodes.Column(0), random}), 0, nil)
	if !slices.Equal(input.pushed, []int{1}) {
		t.Errorf("filters reached columns %v", input.pushed)
	}
}

func TestAFilterThatKeepsEveryRowYieldsItsInput(t *testing.T) {
	h, types := exectest.New(t), []*vector.Type{long}
	nodes, input := catalog.NewCompiler(types), &target{batch: vectortest.Batch(vectortest.NewAccount(t), types, numbers(5))}
	if project.NewFilter(h.Env(), input, below(nodes, nodes.Column(0), 5)).Next() != input.batch {
		t.Error("the batch was wrapped")
	}
}
