package expr

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Call is one batch of work for a kernel. Unless the function's rule is KernelSeesNulls, whatever the
// kernel makes of a row with a null argument is ignored.
type Call struct {
	*Site
	Len int
	// Out is empty, and takes the result unless the kernel calls Return.
	Out *vector.Builder
	// Skipped, if not nil, marks the rows whose result is ignored, since an argument is null or has failed.
	Skipped []bool

	scope    *scope
	result   *vector.Vector
	deferred []int32
	jvm      *jvmCall
	spare    *vector.Builder
	state    any
	lasting  memory.Arena
	builders []*vector.Builder
	// buildersUsed counts the first builders, which this batch has taken.
	buildersUsed int

	runs    []*lambdaRun
	applied int // the footprint of the largest result of Apply
}

// Arg returns an argument as a flat vector.
func (c *Call) Arg(i int) *vector.Vector { return c.scope.evalFlat(c.Args[i]) }

// Encoded returns an argument as it came: flat, constant or a dictionary.
func (c *Call) Encoded(i int) *vector.Vector { return c.scope.eval(c.Args[i]) }

// Return makes the result a vector that is laid out as the result's type is, such as an argument.
func (c *Call) Return(v *vector.Vector) { c.result = v }

// ReturnConstant makes the result one value, as vector.Builder.AppendValue takes it.
func (c *Call) ReturnConstant(value any) {
	c.Out.AppendValue(value)
	constant := vector.Constant(&c.Out.Vector, c.Len)
	c.Return(&constant)
}

// Defer leaves a row to Spark. The kernel must still give it some value of the result's type.
func (c *Call) Defer(row int) { c.deferred = append(c.deferred, int32(row)) }

// SetNull makes a row of Out null.
func (c *Call) SetNull(row int) { c.Out.WritableNulls()[row] = true }

// Spare returns an empty builder for the kernel's own use. The type must be the same in every call.
func (c *Call) Spare(t *vector.Type) *vector.Builder {
	if c.spare == nil {
		c.spare = vector.NewBuilder(c.scope.env.Memory, t)
	}
	c.spare.Reset()
	return c.spare
}

// Builder returns another empty builder each time, whose vector lasts as long as the result.
func (c *Call) Builder(t *vector.Type) *vector.Builder {
	isOfType := func(b *vector.Builder) bool { return b.Type == t || reflect.DeepEqual(b.Type, t) }
	i := slices.IndexFunc(c.builders[c.buildersUsed:], isOfType)
	if i < 0 {
		i, c.builders = len(c.builders)-c.buildersUsed, append(c.builders, vector.NewBuilder(c.Account(), t))
	}
	free := c.builders[c.buildersUsed:]
	free[0], free[i] = free[i], free[0]
	c.buildersUsed++
	free[0].Reset()
	return free[0]
}

// Values returns the values of an argument. T must be as wide as they are.
func Values[T any](c *Call, i int) []T { return vector.Values[T](c.Arg(i)) }

// Results gives Out its rows, and returns their values for the kernel to write.
func Results[T any](c *Call) []T { return vector.Start[T](c.Out, c.Len) }

// Scratch returns an element per row, of unspecified value, valid until the kernel returns.
func Scratch[T any](c *Call) []T { return Buffer[T](c, c.Len) }

// Buffer is Scratch for any number of elements, which must hold no pointers.
func Buffer[T any](c *Call, n int) []T { return allocate[T](&c.scope.scratch, n) }

// Lasting is Buffer for elements that the result points to.
func Lasting[T any](c *Call, n int) []T { return allocate[T](&c.lasting, n) }

func allocate[T any](arena *memory.Arena, n int) []T {
	const cacheLine = 64
	var element T
	size := (max(n, 1)*int(unsafe.Sizeof(element)) + cacheLine - 1) &^ (cacheLine - 1)
	return memory.Cast[T](arena.Allocate(size))[:n]
}

// Account returns the account that pays for a kernel's own memory.
func (c *Call) Account() *memory.Account { return c.scope.env.Memory }

// State returns what the kernel keeps from batch to batch in one task, such as a cache. It starts as T's zero value.
func State[T any](c *Call) *T {
	if c.state == nil {
		c.state = new(T)
	}
	return c.state.(*T)
}

// Integers returns the values of an argument whose type IsInteger.
func Integers(c *Call, i int) []int64 {
	v := c.Arg(i)
	if v.Width == 8 {
		return vector.Values[int64](v)
	}
	return vector.Integers(v, Scratch[int64](c))
}

// Unary returns the kernel of a function of one value, which defers the rows where it returns false.
// It costs a call per row, so the hottest kernels have their own loops.
func Unary[A, R any](compute func(A) (R, bool)) Kernel {
	return func(c *Call) {
		a, out := Values[A](c, 0), Results[R](c)
		for row := range out {
			var decided bool
			if out[row], decided = compute(a[row]); !decided {
				c.Defer(row)
			}
		}
	}
}

// Binary is Unary for two values.
func Binary[A, B, R any](compute func(A, B) (R, bool)) Kernel {
	return func(c *Call) {
		a, b, out := Values[A](c, 0), Values[B](c, 1), Results[R](c)
		for row := range out {
			var decided bool
			if out[row], decided = compute(a[row], b[row]); !decided {
				c.Defer(row)
			}
		}
	}
}

func (s *scope) newCall(node *Node, out *vector.Builder) *Call {
	return &Call{Site: &node.Site, Out: out, scope: s, lasting: memory.NewArena(s.env.Memory)}
}

// reset readies the call for its scope's present rows.
func (c *Call) reset() {
	c.Len, c.result, c.deferred = c.scope.len, &c.Out.Vector, c.deferred[:0]
	c.Skipped, c.buildersUsed, c.applied = nil, 0, 0
	c.Out.Reset()
	c.lasting.Reset()
}

// apply computes a function's arguments, runs its kernel, and asks Spark for what is left.
func (s *scope) apply(sl *slot) *vector.Vector {
	if sl.call == nil {
		sl.call = s.newCall(sl.node, s.builder(sl))
	}
	c := sl.call
	c.reset()
	skipped, failures := s.arguments(sl)
	if sl.node.kernel == nil {
		s.delegate(sl, skipped)
	} else {
		s.scratch.Reset()
		c.Skipped = skipped
		sl.node.kernel(c)
		if skipped != nil {
			c.deferred = slices.DeleteFunc(c.deferred, func(row int32) bool { return skipped[row] })
		}
		if len(c.deferred) > 0 {
			slices.Sort(c.deferred)
			c.deferred = slices.Compact(c.deferred)
			s.resolveDeferred(sl)
		}
	}
	sl.result = *c.result
	sl.result.Type, sl.result.ID = sl.node.Type, 0
	sl.result.Nulls = s.either(&sl.nulls, skipped, c.result.Nulls)
	sl.result.Failures = failures
	if c.jvm != nil && c.jvm.failed {
		sl.result.Failures = firstFailures(failures, c.result.Failures)
		c.jvm.failed = false
	}
	return &sl.result
}

// arguments computes them all, and returns the rows whose result they alone make null or a failure.
func (s *scope) arguments(sl *slot) (skipped []bool, failures []error) {
	anyFailed := false
	for i, arg := range sl.node.Args {
		if arg.IsLiteral() && arg.Value != nil {
			continue
		}
		v := s.eval(arg)
		anyFailed = anyFailed || v.Failures != nil
		if sl.node.stopsAtNull(i) {
			skipped = s.either(&sl.nulls, skipped, v.Nulls)
		}
	}
	if !anyFailed {
		return skipped, nil
	}
	reached := s.reachedFailures
	if sl.node.function.failureOf != nil {
		reached = s.chosenFailures
	}
	failures, failed := reached(sl.node), resize(s, &sl.mask)
	for row, failure := range failures {
		failed[row] = failure != nil
	}
	if !kernel.AnyTrue(failed) {
		return skipped, nil
	}
	return s.either(&sl.nulls, skipped, failed), failures
}

// reachedFailures returns for each row the first failed argument that Spark would have computed.
func (s *scope) reachedFailures(node *Node) []error {
	rule, count := node.function.nulls, len(node.Args)
	// Spark's interpreter computes all the arguments of concat and its like.
	computesAll := s.interpreted && node.function.Variadic
	failures, ended := make([]error, s.len), make([]bool, s.len)
	for turn := range count {
		// Captured columns come first: Spark has computed a row before any lambda reads it.
		i := (turn + count - node.Captures) % count
		if rule == DivisorFirst {
			i = count - 1 - turn
		}
		arg, stopsAtNull := node.Args[i], node.stopsAtNull(i) && !computesAll || i == 0 && node.FirstNullStops
		if arg.IsLiteral() && !stopsAtNull {
			continue
		}
		v, stopsAtZero := s.eval(arg), rule == DivisorFirst && !node.IsANSI()
		for row := range failures {
			if ended[row] {
				continue
			}
			if v.Failures != nil {
				failures[row] = v.Failures[row]
			}
			ended[row] = failures[row] != nil || stopsAtNull && v.IsNull(row) || stopsAtZero && isZero(v, row)
		}
	}
	return failures
}

func (n *Node) stopsAtNull(argument int) bool {
	switch n.function.nulls {
	case KernelSeesNulls:
		return false
	case KernelSeesLastNull:
		return argument < len(n.Args)-n.Captures-1
	default:
		return argument < len(n.Args)-n.Captures
	}
}

func isZero(v *vector.Vector, row int) bool {
	switch leaf, row := v.Leaf(), v.LeafRow(row); {
	case v.Type.Kind == vector.Float32:
		return vector.Values[float32](leaf)[row] == 0
	case v.Type.Kind == vector.Float64:
		return vector.Values[float64](leaf)[row] == 0
	case leaf.Width == 16:
		return vector.Values[kernel.Int128](leaf)[row] == kernel.Int128{}
	default:
		return vector.IntegerAt(leaf, row) == 0
	}
}

// chosenFailures is reachedFailures for a function that has its own rule.
func (s *scope) chosenFailures(node *Node) []error {
	args, failures := make([]*vector.Vector, len(node.Args)), make([]error, s.len)
	for i, arg := range node.Args {
		args[i] = s.eval(arg)
	}
	for row := range failures {
		failures[row] = node.function.failureOf(args, row)
	}
	return failures
}

// firstFailures fills the gaps of first, which it may change, from second.
func firstFailures(first, second []error) []error {
	if first == nil {
		return second
	}
	for row, failure := range second {
		if first[row] == nil {
			first[row] = failure
		}
	}
	return first
}
