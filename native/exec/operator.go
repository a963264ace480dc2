// Package exec owns what all operators share: the pull interface, a pipeline's run state, and metrics.
// It imports host, vector and memory. Each operator family is a package below it.
package exec

import "github.com/gluten-go/gluten-go/native/vector"

// An Operator is a state machine that yields batches. It raises its failures, and needs no closing:
// its memory belongs to its Env, with which it registers anything else that it opens.
type Operator interface {
	// Next returns a batch of at least one row, valid until the next call. At the end it returns nil,
	// and is not called again.
	Next() *vector.Batch
}

// A Predicate is a condition on the rows of batches.
type Predicate interface {
	// Select returns the rows where the condition is true, ascending and valid until the next call.
	// If it fails on a row, it returns the error and only the rows before that one.
	Select(batch *vector.Batch) (rows []int32, err error)
}

// A KeyFilter is a condition on one column that is learnt while the query runs: the keys of a join's build
// side, or the bound of a top-N. It only saves work, so its target may stop applying it at any time.
type KeyFilter interface {
	// Select writes the rows that may pass to dst, ascending, and returns that part of dst, which has room
	// for every row. The vector may have any encoding and length.
	Select(keys *vector.Vector, dst []int32) []int32
	// Bounds returns an inclusive range outside which no value of an integer type passes, and whether
	// nulls do. It may narrow from one call to the next.
	Bounds() (low, high int64, nullsPass bool)
}

// A FilterTarget is an operator that can drop rows early, itself or by asking its input.
type FilterTarget interface {
	// PushFilter offers a filter on an output column, before the first call to Next.
	PushFilter(column int, filter KeyFilter)
}

// PushFilter offers a filter to an operator, which may ignore it.
func PushFilter(op Operator, column int, filter KeyFilter) {
	if target, ok := op.(FilterTarget); ok {
		target.PushFilter(column, filter)
	}
}
