package aggregate

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A direction is the sign of the comparison by which a value displaces the one held.
type direction int

const (
	smallest direction = -1
	largest  direction = 1
)

func init() {
	for name, d := range map[string]direction{"Min": smallest, "Max": largest} {
		register(capability.Signature{Name: name, Arguments: []capability.Kinds{capability.Compared}},
			func(g *groups, call Call) []bufferWriter {
				s := call.source(0)
				if call.Buffer[0].IsInteger() {
					return []bufferWriter{presenceOf(g, s).nullIfAbsent(integerExtremeOf(g, s, d).write)}
				}
				return []bufferWriter{keeperOf(g, s, keepRule{byValue: true, direction: d}, s.column).writer(0)}
			})
		register(capability.Signature{Name: name + "By", Arguments: []capability.Kinds{capability.Carried, capability.Compared}},
			func(g *groups, call Call) []bufferWriter {
				rule := keepRule{byValue: true, direction: d, tiesGoToLater: true}
				k := keeperOf(g, call.source(1), rule, call.Arguments[1], call.Arguments[0])
				return []bufferWriter{k.writer(1), k.writer(0)}
			})
	}
}

type integerExtreme struct {
	account   *memory.Account
	source    source
	direction direction
	values    []int64
}

func integerExtremeOf(g *groups, s source, d direction) *integerExtreme {
	type key struct {
		source
		direction
	}
	return share(g, key{s, d}, func() *integerExtreme { return &integerExtreme{account: g.account, source: s, direction: d} })
}

func (e *integerExtreme) grow(capacity int) {
	old, worst := len(e.values), int64(math.MaxInt64)
	if e.direction == largest {
		worst = math.MinInt64
	}
	e.values = memory.Grow(e.account, e.values, capacity)
	kernel.Fill(e.values[old:], worst)
}

func (e *integerExtreme) add(in *input) {
	column, groups := in.take(e.source)
	values, extremes := in.integers(column), e.values
	groups = groups[:len(values)]
	if e.direction == largest {
		for i, value := range values {
			extreme := kernel.At(extremes, groups[i])
			*extreme = max(*extreme, value)
		}
		return
	}
	for i, value := range values {
		extreme := kernel.At(extremes, groups[i])
		*extreme = min(*extreme, value)
	}
}

func (e *integerExtreme) write(out *vector.Builder, from, to int) {
	out.AppendIntegers(e.values[from:to])
}

// writeAllTrue writes the smallest of booleans, which is true where there were none.
func (e *integerExtreme) writeAllTrue(out *vector.Builder, from, to int) {
	all := vector.Start[bool](out, to-from)
	for i, value := range e.values[from:to] {
		all[i] = value != 0
	}
}
