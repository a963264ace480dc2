package aggregate

import (
	"errors"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// onlyGrouped are the functions with an accumulator that has no sliding form.
var onlyGrouped = []string{"BloomFilterAggregate", "ListAgg", "PivotFirst"}

// SlidingSignatures returns the functions that a Slider computes.
func SlidingSignatures() []capability.Signature {
	return slices.DeleteFunc(Signatures(), func(s capability.Signature) bool { return slices.Contains(onlyGrouped, s.Name) })
}

// A SlidingCall is one use of an aggregate function over window frames. It neither merges nor has a filter.
type SlidingCall struct {
	Call
	// Anchored promises that each frame starts where the one before did, or else not before that one's end.
	Anchored bool
	// Skip is how many values First or Last passes over before the one that it picks.
	Skip int
}

// A slidingPart fills one accumulator with a group per frame. Its positions count only the rows that the
// function does not ignore.
type slidingPart interface {
	// push takes the rows of a batch that are not marked in skip. Those before keep are done with.
	push(in *input, skip []bool, keep int)
	slide(starts, ends []int)
}

// A holdingPart has state that grows with the frames.
type holdingPart interface {
	// spill frees what it can. If buffersInUse is set, that is nothing which the last buffers point to.
	spill(keep int, buffersInUse bool)
}

// A lazyPart reads a frame's rows only when its buffer is wanted, or else in foldAhead.
type lazyPart interface{ foldAhead() }

// A variablePart has buffers of any size.
type variablePart interface {
	// cut readies the buffers of some of the frames from:to for the writers, and returns where those end.
	cut(from, to int) int
}

// A Slider computes a function's buffers over frames of a sequence of rows, most in constant time per row
// over many. A frame is a range of positions, and neither of its ends ever moves back. The slider holds the
// arguments from the last frame's start on, or from its end if the frames are anchored.
type Slider struct {
	groups   *groups
	anchored bool
	parts    []slidingPart
	variable variablePart // or nil
	sieve    sieve
	// ignored are the columns in which a null makes the function ignore the row.
	ignored          []int
	keepRow, keepPos int

	frames, written int
	buffers         *vector.Table
}

// NewSlider returns a slider that has seen no row.
func NewSlider(env *exec.Env, input []*vector.Type, call SlidingCall) *Slider {
	if !Supports(call.Function) || slices.Contains(onlyGrouped, call.Function) {
		fault.Raisef("unsupported window function %q", call.Function)
	}
	s := &Slider{anchored: call.Anchored, sieve: sieve{env: env}, ignored: call.Arguments, buffers: vector.NewTable(env.Memory, call.Buffer)}
	if call.collects() {
		c := newSlidingCollection(env, input[call.Arguments[0]], call.Call)
		s.groups, s.parts, s.variable = newGroups(env, &Spec{Input: input}), []slidingPart{c}, c
		s.groups.writers = []bufferWriter{c.write}
		return s
	}
	if call.Function == jvmFunction || functions[call.Function].states != nil {
		r := newSlidingReduction(env, input, call)
		s.groups, s.parts, s.variable, s.ignored = newGroups(env, &Spec{Input: input}), []slidingPart{r}, r, call.ignoredIfNull()
		s.groups.writers = []bufferWriter{r.write}
		return s
	}
	if sum := call.Buffer[0]; sum.MayBeWide() && (call.Function == "Sum" || call.Function == "Average") {
		// Spark keeps a frame's sum in a variable, so it is the final check that sees it overflow.
		call.Buffer = append([]*vector.Type{vector.DecimalOf(anyPrecision, sum.Scale)}, call.Buffer[1:]...)
	}
	s.groups = newGroups(env, &Spec{Input: input, Calls: []Call{call.Call}})
	var count *rowCount
	for _, a := range slices.Backward(s.groups.accumulators) { // An average's sum may revise its count.
		switch a := a.(type) {
		case *rowCount:
			s.parts, count = append(s.parts, slidingCount{a}), a
		case *presence:
			s.parts = append(s.parts, slidingPresence{a})
		case *integerSum:
			s.parts = append(s.parts, newSlidingSum(env, a, input[a.source.column], call.Options["evalMode"], count))
		case *floatSum:
			s.parts = append(s.parts, newSlidingFloatSum(env, a))
		case *integerExtreme:
			s.parts = append(s.parts, newSlidingExtreme(env, a))
		case *bitwise:
			s.parts = append(s.parts, newSlidingBits(env, a))
		case *moments:
			s.parts = append(s.parts, newSlidingMoments(env, a))
		case *keeper:
			k := newSlidingKeeper(env, a, call)
			s.parts, s.variable = append(s.parts, k), k
			if s.ignored = nil; !a.source.withNulls {
				s.ignored = []int{a.source.column}
			}
		}
	}
	return s
}

// Push adds rows to the sequence, and invalidates the buffers.
func (s *Slider) Push(batch *vector.Batch) {
	in := &s.groups.input
	in.batch, in.groups = batch, vector.Zeros(batch.Len)
	skip := in.skipped(NoFilter, s.ignored...)
	if s.sieve.push(batch.Len, skip, s.keepRow) == 0 {
		return
	}
	for _, part := range s.parts {
		part.push(in, skip, s.keepPos)
	}
}

// Slide moves over one or more frames starts[i]:ends[i], which must not change until Next has given a buffer
// for each.
func (s *Slider) Slide(starts, ends []int) {
	n, kept := len(starts), s.keptEdge(starts, ends)
	if n > s.groups.capacity {
		s.groups.grow(n + n/4)
	}
	starts, ends = s.sieve.positions(starts, ends)
	s.keepRow, s.keepPos, s.frames, s.written = kept, s.keptEdge(starts, ends), n, 0
	for _, part := range s.parts {
		part.slide(starts, ends)
	}
}

// Fold moves over an anchored frame whose buffer is not wanted, so as not to hold its rows.
func (s *Slider) Fold(start, end int) {
	s.Slide([]int{start}, []int{end})
	if part, isLazy := s.variable.(lazyPart); isLazy {
		part.foldAhead()
	}
}

// Next returns the buffers of the next frames, as many as fit a batch, valid until the slider is next used.
// A sum that overflows has a failure.
func (s *Slider) Next() *vector.Batch {
	from, to := s.written, s.frames
	if s.variable != nil {
		to = s.variable.cut(from, to)
	}
	s.buffers.Reset()
	for i, write := range s.groups.writers {
		out := s.buffers.Builders[i]
		if err := fault.Catch(func() { write(out, from, to) }); err != nil {
			s.markOverflows(out, write, from, to, err)
		}
	}
	s.written, s.buffers.Len = to, to-from
	return &s.buffers.Batch
}

// Spill moves the arguments that the slider holds to disk. If buffersInUse is set, the last ones stay valid.
func (s *Slider) Spill(buffersInUse bool) {
	if s.sieve.before != nil {
		s.sieve.before.Spill(s.keepRow)
	}
	for _, part := range s.parts {
		if holder, holds := part.(holdingPart); holds {
			holder.spill(s.keepPos, buffersInUse)
		}
	}
}

func (s *Slider) keptEdge(starts, ends []int) int {
	if s.anchored {
		return ends[len(ends)-1]
	}
	return starts[len(starts)-1]
}

// markOverflows writes a column frame by frame, so that the frames before an overflow can still be used.
func (s *Slider) markOverflows(out *vector.Builder, write bufferWriter, from, to int, cause error) {
	var coded *fault.Error
	if !errors.As(cause, &coded) || coded.Code != fault.SumOverflow {
		fault.Raise(cause)
	}
	account := s.groups.account.Child()
	defer account.Close()
	one, failures := vector.NewBuilder(account, out.Type), make([]error, to-from)
	out.Reset()
	for i := range failures {
		one.Reset()
		if failures[i] = fault.Catch(func() { write(one, from+i, from+i+1) }); failures[i] != nil {
			out.AppendNulls(1)
		} else {
			out.Append(&one.Vector, nil)
		}
	}
	out.Failures = failures
}

// A sieve renumbers rows so that the ignored ones take no position.
type sieve struct {
	env   *exec.Env
	count int
	// before counts the rows before each row that are not ignored. It begins after the first clean rows, none of
	// which is, and is nil until then.
	before             *tape.Tape[int]
	clean              int
	lastRow, lastCount int // an anchored frame's start, which before may have dropped
	starts, ends       []int
}

// push takes n rows, and returns how many of them are not ignored.
func (s *sieve) push(n int, skip []bool, keep int) int {
	if s.before == nil {
		if skip == nil {
			s.count, s.clean = s.count+n, s.count+n
			return n
		}
		s.before = tape.New[int](s.env, s.clean+1)
	}
	counts, count, earlier := s.before.Extend(n, keep), s.count, s.count
	for i := range counts {
		count += kernel.Bit(skip == nil || !skip[i])
		counts[i] = count
	}
	s.count = count
	return count - earlier
}

func (s *sieve) positions(starts, ends []int) (newStarts, newEnds []int) {
	if s.before == nil {
		return starts, ends
	}
	s.starts, s.ends = memory.Resize(s.env.Memory, s.starts, len(starts)), memory.Resize(s.env.Memory, s.ends, len(ends))
	for i, start := range starts {
		if start != s.lastRow {
			s.lastRow, s.lastCount = start, s.position(tape.Lower, start)
		}
		s.starts[i], s.ends[i] = s.lastCount, s.position(tape.Upper, ends[i])
	}
	return s.starts, s.ends
}

func (s *sieve) position(c tape.Cursor, row int) int {
	if row <= s.clean {
		return row
	}
	return s.before.At(c, row)
}

type slidingCount struct{ *rowCount }

func (slidingCount) push(*input, []bool, int) {}

func (c slidingCount) slide(starts, ends []int) {
	for i, start := range starts {
		c.counts[i] = int64(ends[i] - start)
	}
}

type slidingPresence struct{ *presence }

func (slidingPresence) push(*input, []bool, int) {}

func (p slidingPresence) slide(starts, ends []int) {
	for i, start := range starts {
		p.present[i] = ends[i] > start
	}
}
