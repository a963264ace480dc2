package window

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/aggregate"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// framed yields each row as soon as its frame has been read. Only the rows that must wait for a later batch
// are copied.
type framed struct {
	source
	env     *exec.Env
	finder  *finder
	sliders []*aggregate.Slider
	spill   func()

	// The rows still to yield are those that wait, and then those of current from used on.
	waiting *queue
	current *vector.Batch
	used    int

	// results has a row for each of the finder's frames. They serve ready more rows, from frame on.
	results      vector.Batch
	ready, frame int
	oneRowEach   bool

	indices  []int32
	selector *vector.Selector
	out      vector.Batch
}

func newFramed(env *exec.Env, spec *Spec, frame Frame, sliders []*aggregate.Slider, input exec.Operator) *framed {
	waiting := newQueue(env, spec.Input)
	return &framed{
		source: source{input, spec.Partition}, env: env, sliders: sliders, waiting: waiting, spill: waiting.spill,
		finder: newFinder(env.Memory, spec, frame, 2*env.BatchRows), selector: vector.NewSelector(env.Memory),
	}
}

func (f *framed) Next() *vector.Batch {
	f.env.Memory.ForbidSpill()
	for f.ready == 0 && !f.compute() {
		if f.finder.ended {
			f.waiting.closeRun()
			f.env.Memory.FreeAll()
			return nil
		}
		f.pull()
	}
	rows := f.takeRows()
	f.out = vector.Batch{Columns: append(append(f.out.Columns[:0], rows.Columns...), f.takeResults(rows.Len)...), Len: rows.Len}
	f.env.Memory.AllowSpill(f.spill)
	return &f.out
}

func (f *framed) pull() {
	if f.current != nil && f.used < f.current.Len {
		f.waiting.add(f.current.Slice(f.used, f.current.Len))
	}
	if start, end, isKnown := f.finder.foldAhead(); isKnown {
		for _, slider := range f.sliders {
			slider.Slide([]int{start}, []int{end})
		}
	}
	if f.current, f.used = f.env.PullSpillable(f.input, f.spill), 0; f.current == nil {
		f.finder.ended = true
		return
	}
	// What cannot be spilled may double.
	if f.waiting.isWorthSpilling() && !f.env.Memory.Fits(2*(f.env.Memory.Used()-f.waiting.account.Used())) {
		f.spill()
	}
	f.finder.add(f.current)
	for _, slider := range f.sliders {
		slider.Push(f.current)
	}
	// Yielding a small batch in two parts would halve the batches again at each window of a stack.
	if f.waiting.rows > 0 && f.current.Len < f.env.BatchRows/4 {
		f.waiting.add(f.current)
		f.current = nil
	}
}

// compute reports whether more rows have their frames, and computes their results.
func (f *framed) compute() bool {
	if f.ready, f.frame = f.finder.find(), 0; f.ready == 0 {
		return false
	}
	f.results = vector.Batch{Columns: f.results.Columns[:0], Len: len(f.finder.starts)}
	for _, slider := range f.sliders {
		f.results.Columns = append(f.results.Columns, slider.Slide(f.finder.starts, f.finder.ends)...)
	}
	f.oneRowEach = f.ready == f.results.Len
	return true
}

func (f *framed) takeRows() *vector.Batch {
	if f.waiting.rows > 0 {
		return f.waiting.take(min(f.ready, f.env.BatchRows))
	}
	from := f.used
	f.used = min(from+f.ready, f.current.Len)
	return f.current.Slice(from, f.used)
}

func (f *framed) takeResults(rows int) []*vector.Vector {
	if f.ready -= rows; f.oneRowEach {
		f.frame += rows
		return f.results.Slice(f.frame-rows, f.frame).Columns
	}
	// Mark where each frame's rows begin, and count the marks.
	f.indices = memory.Resize(f.env.Memory, f.indices, rows+1)
	clear(f.indices)
	frame, served := int32(f.frame), f.finder.served
	row := 0
	for ; row < rows && row+served[f.frame] <= rows; f.frame++ {
		row += served[f.frame]
		f.indices[row] = 1
	}
	if row < rows {
		served[f.frame] -= rows - row
	}
	for i, opens := range f.indices {
		frame += opens
		f.indices[i] = frame
	}
	return f.selector.Select(f.results.Columns, f.indices[:rows])
}
