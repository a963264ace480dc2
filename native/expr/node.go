// Package expr owns the evaluation of expressions. It imports exec and capability. The kernels are in a
// package per family below it, and package catalog lists them.
//
// A Node is compiled once and never changes. Each task runs it in a scope: a set of rows, with the values
// computed on them so far. A branch runs in a narrower scope, and a function of one dictionary column in
// a scope of the dictionary's entries, so kernels always see dense rows. A lambda's body has an evaluator
// of its own, whose rows are elements. Nothing here raises for a bad row: Spark computes what a kernel
// defers, and an exception becomes a mark in Vector.Failures.
package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gluten-go/gluten-go/native/vector"
)

type nodeKind uint8

const (
	columnNode nodeKind = iota
	literalNode
	callNode
)

// A Node is a compiled expression. It is safe for concurrent use.
type Node struct {
	Site
	// Value is that of a literal, as vector.Builder.AppendValue takes it.
	Value any

	kind     nodeKind
	name     string
	function *Function
	kernel   Kernel // nil for a form, and where Spark computes every row
	columns  []int
	only     *Node // the column, if the expression reads just one
	// These hold for the whole subtree.
	mayFail, volatile, cheap bool
	grows                    bool // whether a call makes strings or elements
}

// Columns returns the positions of the input columns that the expression reads, ascending.
func (n *Node) Columns() []int { return n.columns }

// MayFail reports whether the expression can call the JVM, which is also the only way that it can fail.
// One that cannot is deterministic, and may run in any order and on any rows.
func (n *Node) MayFail() bool { return n.mayFail }

// IsVolatile reports whether the expression is non-deterministic or runs a user's code.
func (n *Node) IsVolatile() bool { return n.volatile }

// IsLiteral reports whether the expression is a literal.
func (n *Node) IsLiteral() bool { return n.kind == literalNode }

// AsColumn returns the position of the column, if the expression is no more than a reference to one.
func (n *Node) AsColumn() (position int, ok bool) {
	if n.kind != columnNode {
		return 0, false
	}
	return n.columns[0], true
}

// A Compiler makes the expressions over one input. Equal subexpressions become one Node, computed once.
type Compiler struct {
	functions map[string][]Function
	input     []*vector.Type
	nodes     map[string]*Node
}

// NewCompiler returns a compiler that finds kernels by name in functions.
func NewCompiler(functions map[string][]Function, input []*vector.Type) *Compiler {
	return &Compiler{functions: functions, input: input, nodes: map[string]*Node{}}
}

func (c *Compiler) intern(key string, node *Node) *Node {
	if c.nodes[key] == nil {
		c.nodes[key] = node
	}
	return c.nodes[key]
}

// Column returns a reference to an input column.
func (c *Compiler) Column(position int) *Node {
	node := &Node{Site: Site{Type: c.input[position]}, kind: columnNode, columns: []int{position}, cheap: true}
	node.only = node
	return c.intern(fmt.Sprint("#", position), node)
}

// Literal returns a constant.
func (c *Compiler) Literal(t *vector.Type, value any) *Node {
	return c.intern(fmt.Sprintf("%s %#v", t, value),
		&Node{Site: Site{Type: t}, kind: literalNode, Value: value, cheap: true})
}

var jvmExpression = Function{Bind: Always(nil), nulls: KernelSeesNulls}

// Call returns a use of a function. If no kernel fits, Spark computes every row.
func (c *Compiler) Call(name string, site Site) *Node {
	function := &jvmExpression
	for i := range c.functions[name] {
		if candidate := &c.functions[name][i]; candidate.matches(&site) {
			function = candidate
			break
		}
	}
	if name == "And" || name == "Or" {
		site.Args = regroup(name, function, site)
	}
	node := newCall(name, function, site)
	if node.volatile {
		return node
	}
	var key strings.Builder
	fmt.Fprint(&key, name, site.Type, site.Options, site.Catalyst)
	for _, arg := range site.Args {
		fmt.Fprintf(&key, " %p", arg)
	}
	return c.intern(key.String(), node)
}

func newCall(name string, function *Function, site Site) *Node {
	n := &Node{Site: site, kind: callNode, name: name, function: function, volatile: site.Volatile}
	if function.form == nil {
		n.kernel = function.Bind(&n.Site)
		n.mayFail = n.kernel == nil || function.Defers != "" && !n.NeverDefers
	}
	n.cheap, n.grows = !n.mayFail && function.cheap, site.Type.Kind.IsVariable()
	for _, arg := range site.Args {
		n.columns, n.only = append(n.columns, arg.columns...), cmp.Or(n.only, arg.only)
		n.mayFail, n.volatile, n.cheap = n.mayFail || arg.mayFail, n.volatile || arg.volatile, n.cheap && arg.cheap
		n.grows = n.grows || arg.grows
	}
	slices.Sort(n.columns)
	if n.columns = slices.Clip(slices.Compact(n.columns)); len(n.columns) > 1 {
		n.only = nil
	}
	return n
}
