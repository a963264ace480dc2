package aggregate

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// seats is how many of an aggregate's first groups have a state of their own. Spark keeps as many objects.
const seats = 128

func init() {
	functions[jvmFunction] = function{buffers: reductionBuffers, spilled: spilledReduction}
}

func registerStates(signature capability.Signature, create func(*memory.Account, Call) states) {
	functions[signature.Name] = function{signature: signature, buffers: reductionBuffers, spilled: spilledReduction, states: create}
}

// spilledReduction has a group's listed rows, its slot, and a piece of the state in that slot.
func spilledReduction(call Call, input []*vector.Type) []*vector.Type {
	arguments := vector.Pick(nil, input, call.Arguments)
	if call.isSpilled {
		return arguments
	}
	return []*vector.Type{vector.Of(vector.Array, vector.Of(vector.Struct, arguments...)), groupType, vector.Of(vector.Binary)}
}

// A reduction gives each group's rows to one state of a reducer, in arrival order, so no spill changes a result.
//
// The first groups have a seat: a slot of their own, which takes their rows as they come. The rows of the others
// are listed, and pass through slot 0 when their group is written. Spilling splits the groups until a large one
// gets a seat, so only its state has to fit in memory.
type reduction struct {
	groups    *groups
	call      Call
	list      *collection
	reducer   reducer
	suspender suspender // or nil

	slots  []int32 // of each group, or 0
	seated int     // how many groups have been offered a seat
	// A batch's steps, and its rows and groups by whether they have a seat.
	steps, seatedRows, listedRows, owners []int32

	queue   *queue
	group   int   // the first that is not wholly queued
	element int32 // likewise
	results vector.Batch
	first   int // the group of the first result

	// A spill has yet to write the state in the slot suspended, from nextPiece on, unless that is 0.
	suspended int32
	nextPiece int
}

func reductionBuffers(g *groups, call Call) (writers []bufferWriter) {
	row := spilledReduction(call, g.spec.Input)[0].Children[0]
	r := &reduction{groups: g, call: call, list: newCollection(g, call, row)}
	r.list.admit = r.feedSeated
	r.reducer, r.suspender = newReducer(g.env, g.variable, call)
	r.queue = newQueue(g.env, g.account, r.reducer, row)
	g.accumulators, g.sized, g.pieced = append(g.accumulators, r), append(g.sized, r), append(g.pieced, r)
	g.spillWriters = append(g.spillWriters, r.list.write, r.writeSlots, r.writeStates)
	for field := range call.Buffer {
		writers = append(writers, func(out *vector.Builder, from, to int) {
			out.AppendBorrowed(r.results.Columns[field].Slice(from-r.first, to-r.first), nil)
		})
	}
	return writers
}

func (r *reduction) grow(capacity int) {
	r.list.grow(capacity)
	r.slots = memory.GrowZeroed(r.groups.account, r.slots, capacity)
}

func (r *reduction) add(in *input) {
	for ; r.groups.firstSlot > 0 && r.seated < min(in.totalGroups, seats); r.seated++ {
		r.slots[r.seated] = int32(r.groups.firstSlot + r.seated)
	}
	if r.call.isSpilled {
		r.resume(in.takeUnless(in.skipped(NoFilter, r.call.Arguments[2]), r.call.Arguments[1:]...))
		r.list.add(in)
		return
	}
	if columns, groups := in.takeUnless(in.skipped(r.call.Filter, r.call.ignoredIfNull()...), r.call.Arguments...); len(groups) > 0 {
		r.list.insert(r.list.pack(columns), groups)
	}
}

// resume takes slots and pieces of their states, which come before any listed row of their groups.
func (r *reduction) resume(columns []*vector.Vector, groups []int32) {
	slots, pieces := columns[0], columns[1]
	for row, group := range groups {
		if r.slots[group] = vector.Values[int32](slots.Leaf())[slots.LeafRow(row)]; r.suspender != nil {
			r.suspender.resume(r.slots[group], vector.Values[vector.View](pieces.Leaf())[pieces.LeafRow(row)].Bytes())
		}
	}
}

// feedSeated reduces the rows whose groups have a seat, and returns the others.
func (r *reduction) feedSeated(values *vector.Vector, groups []int32) (elements *vector.Vector, rows, owners []int32) {
	for _, list := range []*[]int32{&r.steps, &r.seatedRows, &r.listedRows} {
		*list = memory.Resize(r.groups.account, *list, len(groups))
	}
	steps, seatedRows, listedRows, seated := r.steps, r.seatedRows, r.listedRows, 0
	for row, group := range groups {
		slot := *kernel.At(r.slots, group)
		steps[seated], seatedRows[seated], listedRows[row-seated] = slot<<slotShift, int32(row), int32(row)
		seated += kernel.Bit(slot != 0)
	}
	if seated == 0 {
		return values, nil, groups
	}
	arguments := vector.Batch{Columns: values.Children, Len: seated}
	if seated < len(groups) {
		r.queue.reset()
		r.queue.rows.AppendBorrowed(values, seatedRows[:seated])
		arguments.Columns = r.queue.rows.Children
	}
	for from := 0; from < seated; {
		_, taken := r.reducer.reduce(arguments.Slice(from, seated).Columns, steps[from:seated])
		from += taken
	}
	rows = listedRows[:len(groups)-seated]
	r.owners = memory.Resize(r.groups.account, r.owners, len(rows))
	kernel.Gather(r.owners, groups, rows)
	return values, rows, r.owners
}

func (r *reduction) within(from, n, limit int) int {
	if r.list.pieceBytes > 0 { // A state is spilled in a batch of its own.
		if seated := slices.IndexFunc(r.slots[from:from+n], func(slot int32) bool { return slot != 0 }); seated >= 0 {
			n = max(seated, 1)
		}
		return r.list.within(from, n, limit)
	}
	r.list.group()
	for from == r.first+r.results.Len {
		if r.queue.isEmpty() {
			r.fillQueue()
		}
		r.first, r.results = from, r.queue.reduce()
	}
	return min(n, r.first+r.results.Len-from)
}

// fillQueue queues about a batch of rows: those of the next groups, and a blank for each that has none listed.
func (r *reduction) fillQueue() {
	q, list, env := r.queue, r.list, r.groups.env
	copied := r.element
	end := list.fittingEnd(copied, int32(min(list.elements.Len, int(copied)+env.BatchRows)), env.BatchLimit())
	copyRows := func() {
		if copied < r.element {
			q.rows.AppendBorrowed(list.grouped(copied, r.element), nil)
			copied = r.element
		}
	}
	for q.reset(); r.group < r.groups.count && len(q.steps) < env.BatchRows; r.group++ {
		first, last, slot := list.start(r.group), list.ends[r.group], r.slots[r.group]
		if first == last {
			copyRows()
			q.addBlank(slot<<slotShift | int32(opens*kernel.Bit(slot == 0)))
			continue
		}
		if r.element < end {
			q.addSteps(int(min(last, end)-r.element), int32(opens*kernel.Bit(r.element == first)))
		}
		if r.element = min(last, end); r.element < last {
			break
		}
		q.yieldAfterLast()
	}
	copyRows()
}

func (r *reduction) writeSlots(out *vector.Builder, from, to int) {
	copy(vector.Start[int32](out, to-from), r.slots[from:to])
}

func (r *reduction) writeStates(out *vector.Builder, from, to int) {
	if r.suspended = r.slots[from]; r.suspended == 0 {
		out.AppendNulls(to - from)
		return
	}
	r.writeState(out)
}

func (r *reduction) writeState(out *vector.Builder) {
	views := vector.Start[vector.View](out, 1)
	var piece []byte
	if r.suspender != nil {
		piece, r.nextPiece = r.suspender.suspend(r.suspended, r.nextPiece, r.list.pieceBytes, &out.Strings)
	}
	views[0] = vector.ViewOf(piece)
}

func (r *reduction) hasMorePieces() bool { return r.list.hasMorePieces() || r.nextPiece > 0 }

func (r *reduction) writeNextPiece(buffers []*vector.Builder) {
	if r.list.writeNextPiece(buffers); r.nextPiece > 0 {
		vector.Start[int32](buffers[r.list.column+1], 1)[0] = r.suspended
		r.writeState(buffers[r.list.column+2])
	}
}
