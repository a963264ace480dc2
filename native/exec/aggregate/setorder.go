package aggregate

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/unsaferow"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/sparkhash"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A setOrder puts distinct elements in the order of the mutable.HashSet in which Spark collects them.
//
// Scala 2.13 chains: its order is that of the buckets, then of the hashes, then of arrival. Scala 2.12 probes
// linearly, so its order depends on the whole history of the table, which is replayed here.
type setOrder struct {
	env      *exec.Env
	account  *memory.Account
	probes   bool
	catalyst string // numbers the expression that hashes a decimal

	serialized, answers *vector.Builder
	undecided           []int32
	sorting             []uint64
	table, outgrown     []int32
}

func newSetOrder(env *exec.Env, account *memory.Account, options map[string]string) *setOrder {
	return &setOrder{
		env: env, account: account, probes: options["scala"] == "2.12", catalyst: options["catalyst"],
		serialized: vector.NewBuilder(account, nestedKey), answers: vector.NewBuilder(account, groupType),
	}
}

// hash sets hashes to those of a flat vector of any length.
func (o *setOrder) hash(hashes []int32, elements *vector.Vector) {
	for from := 0; from < elements.Len; {
		o.env.CheckCancelled()
		part := elements.Slice(from, min(from+o.env.BatchRows, elements.Len))
		if part.Type.Kind.IsNested() {
			unsaferow.Encode(o.serialized, part.Slice(0, vector.RowsWithin([]*vector.Vector{part}, part.Len, o.env.BatchLimit()/4)))
			part = &o.serialized.Vector
		}
		o.hashPart(hashes[from:from+part.Len], part)
		from += part.Len
	}
}

func (o *setOrder) hashPart(hashes []int32, values *vector.Vector) {
	if values.Type.Kind != vector.Decimal {
		for row := range hashes {
			hashes[row] = sparkhash.Scala(values, row, o.probes)
		}
		return
	}
	o.undecided = memory.Resize(o.account, o.undecided, len(hashes))
	undecided := o.undecided[:0]
	for row := range hashes {
		var known bool
		if hashes[row], known = sparkhash.ScalaDecimal(vector.DecimalAt(values, row), values.Type.Scale); !known {
			undecided = append(undecided, int32(row))
		}
	}
	for len(undecided) > 0 {
		answers := o.askSpark(rowsOf(values, undecided))
		kernel.Scatter(hashes, answers, undecided[:len(answers)])
		undecided = undecided[len(answers):]
	}
}

// askSpark returns the hashes of the first decimals, as a rule of all.
func (o *setOrder) askSpark(decimals *vector.Vector) (hashes []int32) {
	expression, err := strconv.Atoi(o.catalyst)
	fault.Check(err)
	o.answers.Reset()
	o.env.Host.Evaluate(expression, &vector.Batch{Columns: []*vector.Vector{decimals}, Len: decimals.Len}, o.answers)
	o.env.Node[exec.Upcalls]++
	o.env.Node[exec.DeferredRows] += int64(o.answers.Len)
	for _, failure := range o.answers.Failures {
		fault.Check(failure)
	}
	return vector.Values[int32](&o.answers.Vector)
}

// arrange reorders the elements of one set, which ascend and index hashes. If Scala chains, its table has
// 2^bucketBits buckets, and at least 16.
func (o *setOrder) arrange(elements, hashes []int32, bucketBits int) {
	switch {
	case len(elements) < 2:
	case o.probes:
		o.replayProbes(elements, hashes)
	default:
		o.sortByBucket(elements, hashes, max(4, bucketBits))
	}
}

func (o *setOrder) sortByBucket(elements, hashes []int32, bucketBits int) {
	o.sorting = memory.Resize(o.account, o.sorting, len(elements))
	for i, element := range elements {
		hash := uint32(hashes[element])
		rank := bits.RotateLeft32(hash^hash>>16^1<<31, -bucketBits) // the bucket, then the rest with its sign
		o.sorting[i] = uint64(rank)<<32 | uint64(element)
	}
	slices.Sort(o.sorting)
	for i, entry := range o.sorting {
		elements[i] = int32(entry)
	}
}

const vacant = -1

// replayProbes fills a table of 32 slots that doubles when it is 45% full, taking over the slots in order.
func (o *setOrder) replayProbes(elements, hashes []int32) {
	o.table = o.vacantTable(o.table, 32)
	for i, element := range elements {
		if o.place(element, hashes); i+1 < len(o.table)*45/100 {
			continue
		}
		o.table, o.outgrown = o.vacantTable(o.outgrown, 2*len(o.table)), o.table
		for _, moved := range o.outgrown {
			if moved != vacant {
				o.place(moved, hashes)
			}
		}
	}
	copy(elements, slices.DeleteFunc(o.table, func(element int32) bool { return element == vacant }))
}

func (o *setOrder) vacantTable(old []int32, slots int) []int32 {
	table := memory.Resize(o.account, old, slots)
	kernel.Fill(table, vacant)
	return table
}

func (o *setOrder) place(element int32, hashes []int32) {
	const multiplier = 0x9e3775cd
	mask := uint32(len(o.table) - 1)
	slotBits, mixed := bits.Len32(mask), bits.ReverseBytes32(uint32(hashes[element])*multiplier)*multiplier
	slot := bits.RotateLeft32(mixed, -slotBits) >> (32 - slotBits)
	for o.table[slot] != vacant {
		slot = (slot + 1) & mask
	}
	o.table[slot] = element
}
