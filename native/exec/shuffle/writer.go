package shuffle

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A run's rows fit in cache where partitions are few, and grow with them so that blocks stay large.
const (
	rowsPerPartition  = 256
	fewestRunRows     = 32 << 10
	mostRunRows       = 1 << 20
	bytesPerPartition = 32 << 10
	mostRunBytes      = 64 << 20
	// mergeFanIn is how many spill files of one level are merged into one of the next.
	mergeFanIn = 32
)

// A writer buffers rows, groups each full buffer by partition and encodes it as a run of blocks. Runs stay
// in memory until it is short, and are merged at the end, so rows keep their order within a partition.
type writer struct {
	env        *exec.Env
	input      exec.Operator
	target     Target
	partitions int
	newRouter  func() Router
	routes     []int32

	encoder *block.Encoder
	buffer  *buffer
	runs    memoryRuns
	files   []fileRun // older than runs
}

// NewWriter returns an operator that writes each row to its partition, and yields none. The input's
// columns after the target's are only for the router, which is made at the first pull as it may read a port.
func NewWriter(env *exec.Env, input exec.Operator, target Target, partitions int, newRouter func() Router) exec.Operator {
	return &writer{
		env: env, input: input, target: target, partitions: partitions, newRouter: newRouter,
		encoder: block.NewEncoder(env.Memory, target.Types, batchLimits(env), target.LZ4Gain),
		runs:    memoryRuns{account: env.Memory.Child()},
	}
}

func (w *writer) Next() *vector.Batch {
	env, spill, route := w.env, w.spill, w.newRouter()
	for batch := env.PullSpillable(w.input, spill); batch != nil; batch = env.PullSpillable(w.input, spill) {
		w.add(batch, route)
	}
	write := func(partition int, encoded []byte) { w.target.write(env, partition, encoded) }
	if len(w.files)+len(w.runs.runs) == 0 {
		w.encodeBuffer(write)
	} else {
		w.flush()
		mergeFiles(env, w.files, w.runs.cursors(), write)
	}
	env.Memory.FreeAll()
	return nil
}

func (w *writer) add(batch *vector.Batch, route Router) {
	w.routes = memory.Resize(w.env.Memory, w.routes, batch.Len)
	route(batch, w.routes)
	payload := &vector.Batch{Columns: batch.Columns[:len(w.target.Types)], Len: batch.Len}
	bytes := payload.Footprint()
	if w.buffer != nil && !w.env.Memory.Fits(w.buffer.appendCost(batch.Len, bytes)) {
		w.spill()
	}
	if w.buffer == nil {
		w.buffer = newBuffer(w.env.Memory.Child(), w.target.Types, w.partitions)
	}
	w.buffer.append(payload, bytes, w.routes)
	if len(w.buffer.routes) >= min(max(w.partitions*rowsPerPartition, fewestRunRows), mostRunRows) ||
		w.buffer.bytes >= int64(min(max(w.partitions*bytesPerPartition, w.env.BatchLimit()), mostRunBytes)) {
		w.flush()
	}
}

// flush turns the buffer into a run in memory, or spills if there is no room for one.
func (w *writer) flush() {
	switch {
	case w.buffer == nil:
	case w.env.Memory.Fits(w.buffer.bytes + int64(w.runs.chunkSize())):
		w.encodeBuffer(w.runs.add())
	default:
		w.spill()
	}
}

func (w *writer) encodeBuffer(to sink) {
	if w.buffer == nil || len(w.buffer.routes) == 0 {
		return
	}
	countRows(w.env, w.buffer.rows())
	columns := w.buffer.group()
	var partition, start int
	emit := func(encoded []byte) { to(partition, encoded) }
	for ; partition < w.partitions; partition++ {
		if end := int(w.buffer.ends[partition]); end > start {
			w.encoder.Encode(columns, start, end, emit)
			start = end
		}
	}
	w.buffer.reset()
}

// spill writes out the runs, and then the buffer straight to a file, so that it needs little memory itself.
func (w *writer) spill() {
	if len(w.runs.runs) > 0 {
		w.addFile(func(to sink) {
			merge(w.env, w.runs.cursors(), to)
			w.runs.reset()
		})
	}
	if w.buffer != nil {
		if len(w.buffer.routes) > 0 {
			w.addFile(w.encodeBuffer)
		}
		w.buffer.account.Close()
		w.buffer = nil
	}
	w.encoder.Release()
}

func (w *writer) addFile(fill func(sink)) {
	w.files = append(w.files, writeFileRun(w.env, 0, fill))
	for len(w.files) >= mergeFanIn {
		first := len(w.files) - mergeFanIn
		level := w.files[first].level
		if w.files[len(w.files)-1].level != level {
			return
		}
		merged := writeFileRun(w.env, level+1, func(to sink) { mergeFiles(w.env, w.files[first:], nil, to) })
		w.files = append(w.files[:first], merged)
	}
}
