package window

import (
	"bytes"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A finder turns rows into frames, as soon as it has seen enough of them. As in Spark, neither end of the
// frame ever moves back, even where an edge's value does: past an overflow, or a change of the clocks.
type finder struct {
	account *memory.Account
	frame   Frame
	// starts[i]:ends[i] is a frame that find found, for the next served[i] rows.
	starts, ends, served []int
	// ended says that no more rows will come.
	ended bool

	partitions, peers          *boundaries // peers is nil but for a range frame
	opensPartition, opensPeers *tape.Tape[bool]
	values                     *edgeValues // nil unless an edge is by value

	row int // the first with no frame yet
	// Row's partition is start:end, or goes on if it is not closed. Its peers reach at least to peersEnd.
	start, end, peersEnd int
	closed               bool
	low, high            int // the last range frame
	failure              error
	firsts               []int32
}

func newFinder(env *exec.Env, spec *Spec, frame Frame) *finder {
	account, mostFrames := env.Memory, 2*env.BatchRows
	f := &finder{
		account: account, frame: frame, partitions: newBoundaries(account, spec.Input, spec.Partition), closed: true,
		opensPartition: tape.New[bool](env, 0), opensPeers: tape.New[bool](env, 0),
	}
	for _, list := range []*[]int{&f.starts, &f.ends, &f.served} {
		*list = memory.Make[int](account, mostFrames)[:0:mostFrames]
	}
	if frame.Range && !f.isWholePartition() {
		f.peers = newBoundaries(account, spec.Input, spec.orderColumns())
	}
	if frame.Lower.ByValue || frame.Upper.ByValue {
		f.values = newEdgeValues(env, spec)
	}
	return f
}

func (f *finder) isAnchored() bool { return f.frame.Lower.Offset == UnboundedPreceding }

func (f *finder) isWholePartition() bool {
	return f.isAnchored() && f.frame.Upper.Offset == UnboundedFollowing
}

// add takes the next rows, once find has found nothing.
func (f *finder) add(batch *vector.Batch) {
	opens := f.opensPartition.Extend(batch.Len, f.end)
	clear(opens)
	f.partitions.mark(batch, opens)
	if f.peers != nil {
		opensPeers := f.opensPeers.Extend(batch.Len, f.peersEnd)
		copy(opensPeers, opens)
		f.peers.mark(batch, opensPeers)
	}
	if f.values != nil {
		f.values.add(batch, f.firstCompared(), f.row)
	}
}

// firstCompared returns the first row whose key an edge may yet be compared with.
func (f *finder) firstCompared() int {
	if f.frame.Lower.ByValue {
		return f.low
	}
	return f.high
}

// spill moves what is known of the waiting rows to disk. The marks of partitions never span more than a batch.
func (f *finder) spill() {
	if f.peers != nil {
		f.opensPeers.Spill(f.peersEnd)
	}
	if f.values != nil {
		f.values.spill(f.firstCompared(), f.row)
	}
}

// foldAhead returns rows that the next frame is sure to begin with, once find has found nothing.
// A slider that has folded them need not hold them.
func (f *finder) foldAhead() (start, end int, isKnown bool) {
	if end = f.end; f.frame.Upper.ByValue {
		end = f.high
	}
	return f.start, end, f.row < f.end && f.isAnchored()
}

// find replaces the frames with the next ones, and returns how many rows those serve.
func (f *finder) find() int {
	f.starts, f.ends, f.served = f.starts[:0], f.ends[:0], f.served[:0]
	first := f.row
	for f.row < f.opensPartition.End() && f.hasRoom() && f.failure == nil {
		if f.closed && f.row == f.end {
			if f.values == nil && f.findInWholePartitions() {
				continue
			}
			f.start, f.end, f.low, f.high, f.closed = f.row, f.row+1, f.row, f.row, false
		}
		if !f.closed {
			f.end = nextMark(f.opensPartition, f.end)
			f.closed = f.end < f.opensPartition.End() || f.ended
		}
		switch {
		case f.isWholePartition():
			if f.closed {
				f.emit(f.start, f.end, f.end-f.row)
			}
		case f.frame.Range:
			f.findByRange()
		default:
			f.findByRows()
		}
		if !f.closed {
			break
		}
	}
	if f.row == first {
		fault.Check(f.failure)
	}
	return f.row - first
}

// nextMark returns the first marked position at or after from, or else the end.
func nextMark(marks *tape.Tape[bool], from int) int {
	for end := marks.End(); from < end; {
		piece := marks.Piece(tape.Lower, from, end)
		if piece[0] {
			return from
		}
		if distance := bytes.IndexByte(memory.Cast[byte](piece), 1); distance >= 0 {
			return from + distance
		}
		from += len(piece)
	}
	return from
}

func (f *finder) hasRoom() bool { return len(f.starts) < cap(f.starts) }

func (f *finder) emit(start, end, rows int) {
	f.starts, f.ends, f.served = append(f.starts, start), append(f.ends, end), append(f.served, rows)
	f.row += rows
}

// findByRows leaves served unset, which is not read when each frame serves one row.
func (f *finder) findByRows() {
	lower, upper, start, end := f.frame.Lower.Offset, f.frame.Upper.Offset, f.start, f.end
	known := end
	if !f.closed {
		known -= max(upper, 0)
	}
	found := len(f.starts)
	n := max(min(known-f.row, cap(f.starts)-found), 0)
	f.starts, f.ends = f.starts[:found+n], f.ends[:found+n]
	starts, ends, row := f.starts[found:], f.ends[found:], f.row
	for i := range starts {
		high := min(max(row+i+upper+1, start), end)
		starts[i], ends[i] = min(max(row+i+lower, start), high), high
	}
	f.row += n
}

// findByRange finds one frame for each set of peers.
func (f *finder) findByRange() {
	for f.row < f.end && f.hasRoom() {
		f.peersEnd = nextMark(f.opensPeers, max(f.peersEnd, f.row+1))
		switch upper := f.frame.Upper; {
		case upper.ByValue:
			f.high, f.failure = f.values.upper.advance(f.row, f.high, f.end)
		case upper.Offset == UnboundedFollowing:
			f.high = f.end
		default:
			f.high = f.peersEnd
		}
		if f.failure != nil || !f.closed && max(f.high, f.peersEnd) == f.end {
			return
		}
		switch lower := f.frame.Lower; {
		case lower.ByValue:
			if f.low, f.failure = f.values.lower.advance(f.row, f.low, f.high); f.failure != nil {
				return
			}
		case lower.Offset != UnboundedPreceding:
			f.low = min(f.row, f.high)
		}
		f.emit(f.low, f.high, f.peersEnd-f.row)
	}
}
