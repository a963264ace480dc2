package aggregate

import (
	"cmp"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// NoFilter is the Filter of a call that takes every row.
const NoFilter = -1

// A Call is one use of an aggregate function.
type Call struct {
	Function string
	// Arguments are the input columns: the function's arguments, or if Merge is set, a buffer.
	Arguments []int
	Merge     bool
	// Filter is a boolean column, or NoFilter.
	Filter  int
	Buffer  []*vector.Type
	Options map[string]string
	// Element is the type that the function collects or sums up, which a serialized buffer does not show.
	Element *vector.Type
	// List has a pivot's keys, as vector.Builder.AppendValue takes them.
	List []any

	// isSpilled says that the buffers to merge are this aggregate's own, and isPartial that Spark would have put
	// the result of that merge in a row.
	isSpilled, isPartial bool
}

func (c Call) source(argument int) source {
	return source{column: c.Arguments[argument], filter: c.Filter}
}

// mergesSparksBuffers reports whether a reducer's rows are buffers, which a spill of arguments does not make them.
func (c Call) mergesSparksBuffers() bool { return c.Merge && !c.isPartial }

// ignoredIfNull returns the columns in which a null keeps a row from a reducer.
func (c Call) ignoredIfNull() []int {
	if c.Function == jvmFunction {
		return nil
	}
	return c.Arguments
}

func (c Call) spilledBuffer(input []*vector.Type) []*vector.Type {
	if spilled := functions[c.Function].spilled; spilled != nil {
		return spilled(c, input)
	}
	return c.Buffer
}

type function struct {
	signature capability.Signature
	// buffers makes a call's accumulators, and returns a writer for each column of its buffer.
	buffers func(g *groups, call Call) []bufferWriter
	// spilled returns the columns that a call spills, if those are not its buffer's. Unless their writers are
	// the same, buffers adds them to the groups.
	spilled func(call Call, input []*vector.Type) []*vector.Type
	// states, if not nil, makes the function a reducer.
	states func(account *memory.Account, call Call) states
}

var functions = map[string]function{}

func register(signature capability.Signature, buffers func(*groups, Call) []bufferWriter) {
	functions[signature.Name] = function{signature: signature, buffers: buffers}
}

// Supports reports whether there is a function of that name.
func Supports(name string) bool { return functions[name].buffers != nil }

// Signatures returns the functions, for the capability table.
func Signatures() (signatures []capability.Signature) {
	for name, f := range functions {
		if name != jvmFunction {
			signatures = append(signatures, f.signature)
		}
	}
	slices.SortFunc(signatures, func(a, b capability.Signature) int { return cmp.Compare(a.Name, b.Name) })
	return signatures
}
