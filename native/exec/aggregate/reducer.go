package aggregate

import (
	"slices"
	"strconv"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// jvmFunction names every function that Spark's own code computes.
const jvmFunction = "JVM"

// A step says what a reducer does with a row: the flags below, and above them the slot of a state.
// With no flag, the state just takes the row. The plugin's Fold reads steps too.
const (
	opens  = 1 << iota // Slot 0 is emptied first.
	blank              // The row has no arguments.
	yields             // The state then gives its result. In any slot but 0, that ends it.

	slotShift = iota
	stepFlags = 1<<slotShift - 1
)

// A reducer runs a function whose states are of any size, and may depend on the order of their rows. It has few
// states at a time, in numbered slots. Slot 0 serves one group or frame after another.
type reducer interface {
	// reduce takes the first rows, as a rule all. Their results are valid until the next call.
	reduce(rows []*vector.Vector, steps []int32) (results vector.Batch, taken int)
}

// states are those of a function that the engine computes. They are given no null argument.
type states interface {
	load(rows *vector.Vector)
	// feed gives the loaded rows from:to to the states that their steps name.
	feed(steps []int32, from, to int)
	open()
	yield(slot int32, out *vector.Builder)
}

// A suspender has states that can be spilled.
type suspender interface {
	// suspend returns a piece of a state of about limit bytes, and where the next begins, or 0 after the last.
	suspend(slot int32, from, limit int, arena *memory.Arena) (piece []byte, next int)
	resume(slot int32, piece []byte)
}

// newReducer returns no suspender for the JVM, whose states stay in their slots through a spill.
func newReducer(env *exec.Env, account *memory.Account, call Call) (reducer, suspender) {
	if call.Function == jvmFunction {
		expression, err := strconv.Atoi(call.Options["catalyst"])
		fault.Check(err)
		answers := vector.NewBuilder(account, vector.Of(vector.Array, vector.Of(vector.Struct, call.Buffer...)))
		return &jvmReducer{env: env, expression: expression, answers: answers}, nil
	}
	own := functions[call.Function].states(account, call)
	spillable, _ := own.(suspender)
	return &ownReducer{env: env, states: own, results: vector.NewTable(account, call.Buffer)}, spillable
}

// stateIn returns the state in a slot, which starts as the zero value.
func stateIn[S any](slots *[]S, slot int32) *S {
	if int(slot) >= len(*slots) {
		*slots = append(*slots, make([]S, int(slot)+1-len(*slots))...)
	}
	return &(*slots)[slot]
}

type ownReducer struct {
	env     *exec.Env
	states  states
	results *vector.Table
}

func (r *ownReducer) reduce(rows []*vector.Vector, steps []int32) (results vector.Batch, taken int) {
	r.results.Reset()
	r.states.load(rows[0])
	out, room := r.results.Builders[0], int64(r.env.BatchLimit())
	feedUpTo := func(end int) {
		if taken < end {
			r.states.feed(steps, taken, end)
			taken = end
		}
	}
	for row, step := range steps {
		if step&stepFlags == 0 {
			continue
		}
		if step&(opens|blank) != 0 {
			feedUpTo(row)
		}
		if step&opens != 0 {
			r.states.open()
		}
		if step&blank != 0 {
			taken++
		}
		if step&yields != 0 {
			feedUpTo(row + 1)
			r.states.yield(step>>slotShift, out)
			if room -= out.RangeFootprint(out.Len-1, out.Len); room < 0 {
				break
			}
		}
	}
	if room >= 0 {
		feedUpTo(len(steps))
	}
	return vector.Batch{Columns: r.results.Columns, Len: out.Len}, taken
}

// A jvmReducer has an expression that answers a row with null, or with an array of the one result.
type jvmReducer struct {
	env        *exec.Env
	expression int
	answers    *vector.Builder
	failure    error // of the first row not taken, which a limit may yet spare
}

func (r *jvmReducer) reduce(rows []*vector.Vector, steps []int32) (results vector.Batch, taken int) {
	fault.Check(r.failure)
	r.answers.Reset()
	arguments := vector.Batch{Columns: append(slices.Clone(rows), int32Column(steps)), Len: len(steps)}
	r.env.Host.Evaluate(r.expression, &arguments, r.answers)
	r.env.Node[exec.Upcalls]++
	r.env.Node[exec.JVMRows] += int64(r.answers.Len)
	taken = r.answers.Len
	if failed := slices.IndexFunc(r.answers.Failures, func(err error) bool { return err != nil }); failed >= 0 {
		r.failure, taken = r.answers.Failures[failed], failed
	}
	records := r.answers.Children[0].Slice(int(r.answers.Offsets[0]), int(r.answers.Offsets[taken]))
	return vector.Batch{Columns: records.Children, Len: records.Len}, taken
}

func int32Column(values []int32) *vector.Vector {
	return &vector.Vector{Type: groupType, Len: len(values), Width: 4, Data: memory.Cast[byte](values)}
}

// A queue has the rows that wait for a reducer, as structs of their arguments, and their steps.
type queue struct {
	env     *exec.Env
	account *memory.Account
	reducer reducer
	rows    *vector.Builder
	steps   []int32
	taken   int
}

func newQueue(env *exec.Env, account *memory.Account, r reducer, row *vector.Type) *queue {
	return &queue{env: env, account: account, reducer: r, rows: vector.NewBuilder(account, row)}
}

func (q *queue) isEmpty() bool { return q.taken == len(q.steps) }

func (q *queue) reset() {
	q.rows.Reset()
	q.steps, q.taken = q.steps[:0], 0
}

// addSteps adds n steps for slot 0, with some flags on the first.
func (q *queue) addSteps(n int, first int32) {
	at := len(q.steps)
	q.steps = memory.Grow(q.account, q.steps, at+n)
	kernel.Fill(q.steps[at:], 0)
	q.steps[at] = first
}

func (q *queue) yieldAfterLast() { q.steps[len(q.steps)-1] |= yields }

// addBlank has a state yield without taking a row.
func (q *queue) addBlank(step int32) {
	q.rows.AppendNulls(1)
	q.addSteps(1, step|blank|yields)
}

// reduce returns the results of the next rows, which may have none.
func (q *queue) reduce() vector.Batch {
	q.env.CheckCancelled()
	end := min(q.taken+q.env.BatchRows, len(q.steps))
	results, taken := q.reducer.reduce(q.rows.Slice(q.taken, end).Children, q.steps[q.taken:end])
	q.taken += taken
	return results
}
