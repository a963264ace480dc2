package aggregate

import (
	"strconv"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	arguments := []capability.Kinds{capability.Any, capability.Numbers | capability.Bool}
	register(capability.Signature{Name: "PivotFirst", Arguments: arguments}, func(g *groups, call Call) (writers []bufferWriter) {
		p := &pivot{groups: g, call: call, slots: len(call.Buffer), width: call.Buffer[0].Kind.Width(), nullSlot: noSlot}
		if call.Buffer[0].MayBeWide() {
			p.width = 16
		}
		if slot, err := strconv.Atoi(call.Options["nullSlot"]); err == nil {
			p.nullSlot = int32(slot)
		}
		g.accumulators = append(g.accumulators, p)
		for slot := range p.slots {
			writers = append(writers, func(out *vector.Builder, from, to int) { p.write(out, slot, from, to) })
		}
		return writers
	})
}

const noSlot = -1

// A pivot has a slot for each of a list of keys, which holds the last value with that key that was not null.
// Its arguments are the key and the value. A null in the list matches nothing.
type pivot struct {
	groups       *groups
	call         Call
	slots, width int
	nullSlot     int32 // takes the null key

	// These have a cell for each slot of each group.
	values []byte
	isSet  []bool

	index    *hashtable.Index
	prober   *hashtable.Prober
	rowSlots []int32
}

func (p *pivot) grow(capacity int) {
	p.values = memory.GrowZeroed(p.groups.account, p.values, capacity*p.slots*p.width)
	p.isSet = memory.GrowZeroed(p.groups.account, p.isSet, capacity*p.slots)
}

func (p *pivot) add(in *input) {
	p.rowSlots = memory.Resize(in.account, p.rowSlots, in.batch.Len)
	if !p.call.Merge {
		p.findSlots(in.batch.Columns[p.call.Arguments[0]])
		p.store(in, p.call.Arguments[1])
		return
	}
	for slot, column := range p.call.Arguments {
		kernel.Fill(p.rowSlots, int32(slot))
		p.store(in, column)
	}
}

func (p *pivot) findSlots(keys *vector.Vector) {
	if account := p.groups.account; p.index == nil {
		listed := vector.NewBuilder(account, keys.Type)
		for _, key := range p.call.List {
			listed.AppendValue(key)
		}
		p.index = hashtable.NewIndex(account, &vector.Batch{Columns: []*vector.Vector{&listed.Vector}, Len: listed.Len}, p.groups.env.CheckCancelled)
		p.prober = p.index.NewProber(account)
	}
	kernel.Fill(p.rowSlots, noSlot)
	for row, null := range keys.Nulls {
		if null {
			p.rowSlots[row] = p.nullSlot
		}
	}
	rows, ids := p.prober.Find(&vector.Batch{Columns: []*vector.Vector{keys}, Len: keys.Len})
	for i, row := range rows {
		p.rowSlots[row] = p.index.RowsOf(ids[i])[0]
	}
}

func (p *pivot) store(in *input, column int) {
	values, skip := in.batch.Columns[column], in.skipped(p.call.Filter, column)
	leaf := values.Leaf()
	for row, slot := range p.rowSlots {
		if slot == noSlot || skip != nil && skip[row] {
			continue
		}
		cell, at := int(in.groups[row])*p.slots+int(slot), values.LeafRow(row)
		if p.isSet[cell] = true; p.width == 16 {
			memory.Cast[kernel.Int128](p.values)[cell] = vector.DecimalAt(leaf, at)
		} else {
			copy(p.values[cell*p.width:], leaf.Data[at*p.width:][:p.width])
		}
	}
}

func (p *pivot) write(out *vector.Builder, slot, from, to int) {
	if p.width == 16 {
		out.Widen()
	}
	out.Extend(to - from)
	nulls := out.WritableNulls()
	for i := range nulls {
		cell := (from+i)*p.slots + slot
		nulls[i] = !p.isSet[cell]
		copy(out.Data[i*p.width:], p.values[cell*p.width:][:p.width])
	}
}
