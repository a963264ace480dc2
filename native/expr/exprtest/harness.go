// Package exprtest runs a function's cases in every encoding, with no JVM.
package exprtest

import (
	"errors"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// ErrDeferred stands for the result of a row that the kernel leaves to Spark.
var ErrDeferred = errors.New("deferred")

// A Function is a function of some types, and what it gives.
type Function struct {
	Name    string
	Args    []*vector.Type
	Result  *vector.Type
	Options map[string]string
	// Literals are further arguments, of the type LiteralType or else of the first argument's.
	Literals    []any
	LiteralType *vector.Type
	// SeesNulls says that a null argument need not make the result null.
	SeesNulls bool
}

// Check tests rows of arguments followed by their result, with values as in package vectortest. It reruns
// them as flat vectors, dictionaries, constants and literals, and among rows with nulls.
func (f Function) Check(t *testing.T, rows ...vectortest.Row) {
	t.Helper()
	t.Run(f.Name, func(t *testing.T) {
		exectest.Run(t, func(h *exectest.Harness) {
			h.Ports.Expression = func(int, vectortest.Row) (any, error) { return nil, ErrDeferred }
			f.checkBatches(h, rows)
			f.checkBatches(h, f.withNulls(rows))
			for _, row := range rows {
				f.checkBatches(h, []vectortest.Row{row})
				for position := range f.Args {
					f.checkLiteral(h, row, position)
				}
			}
		})
	})
}

func (f Function) withNulls(rows []vectortest.Row) []vectortest.Row {
	all := slices.Clone(rows)
	for _, row := range rows {
		for position := range f.Args {
			if !f.SeesNulls {
				withNull := slices.Clone(row)
				withNull[position], withNull[len(f.Args)] = nil, nil
				all = append(all, withNull)
			}
		}
	}
	return all
}

func (f Function) compile(change func(nodes *expr.Compiler, args []*expr.Node)) *expr.Node {
	nodes := catalog.NewCompiler(f.Args)
	var args []*expr.Node
	for position := range f.Args {
		args = append(args, nodes.Column(position))
	}
	change(nodes, args)
	for _, value := range f.Literals {
		literalType := f.LiteralType
		if literalType == nil {
			literalType = f.Args[0]
		}
		args = append(args, Literal(nodes, literalType, value))
	}
	return nodes.Call(f.Name, expr.Site{Args: args, Type: f.Result, Options: f.Options})
}

// Literal returns the node of a value as in package vectortest.
func Literal(nodes *expr.Compiler, t *vector.Type, value any) *expr.Node {
	if number, isInt := value.(int); isInt {
		value = int64(number)
	}
	return nodes.Literal(t, value)
}

// checkBatches repeats the rows, so that they fill whole vectors and outnumber a dictionary's entries.
func (f Function) checkBatches(h *exectest.Harness, rows []vectortest.Row) {
	node, evaluator := f.compile(func(*expr.Compiler, []*expr.Node) {}), expr.NewEvaluator(h.Env())
	account, repeated := vectortest.NewAccount(h), slices.Repeat(rows, 9)
	flat := vectortest.Batch(account, f.Args, repeated)
	f.require(h, evaluator, node, flat, repeated)
	for range 4 {
		f.require(h, evaluator, node, vectortest.Reencode(h.Rand, account, flat), repeated)
	}
}

func (f Function) checkLiteral(h *exectest.Harness, row vectortest.Row, position int) {
	node := f.compile(func(nodes *expr.Compiler, args []*expr.Node) {
		args[position] = Literal(nodes, f.Args[position], row[position])
	})
	rows := []vectortest.Row{row, row}
	f.require(h, expr.NewEvaluator(h.Env()), node, vectortest.Batch(vectortest.NewAccount(h), f.Args, rows), rows)
}

func (f Function) require(h *exectest.Harness, e *expr.Evaluator, node *expr.Node, batch *vector.Batch, rows []vectortest.Row) {
	e.Start(batch)
	got := e.Evaluate(node)
	if err := (&vector.Batch{Columns: []*vector.Vector{got}, Len: batch.Len}).Validate(); err != nil {
		h.Fatal(err)
	}
	if h.Metrics[0][exec.JVMRows] > 0 {
		h.Fatalf("%s has no kernel for %v", f.Name, f.Args)
	}
	account := vectortest.NewAccount(h)
	for i, row := range rows {
		want := row[len(f.Args)]
		if _, isDeferred := want.(error); !isDeferred {
			want = vectortest.Value(vectortest.Flat(account, f.Result, want), 0)
		} else if !node.MayFail() {
			h.Fatalf("%s of %v claims to defer nothing", f.Name, f.Args)
		}
		if value := Outcome(got, i); vectortest.Format(value) != vectortest.Format(want) {
			h.Fatalf("%s of %#v as %v: got %#v, want %#v", f.Name, row[:len(f.Args)], f.Args, value, want)
		}
	}
}

// Outcome returns a row's failure, or else its value.
func Outcome(v *vector.Vector, row int) any {
	if v.Failures != nil && v.Failures[row] != nil {
		return v.Failures[row]
	}
	return vectortest.Value(v, row)
}
