package expr

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An Evaluator is a task's state for the expressions of one Compiler.
type Evaluator struct {
	env  *exec.Env
	root *scope
	// scratch serves the kernel in hand.
	scratch memory.Arena
	// speculative says that the rows may never be needed. Nothing is then deferred: abandoned is set instead.
	speculative, abandoned bool
	// strained says that the results are too large. If the rows are tentative, they are then abandoned.
	tentative, strained bool
	produced            int
	// interpreted says that the expressions are a lambda's body, for which Spark generates no code.
	interpreted bool
}

// NewEvaluator returns an evaluator that keeps its vectors in env's memory.
func NewEvaluator(env *exec.Env) *Evaluator {
	e := &Evaluator{env: env, scratch: memory.NewArena(env.Memory)}
	e.root = &scope{Evaluator: e, slots: map[*Node]*slot{}}
	return e
}

// Start moves on to a batch, which needs only the columns that the expressions read.
func (e *Evaluator) Start(batch *vector.Batch) {
	e.root.columns, e.root.len = batch.Columns, batch.Len
	e.root.epoch++
	e.abandoned, e.strained, e.produced = false, false, 0
}

// Evaluate returns an expression's value on the batch, valid until the next Start.
func (e *Evaluator) Evaluate(node *Node) *vector.Vector { return e.root.eval(node) }

// A scope is a set of rows: a batch, or some rows of its parent.
type scope struct {
	*Evaluator
	columns []*vector.Vector
	parent  *scope
	rows    []int32
	len     int
	// epoch changes with the rows, which makes every slot's value stale.
	epoch uint64
	slots map[*Node]*slot
}

// A slot is the state of one node in one scope. Its parts are made when first needed.
type slot struct {
	node  *Node
	value *vector.Vector
	epoch uint64

	result   vector.Vector
	out      *vector.Builder
	selector *vector.Selector
	call     *Call
	entries  *entryCache
	merger   *merger
	branch   *scope
	nulls    []bool
	mask     []bool
	rows     [2][]int32

	flat      *vector.Builder
	flatValue vector.Vector
	flatEpoch uint64
	// repeated is the identity of the constant that fills flat, if one does.
	repeated uint64

	shared      any
	sharedEpoch uint64
}

func (s *scope) slot(node *Node) *slot {
	sl := s.slots[node]
	if sl == nil {
		sl = &slot{node: node}
		s.slots[node] = sl
	}
	return sl
}

// narrow returns the scope of some rows, ascending. It ends the slot's previous one.
func (s *scope) narrow(sl *slot, rows []int32) *scope {
	if len(rows) == s.len {
		return s
	}
	if sl.branch == nil {
		sl.branch = &scope{Evaluator: s.Evaluator, parent: s, slots: map[*Node]*slot{}}
	}
	sl.branch.rows, sl.branch.len = rows, len(rows)
	sl.branch.epoch++
	return sl.branch
}

func (s *scope) eval(node *Node) *vector.Vector {
	if node.kind == columnNode && s.parent == nil {
		return s.columns[node.columns[0]]
	}
	sl := s.slot(node)
	if sl.epoch != s.epoch {
		sl.value, sl.epoch = s.compute(sl), s.epoch
	}
	return sl.value
}

func (s *scope) compute(sl *slot) *vector.Vector {
	switch node := sl.node; {
	case node.kind == literalNode:
		return s.literal(sl)
	case node.kind == columnNode || s.parent.has(node):
		if sl.selector == nil {
			sl.selector = vector.NewSelector(s.env.Memory)
		}
		return sl.selector.Select([]*vector.Vector{s.parent.eval(node)}, s.rows)[0]
	}
	if v := s.perEntry(sl); v != nil {
		return v
	}
	if form := sl.node.function.form; form != nil {
		return form(s, sl)
	}
	return s.apply(sl)
}

// has reports whether the scope or one around it has computed a node.
func (s *scope) has(node *Node) bool {
	for ; s != nil; s = s.parent {
		if sl := s.slots[node]; sl != nil && sl.epoch == s.epoch {
			return true
		}
	}
	return false
}

func (s *scope) builder(sl *slot) *vector.Builder {
	if sl.out == nil {
		sl.out = vector.NewBuilder(s.env.Memory, sl.node.Type)
	}
	return sl.out
}

func (s *scope) literal(sl *slot) *vector.Vector {
	value := s.builder(sl)
	if value.Len == 0 {
		value.AppendValue(sl.node.Value)
		value.Freeze()
	}
	sl.result = vector.Constant(&value.Vector, s.len)
	return &sl.result
}

// evalFlat is eval with a flat result. A constant is spread out once, not once per batch.
func (s *scope) evalFlat(node *Node) *vector.Vector {
	v := s.eval(node)
	if v.Base == nil {
		return v
	}
	sl := s.slot(node)
	if sl.flatEpoch == s.epoch {
		return &sl.flatValue
	}
	if sl.flat == nil {
		sl.flat = vector.NewBuilder(s.env.Memory, node.Type)
	}
	var repeated uint64
	// Long strings are borrowed, and only a literal's are sure to stay where they are.
	if v.IsConstant() && v.Nulls == nil && (node.IsLiteral() || node.Type.IsInteger()) {
		repeated = v.Base.ID
	}
	if repeated == 0 || repeated != sl.repeated || sl.flat.Len < s.len {
		if !v.Type.Kind.IsNested() || s.affordsCopy(v) {
			sl.flat.Flatten(v)
		} else {
			sl.flat.Reset()
			sl.flat.AppendNulls(s.len)
			repeated = 0
		}
	}
	sl.flatValue, sl.flatEpoch, sl.repeated = *sl.flat.Slice(0, s.len), s.epoch, repeated
	return &sl.flatValue
}

// resize gives one of a slot's buffers an element per row, of unspecified value.
func resize[T any](s *scope, buffer *[]T) []T {
	*buffer = memory.Resize(s.env.Memory, *buffer, s.len)
	return *buffer
}

// either returns the read-only union of two masks, in dst if neither is nil.
func (s *scope) either(dst *[]bool, a, b []bool) []bool {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	default:
		kernel.Or(resize(s, dst), a, b)
		return *dst
	}
}

// booleans returns the read-only values of a vector, null or not, in dst unless it is flat.
func booleans(dst []bool, v *vector.Vector) []bool {
	values := vector.Values[bool](v.Leaf())
	switch dst = dst[:v.Len]; {
	case v.Base == nil:
		return values
	case v.IsConstant():
		kernel.Fill(dst, values[0])
	default:
		kernel.Lookup(dst, values, v.Indices)
	}
	return dst
}

// trueRows is booleans with nulls as false.
func trueRows(dst []bool, v *vector.Vector) []bool {
	values := booleans(dst, v)
	if v.Nulls == nil {
		return values
	}
	kernel.AndNot(dst[:v.Len], values, v.Nulls)
	return dst[:v.Len]
}

// isAlways reports whether a glance shows that every row of a boolean vector has a value.
func isAlways(v *vector.Vector, value bool) bool {
	return v.IsConstant() && v.Nulls == nil && vector.Values[bool](v.Base)[0] == value
}

// worthNarrowing reports whether a test should run on only the open rows, rather than on all.
func worthNarrowing(test *Node, open, all int) bool {
	return open < all && (!test.cheap || 3*open < all)
}
