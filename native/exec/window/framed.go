package window

import (
	"slices"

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
	// The operator can spill while it waits for input, and while its output is in use.
	spillPulling, spillYielding func()

	// The rows still to yield are those that wait, and then those of current from used on.
	waiting *queue
	current *vector.Batch
	used    int

	// The finder's frames serve ready more rows. Results has a row for some of those frames, and each slider's
	// buffers go on from there.
	ready        int
	oneRowEach   bool
	buffers      []*vector.Batch
	results      vector.Batch
	first, frame int   // the finder's frame that results begins with, and the row of results to use next
	sizes        []int // of the rows of results, if they differ in size and may be repeated

	indices  []int32
	selector *vector.Selector
	out      vector.Batch
}

func newFramed(env *exec.Env, spec *Spec, frame Frame, sliders []*aggregate.Slider, input exec.Operator) *framed {
	f := &framed{
		source: source{input, spec.Partition}, env: env, sliders: sliders, waiting: newQueue(env, spec.Input),
		finder: newFinder(env, spec, frame), buffers: make([]*vector.Batch, len(sliders)), selector: vector.NewSelector(env.Memory),
	}
	f.spillPulling, f.spillYielding = func() { f.spill(false) }, func() { f.spill(true) }
	return f
}

func (f *framed) spill(outputInUse bool) {
	if f.waiting.isWorthSpilling() {
		f.waiting.spill()
	}
	f.finder.spill()
	for _, slider := range f.sliders {
		slider.Spill(outputInUse)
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
	if f.frame == f.results.Len {
		f.nextResults()
	}
	rows := f.takeRows(f.rowsInHand())
	f.out = vector.Batch{Columns: append(append(f.out.Columns[:0], rows.Columns...), f.takeResults(rows.Len)...), Len: rows.Len}
	f.env.Memory.AllowSpill(f.spillYielding)
	return &f.out
}

func (f *framed) pull() {
	if f.current != nil && f.used < f.current.Len {
		f.waiting.add(f.current.Slice(f.used, f.current.Len))
	}
	if start, end, isKnown := f.finder.foldAhead(); isKnown {
		for _, slider := range f.sliders {
			slider.Fold(start, end)
		}
	}
	if f.current, f.used = f.env.PullSpillable(f.input, f.spillPulling), 0; f.current == nil {
		f.finder.ended = true
		return
	}
	// The arrays of the finder and the sliders may double.
	if !f.env.Memory.Fits(2*(f.env.Memory.Used()-f.waiting.account.Used()) + f.hugeValueCost()) {
		f.spill(false)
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

// hugeValueCost bounds the sliders' copies of the current batch. It measures only a batch of few rows, as one with
// huge values is.
func (f *framed) hugeValueCost() int64 {
	const fewRows = 256
	if f.current.Len > fewRows {
		return 0
	}
	return int64(len(f.sliders)) * f.current.Footprint()
}

// compute reports whether more rows have their frames, and moves the sliders over those.
func (f *framed) compute() bool {
	if f.ready = f.finder.find(); f.ready == 0 {
		return false
	}
	for _, slider := range f.sliders {
		slider.Slide(f.finder.starts, f.finder.ends)
	}
	f.oneRowEach, f.first, f.frame, f.results.Len = f.ready == len(f.finder.starts), 0, 0, 0
	return true
}

// nextResults takes the frames for which every slider has buffers.
func (f *framed) nextResults() {
	n := len(f.finder.starts)
	for i, slider := range f.sliders {
		if f.buffers[i] == nil {
			f.buffers[i] = slider.Next()
		}
		n = min(n, f.buffers[i].Len)
	}
	f.first, f.frame, f.results = f.first+f.results.Len, 0, vector.Batch{Columns: f.results.Columns[:0], Len: n}
	for i, buffers := range f.buffers {
		f.results.Columns, f.buffers[i] = append(f.results.Columns, buffers.Slice(0, n).Columns...), nil
		if n < buffers.Len {
			f.buffers[i] = buffers.Slice(n, buffers.Len)
		}
	}
	f.sizes = f.sizes[:0]
	if f.oneRowEach || !slices.ContainsFunc(f.results.Columns, func(v *vector.Vector) bool { return v.Type.Kind.IsVariable() }) {
		return
	}
	f.sizes = memory.Resize(f.env.Memory, f.sizes, n)
	clear(f.sizes)
	for _, column := range f.results.Columns {
		column.AddRowFootprints(f.sizes)
	}
}

// rowsInHand returns how many more rows results serves within a batch's bytes, and at least one.
func (f *framed) rowsInHand() (rows int) {
	if f.oneRowEach {
		return f.results.Len - f.frame
	}
	if len(f.sizes) == 0 && f.first+f.results.Len == len(f.finder.starts) {
		return f.ready
	}
	room := f.env.BatchLimit()
	for frame := f.frame; frame < f.results.Len && rows < vector.MaxRows; frame++ {
		served, size := f.finder.served[f.first+frame], 1
		if len(f.sizes) > 0 {
			size = f.sizes[frame]
		}
		if served*size > room {
			return max(rows+room/size, 1)
		}
		rows, room = rows+served, room-served*size
	}
	return rows
}

func (f *framed) takeRows(limit int) *vector.Batch {
	if f.waiting.rows > 0 {
		return f.waiting.take(min(limit, f.env.BatchRows))
	}
	from := f.used
	f.used = min(from+limit, f.current.Len)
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
	frame, served := int32(f.frame), f.finder.served[f.first:]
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
