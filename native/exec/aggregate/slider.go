package aggregate

import (
	"errors"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// slidable are the functions whose accumulators all have a sliding form.
var slidable = []string{
	"Count", "Sum", "Average", "Min", "Max", "MinBy", "MaxBy", "First", "Last",
	"StddevPop", "StddevSamp", "VariancePop", "VarianceSamp", "Skewness", "Kurtosis", "CovPopulation", "CovSample", "Corr",
}

// SlidingSignatures returns the functions that a Slider computes.
func SlidingSignatures() []capability.Signature {
	return slices.DeleteFunc(Signatures(), func(s capability.Signature) bool { return !slices.Contains(slidable, s.Name) })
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

// A Slider computes a function's buffers over frames of a sequence of rows, in constant time per row over
// many. A frame is a range of positions, and neither of its ends ever moves back. The slider holds the
// arguments from the last frame's start on, or from its end if the frames are anchored.
type Slider struct {
	groups   *groups
	anchored bool
	parts    []slidingPart
	sieve    sieve
	// ignored are the columns in which a null makes the function ignore the row.
	ignored          []int
	keepRow, keepPos int
	buffers          *vector.Table
}

// NewSlider returns a slider that has seen no row.
func NewSlider(env *exec.Env, input []*vector.Type, call SlidingCall) *Slider {
	if !slices.Contains(slidable, call.Function) {
		fault.Raisef("unsupported window function %q", call.Function)
	}
	declared := call.Buffer
	if sum := declared[0]; sum.MayBeWide() && (call.Function == "Sum" || call.Function == "Average") {
		// Spark keeps a frame's sum in a variable, so it is the final check that sees it overflow.
		call.Buffer = append([]*vector.Type{vector.DecimalOf(anyPrecision, sum.Scale)}, declared[1:]...)
	}
	g := newGroups(env, &Spec{Input: input, Calls: []Call{call.Call}})
	s := &Slider{groups: g, anchored: call.Anchored, ignored: call.Arguments, buffers: vector.NewTable(g.account, declared)}
	for _, a := range g.accumulators {
		switch a := a.(type) {
		case *rowCount:
			s.parts = append(s.parts, slidingCount{a})
		case *presence:
			s.parts = append(s.parts, slidingPresence{a})
		case *integerSum:
			s.parts = append(s.parts, newSlidingSum(a, input[a.source.column], call.Function == "Average"))
		case *floatSum:
			s.parts = append(s.parts, &slidingFloatSum{floatSum: a})
		case *integerExtreme:
			s.parts = append(s.parts, &slidingExtreme{integerExtreme: a})
		case *moments:
			s.parts = append(s.parts, newSlidingMoments(a))
		case *keeper:
			s.parts = append(s.parts, newSlidingKeeper(a, call))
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
	if s.sieve.push(in.account, batch.Len, skip, s.keepRow) == 0 {
		return
	}
	for _, part := range s.parts {
		part.push(in, skip, s.keepPos)
	}
}

// Slide returns a buffer for each of one or more frames starts[i]:ends[i], valid until the slider is next
// used. A sum that overflows has a failure.
func (s *Slider) Slide(starts, ends []int) []*vector.Vector {
	g, n, kept := s.groups, len(starts), s.keptEdge(starts, ends)
	if n > g.capacity {
		g.grow(n + n/4)
	}
	starts, ends = s.sieve.positions(g.account, starts, ends)
	s.keepRow, s.keepPos = kept, s.keptEdge(starts, ends)
	for _, part := range s.parts {
		part.slide(starts, ends)
	}
	s.buffers.Reset()
	for i, write := range g.writers {
		out := s.buffers.Builders[i]
		if err := fault.Catch(func() { write(out, 0, n) }); err != nil {
			s.markOverflows(out, write, n, err)
		}
	}
	return s.buffers.Columns
}

func (s *Slider) keptEdge(starts, ends []int) int {
	if s.anchored {
		return ends[len(ends)-1]
	}
	return starts[len(starts)-1]
}

// markOverflows writes a column frame by frame, so that the frames before an overflow can still be used.
func (s *Slider) markOverflows(out *vector.Builder, write bufferWriter, frames int, cause error) {
	var coded *fault.Error
	if !errors.As(cause, &coded) || coded.Code != fault.SumOverflow {
		fault.Raise(cause)
	}
	account := s.groups.account.Child()
	defer account.Close()
	one, failures := vector.NewBuilder(account, out.Type), make([]error, frames)
	out.Reset()
	for i := range frames {
		one.Reset()
		if failures[i] = fault.Catch(func() { write(one, i, i+1) }); failures[i] != nil {
			out.AppendNulls(1)
		} else {
			out.Append(&one.Vector, nil)
		}
	}
	out.Failures = failures
}

// A sieve renumbers rows so that the ignored ones take no position.
type sieve struct {
	rows int
	// before counts the rows before each row that are not ignored. It is empty until one is.
	before             memory.FIFO[int]
	lastRow, lastCount int // an anchored frame's start, which before may have dropped
	starts, ends       []int
}

// push takes n rows, and returns how many of them are not ignored.
func (s *sieve) push(account *memory.Account, n int, skip []bool, keep int) int {
	if s.before.Values == nil {
		if skip == nil {
			s.rows += n
			return n
		}
		s.before.First = keep
		counts := s.before.Extend(account, s.rows-keep+1, keep)
		for i := range counts {
			counts[i] = keep + i
		}
	}
	earlier := s.before.At(s.rows)
	counts, count := s.before.Extend(account, n, keep), earlier
	for i := range counts {
		count += kernel.Bit(skip == nil || !skip[i])
		counts[i] = count
	}
	s.rows += n
	return count - earlier
}

func (s *sieve) positions(account *memory.Account, starts, ends []int) (newStarts, newEnds []int) {
	if s.before.Values == nil {
		s.lastRow = starts[len(starts)-1]
		s.lastCount = s.lastRow
		return starts, ends
	}
	s.starts, s.ends = memory.Resize(account, s.starts, len(starts)), memory.Resize(account, s.ends, len(ends))
	for i, start := range starts {
		if start != s.lastRow {
			s.lastRow, s.lastCount = start, s.before.At(start)
		}
		s.starts[i], s.ends[i] = s.lastCount, s.before.At(ends[i])
	}
	return s.starts, s.ends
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
