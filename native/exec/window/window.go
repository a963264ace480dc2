// Package window owns window functions over sorted input. It imports aggregate, spill, tape, hashtable and
// rowkey, besides what exec does.
//
// One operator computes either ranks or the functions of one frame, and adds their columns to its input's.
// Rows are numbered through all partitions and a frame is a range of those numbers, so the functions never
// learn where a partition ends, and a batch of many small partitions costs what a batch of one does.
package window

import (
	"math"
	"slices"
	"strconv"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/aggregate"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// The offsets of unbounded edges. Adding a row's number to them cannot overflow.
const (
	UnboundedPreceding = math.MinInt / 2
	UnboundedFollowing = math.MaxInt / 2
)

// An Edge is one end of a frame. The zero Edge is the current row.
type Edge struct {
	// Offset counts rows from the current one. In a range frame it is zero or unbounded.
	Offset int
	// ByValue, in a range frame, puts the edge at the value of Column, which may have failures.
	// If the order's key is a decimal, the column is instead what to add to the key.
	ByValue bool
	Column  int
}

// A Frame is the rows that a function sees for each row. Both edges are inclusive.
type Frame struct {
	// Range makes the current row stand for all that equal it in the order.
	Range        bool
	Lower, Upper Edge
}

// A Call is one use of a window function.
type Call struct {
	Function  string
	Arguments []int
	// Output is a rank, an aggregate function's buffer, or an offset function's value and whether it has one.
	Output  []*vector.Type
	Options map[string]string
}

// Spec is a window's plan. The input is sorted by Partition and then by Order.
type Spec struct {
	Input     []*vector.Type
	Partition []int
	Order     []rowkey.Field
	Frame     Frame
	// Calls are all ranking functions, or none are. Lead and Lag share theirs only with calls of the same
	// offset and treatment of nulls.
	Calls []Call
}

// Types returns the output's types: the input's, then the calls'.
func (s *Spec) Types() []*vector.Type {
	types := slices.Clone(s.Input)
	for _, call := range s.Calls {
		types = append(types, call.Output...)
	}
	return types
}

// Consumed returns the input columns that must have no failures.
func (s *Spec) Consumed() []int {
	return slices.DeleteFunc(exec.Columns(0, len(s.Input)), func(column int) bool {
		edge := Edge{ByValue: true, Column: column}
		return s.Frame.Lower == edge || s.Frame.Upper == edge
	})
}

func (s *Spec) orderColumns() (columns []int) {
	for _, field := range s.Order {
		columns = append(columns, field.Column)
	}
	return columns
}

// Signatures returns the functions, for the capability table.
func Signatures() []capability.Signature {
	number, nulls := capability.Int32|capability.Literal, []string{"ignoreNulls"}
	keys, shifted := []capability.Kinds{capability.Compared}, []capability.Kinds{capability.Carried, number, capability.Carried}
	return append([]capability.Signature{
		{Name: rowNumber},
		{Name: rank, Arguments: keys, Variadic: true},
		{Name: denseRank, Arguments: keys, Variadic: true},
		{Name: percentRank, Arguments: keys, Variadic: true},
		{Name: cumeDist},
		{Name: nTile, Arguments: []capability.Kinds{number}},
		{Name: "Lead", Arguments: shifted, Options: nulls},
		{Name: "Lag", Arguments: shifted, Options: nulls},
		{Name: "NthValue", Arguments: []capability.Kinds{capability.Carried, number}, Options: nulls},
	}, aggregate.SlidingSignatures()...)
}

// New returns a window operator.
func New(env *exec.Env, spec *Spec, input exec.Operator) exec.Operator {
	if isRanking(spec.Calls[0].Function) {
		return newRanking(env, spec, input)
	}
	var frame Frame
	sliders := make([]*aggregate.Slider, len(spec.Calls))
	for i, call := range spec.Calls {
		var sliding aggregate.SlidingCall
		sliding, frame = call.asAggregate(spec.Frame)
		sliding.Anchored = frame.Lower.Offset == UnboundedPreceding
		sliders[i] = aggregate.NewSlider(env, spec.Input, sliding)
	}
	return newFramed(env, spec, frame, sliders, input)
}

// asAggregate restates the offset functions as First or Last, over a frame that may be another.
func (c Call) asAggregate(frame Frame) (aggregate.SlidingCall, Frame) {
	call := aggregate.SlidingCall{Call: aggregate.Call{
		Function: c.Function, Arguments: c.Arguments, Filter: aggregate.NoFilter, Buffer: c.Output, Options: c.Options,
	}}
	switch c.Function {
	case "NthValue":
		call.Function, call.Skip = "First", c.count()-1
	case "Lead", "Lag":
		call.Function = "First"
		switch offset := frame.Lower.Offset; {
		case c.Options["ignoreNulls"] != "true" || offset == 0:
			call.Options = nil
		case offset > 0:
			call.Skip, frame = offset-1, Frame{Lower: Edge{Offset: 1}, Upper: Edge{Offset: UnboundedFollowing}}
		default:
			call.Function = "Last"
			call.Skip, frame = -offset-1, Frame{Lower: Edge{Offset: UnboundedPreceding}, Upper: Edge{Offset: -1}}
		}
	}
	return call, frame
}

// count returns the constant argument of NthValue or NTile.
func (c Call) count() int {
	n, err := strconv.Atoi(c.Options["n"])
	if err != nil || n <= 0 {
		fault.Raisef("%s needs a positive count, not %q", c.Function, c.Options["n"])
	}
	return n
}

// source is a window's input.
type source struct {
	input     exec.Operator
	partition []int
}

// PushFilter passes on the filters that drop rows only of partitions that are not wanted at all.
func (s source) PushFilter(column int, filter exec.KeyFilter) {
	if slices.Contains(s.partition, column) {
		exec.PushFilter(s.input, column, filter)
	}
}
