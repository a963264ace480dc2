package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A node is a compiled relation.
type node struct {
	types []*vector.Type
	open  func(*exec.Pipeline) exec.Operator
}

type compiler struct {
	functions map[uint32]string // by anchor
	// properties are those of the JVM that runs the plan, by the functions' options that ask for them.
	properties options
	sparkNode  int // where the relation in hand reports its metrics
	nodes      int
}

type relationMessage interface {
	GetCommon() *pb.RelCommon
}

func (c *compiler) relation(rel *pb.Rel) node {
	switch rel := rel.GetRelType().(type) {
	case *pb.Rel_Read:
		return compileWith(c, rel.Read, c.read)
	case *pb.Rel_Filter:
		return compileWith(c, rel.Filter, c.filter)
	case *pb.Rel_Project:
		return compileWith(c, rel.Project, c.project)
	case *pb.Rel_Expand:
		return compileWith(c, rel.Expand, c.expand)
	case *pb.Rel_Set:
		return compileWith(c, rel.Set, c.union)
	case *pb.Rel_ExtensionSingle:
		return compileWith(c, rel.ExtensionSingle, c.extension)
	case *pb.Rel_Aggregate:
		return compileWith(c, rel.Aggregate, c.aggregate)
	case *pb.Rel_HashJoin:
		return compileWith(c, rel.HashJoin, c.hashJoin)
	case *pb.Rel_Sort:
		return compileWith(c, rel.Sort, c.sort)
	case *pb.Rel_Window:
		return compileWith(c, rel.Window, c.window)
	case *pb.Rel_Fetch:
		return compileWith(c, rel.Fetch, c.fetch)
	case *pb.Rel_Exchange:
		return compileWith(c, rel.Exchange, c.exchange)
	default:
		fault.Raisef("unsupported relation %T", rel)
		return node{}
	}
}

// compileWith adds what all relations have in common: options, metrics and the choice of output columns.
func compileWith[R relationMessage](c *compiler, rel R, compile func(R, options) node) node {
	opts := optionsOf(rel.GetCommon().GetAdvancedExtension())
	defer func(outer int) { c.sparkNode = outer }(c.sparkNode)
	if opts.has("node") {
		c.sparkNode = opts.integer("node")
		c.nodes = max(c.nodes, c.sparkNode+1)
	}
	n := compile(rel, opts)
	if emit := rel.GetCommon().GetEmit(); emit != nil {
		columns := make([]int, len(emit.GetOutputMapping()))
		for i, column := range emit.GetOutputMapping() {
			columns[i] = int(column)
		}
		n = picked(n, columns)
	}
	if !opts.has("node") {
		return n
	}
	sparkNode := c.sparkNode
	return node{n.types, func(p *exec.Pipeline) exec.Operator {
		return exec.CountRows(n.open(p), &p.Metrics[sparkNode])
	}}
}

// operator returns the node of one operator. open opens its inputs on env.Pipeline.
func (c *compiler) operator(name string, types []*vector.Type, open func(env *exec.Env) exec.Operator) node {
	sparkNode := c.sparkNode
	return node{types, func(p *exec.Pipeline) exec.Operator {
		env := p.NewEnv(name, sparkNode)
		return exec.Meter(env, open(env))
	}}
}

func picked(n node, columns []int) node {
	return node{vector.Pick(nil, n.types, columns), func(p *exec.Pipeline) exec.Operator {
		return exec.NewPick(n.open(p), columns)
	}}
}

// consumed returns n as the input of an operator that uses the value of every column.
func consumed(n node) node { return consumedAt(n, exec.Columns(0, len(n.types))) }

// consumedAt returns n as the input of an operator that uses the values of some columns.
func consumedAt(n node, columns []int) node {
	return node{n.types, func(p *exec.Pipeline) exec.Operator {
		return exec.RaiseFailures(n.open(p), columns)
	}}
}

// column returns the position that a field reference names.
func column(reference *pb.Expression_FieldReference) int {
	field := reference.GetDirectReference().GetStructField()
	if field == nil || field.GetChild() != nil {
		fault.Raisef("expected a reference to a column")
	}
	return int(field.GetField())
}
