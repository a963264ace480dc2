package expr

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Function is one signature of a Catalyst class, with the kernel that computes it.
type Function struct {
	capability.Signature
	// Bind returns the kernel for one use of the function in a plan, or nil to leave every row to Spark.
	Bind func(site *Site) Kernel

	nulls NullRule
	cheap bool
	// failureOf, if set, stands in for the rule where arguments have failed.
	failureOf func(args []*vector.Vector, row int) error
	// form stands in for Bind where arguments are computed on only some rows.
	form func(*scope, *slot) *vector.Vector
}

// A Kernel computes a function on all rows of a call, null or not. All tasks share it, so it keeps
// nothing between calls but in State.
type Kernel func(call *Call)

// A NullRule says what a null argument does, and so which failed arguments Spark would have reached.
type NullRule uint8

// The rules.
const (
	// StopAtNull makes the result null, and Spark computes no further argument.
	StopAtNull NullRule = iota
	// DivisorFirst is StopAtNull from the right. Unless the option evalMode is ANSI, a zero stops as well.
	DivisorFirst
	// KernelSeesNulls leaves nulls to the kernel. Spark computes every argument.
	KernelSeesNulls
	// KernelSeesLastNull is StopAtNull for all but the last argument.
	KernelSeesLastNull
)

// A Site is one use of a function in a plan.
type Site struct {
	Args []*Node
	Type *vector.Type
	// Lambdas are those of a higher-order function. Captures counts the last Args, which only they read.
	Lambdas  []Lambda
	Captures int
	// Options has the values of the signature's Options.
	Options map[string]string
	// Catalyst numbers the expression that computes deferred rows.
	Catalyst int
	// Volatile says that Spark must see exactly the rows that it would have seen by itself.
	Volatile bool
	// NeverDefers is set by Bind where the types rule out what the signature's Defers describes.
	NeverDefers bool
	// FirstNullStops is set by Bind where Spark computes no other argument if the first is null.
	FirstNullStops bool

	bounds *bounds // set by RangeKernel
}

// IsANSI reports whether the option evalMode asks for errors in place of nulls.
func (s *Site) IsANSI() bool { return s.Options["evalMode"] == "ANSI" }

// Always returns the Bind of a kernel that is the same at every site.
func Always(kernel Kernel) func(*Site) Kernel { return func(*Site) Kernel { return kernel } }

func (f *Function) matches(site *Site) bool {
	types := make([]*vector.Type, len(site.Args)-site.Captures)
	for i, arg := range site.Args[:len(types)] {
		if types[i] = arg.Type; f.Argument(i)&capability.Literal != 0 && !arg.IsLiteral() {
			return false
		}
	}
	// Only the plugin can tell a variant from a struct.
	if (f.Argument(0) == capability.Variant) != (site.Options["variant"] == "true") {
		return false
	}
	return f.Accepts(types) && f.Results().Has(site.Type.Kind)
}

// Define starts a function's registration: Define("Sqrt", bind, capability.Float64).
func Define(name string, bind func(*Site) Kernel, arguments ...capability.Kinds) Function {
	return Function{Signature: capability.Signature{Name: name, Arguments: arguments}, Bind: bind}
}

// Deferring says which rows the kernel leaves to Spark.
func (f Function) Deferring(rows string) Function {
	f.Defers = rows
	return f
}

// Returning limits the type of the result.
func (f Function) Returning(kinds capability.Kinds) Function {
	f.Result = kinds
	return f
}

// Reading names the accessors of the Catalyst class whose values Bind needs.
func (f Function) Reading(options ...string) Function {
	f.Options = options
	return f
}

// Repeating lets the last argument come any number of times, or not at all.
func (f Function) Repeating() Function {
	f.Variadic = true
	return f
}

// WithNulls replaces the rule StopAtNull.
func (f Function) WithNulls(rule NullRule) Function {
	f.nulls = rule
	return f
}

// WithFailures is KernelSeesNulls for a function of which Spark skips some arguments, or computes them in another
// order. Given the arguments as they came, failureOf returns the failure that Spark would have reached in a row, or nil.
func (f Function) WithFailures(failureOf func(args []*vector.Vector, row int) error) Function {
	f.nulls, f.failureOf = KernelSeesNulls, failureOf
	return f
}

// Cheap says that computing a row costs about as little as skipping it.
func (f Function) Cheap() Function {
	f.cheap = true
	return f
}
