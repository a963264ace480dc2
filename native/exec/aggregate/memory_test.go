package aggregate

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const budget = 12 << 20

var (
	text = vector.Of(vector.String)
	blob = vector.Of(vector.Binary)
)

func callOf(function string, argument int, buffer ...*vector.Type) Call {
	return Call{Function: function, Arguments: []int{argument}, Filter: NoFilter, Buffer: buffer}
}

func collecting(function string, argument int, element *vector.Type, buffer ...*vector.Type) Call {
	c := callOf(function, argument, buffer...)
	c.Element = element
	return c
}

func appendLongs(columns []*vector.Builder, values ...int) {
	for i, value := range values {
		columns[i].AppendIntegers([]int64{int64(value)})
	}
}

func padded(number, size int) string { return fmt.Sprint(1_000_000+number, strings.Repeat(".", size)) }

// The rows of a spilled group that carry only more of its elements must leave every other buffer as it is.
func TestLargeGroupsSpillInPieces(t *testing.T) {
	for _, valueType := range []*vector.Type{long, text, vector.DecimalOf(25, 3), vector.Of(vector.Array, text)} {
		for keys := range 2 {
			h := exectest.New(t)
			h.BatchRows = 2
			models := append(modelsOfAnyType(valueType), modelsOfSums(valueType)...)
			spec := &Spec{Input: []*vector.Type{boolean, boolean, valueType}, Keys: []int{0}[:keys]}
			for _, m := range models {
				spec.Calls = append(spec.Calls, m.call)
			}
			rows := vectortest.RandomRows(h.Rand, spec.Input, 1500)
			input := h.Generated(spec.Input, len(rows), 700, func(columns []*vector.Builder, i int) {
				for column, value := range rows[i] {
					columns[column].AppendValue(value)
				}
			})
			h.Pool.SpillThreshold = 1
			if h.RequireRowsInAnyOrder(h.Collect(New(h.Env(), spec, input)), expected(spec, models, rows)); h.Ports.SpillFiles == 0 {
				t.Errorf("%s with %d keys did not spill", valueType, keys)
			}
		}
	}
}

func TestSpillingKeepsASetsOrder(t *testing.T) {
	for _, scala := range []string{"2.12", "2.13"} {
		var results [2][]row
		for threshold := range results {
			h := exectest.New(t)
			h.BatchRows, h.Pool.SpillThreshold = 2, int64(threshold)
			partial := &Spec{Input: []*vector.Type{long, long}, Keys: []int{0}, Calls: []Call{collecting("CollectSet", 1, long, blob)}}
			partial.Calls[0].Options = map[string]string{"scala": scala}
			final := partial.merger()
			final.Calls[0].Buffer = []*vector.Type{vector.Of(vector.Array, long), groupType}
			var parts []row
			for task := range 3 {
				input := h.Generated(partial.Input, 900, 400, func(columns []*vector.Builder, i int) { appendLongs(columns, i%2, (i+task*300)%700*977) })
				parts = append(parts, h.Collect(New(h.Env(), partial, input))...)
			}
			results[threshold] = h.Collect(New(h.Env(), final, h.Source(final.Input, parts)))
		}
		exectest.New(t).RequireRowsInAnyOrder(results[1], results[0])
	}
}

func TestDistinctValuesOfOneGroupTenTimesLargerThanMemory(t *testing.T) {
	const values = 10 * budget / 120
	h, input := exectest.NewWithMemory(t, budget), []*vector.Type{long, text}
	env := h.Env()
	distinct := New(env, &Spec{Input: input, Keys: []int{0, 1}}, h.Generated(input, values*5/4, 4096, func(columns []*vector.Builder, i int) {
		appendLongs(columns, 7)
		columns[1].AppendValue(padded(i%values, 80))
	}))
	counted := New(h.Env(), &Spec{Input: input, Keys: []int{0}, Calls: []Call{callOf("Count", 1, long)}}, distinct)
	h.RequireRows(h.Collect(counted), []row{{int64(7), int64(values)}})
	h.RequireSpilledWithin(env, budget)
}

func TestOneHugeListAmongGroupsThatDoNotFit(t *testing.T) {
	// The list takes a quarter of the memory, and the other groups ten times the memory.
	const rows, every = 10 * budget / 1000, 40
	h := exectest.NewWithMemory(t, budget)
	spec := &Spec{Input: []*vector.Type{long, text}, Keys: []int{0}, Calls: []Call{
		collecting("CollectList", 1, text, vector.Of(vector.Array, text)), callOf("Count", 1, long),
	}}
	env, groups := h.Env(), 0
	op := New(env, spec, h.Generated(spec.Input, rows, 200, func(columns []*vector.Builder, i int) {
		appendLongs(columns, i*kernel.Bit(i%every != 0))
		columns[1].AppendValue(padded(i, 1000))
	}))
	for batch := op.Next(); batch != nil; batch = op.Next() {
		for _, got := range vectortest.Rows(batch) {
			key, want := int(got[0].(int64)), []any{}
			for i := key; i == key || key == 0 && i < rows; i += every {
				want = append(want, padded(i, 1000))
			}
			if groups++; !slices.Equal(got[1].([]any), want) || got[2] != int64(len(want)) {
				t.Fatalf("group %d has %v values, or the wrong ones", key, got[2])
			}
		}
	}
	if h.RequireSpilledWithin(env, budget); groups != rows-(rows-1)/every {
		t.Errorf("%d groups", groups)
	}
}

func TestOneSetWhosePartsDoNotFit(t *testing.T) {
	// The set takes a quarter of the memory, and its parts ten times the memory.
	const distinct, partSize, parts = budget / 4 / 1000, 300, 10 * budget / 1000 / 300
	h := exectest.NewWithMemory(t, budget)
	partial := &Spec{Input: []*vector.Type{text}, Calls: []Call{collecting("CollectSet", 0, text, blob)}}
	final, producer := partial.merger(), exectest.New(t)
	final.Calls[0].Buffer = []*vector.Type{vector.Of(vector.Array, text), groupType}
	env := h.Env()
	got := h.Collect(New(env, final, h.Generated(final.Input, parts, 1, func(columns []*vector.Builder, part int) {
		own := producer.Env()
		defer own.Memory.FreeAll()
		columns[0].Append(New(own, partial, producer.Generated(partial.Input, partSize, partSize, func(columns []*vector.Builder, i int) {
			columns[0].AppendValue(padded((part*partSize+i)%distinct, 1000))
		})).Next().Columns[0], nil)
	})))
	elements := formats(got[0][0].([]any))
	if slices.Sort(elements); len(got) != 1 || len(elements) != distinct || len(slices.Compact(elements)) != distinct {
		t.Errorf("%d rows, and %d elements", len(got), len(elements))
	}
	h.RequireSpilledWithin(env, budget)
}

func TestAPartialListFlushesInSmallBuffers(t *testing.T) {
	const rows = 10 * budget / 1000
	h := exectest.NewWithMemory(t, budget)
	spec := &Spec{Input: []*vector.Type{text}, Flushable: true, Calls: []Call{collecting("CollectList", 0, text, vector.Of(vector.Array, text))}}
	env, seen := h.Env(), 0
	op := New(env, spec, h.Generated(spec.Input, rows, 200, func(columns []*vector.Builder, i int) { columns[0].AppendValue(padded(i, 1000)) }))
	for batch := op.Next(); batch != nil; batch = op.Next() {
		for _, value := range vectortest.Value(batch.Columns[0], 0).([]any) {
			if value != padded(seen, 1000) {
				t.Fatalf("element %d is wrong", seen)
			}
			seen++
		}
	}
	if seen != rows || env.Memory.Peak() > budget {
		t.Errorf("%d elements, in up to %d bytes", seen, env.Memory.Peak())
	}
}

func TestACollectionLargerThanMemoryNamesTheOperator(t *testing.T) {
	for _, c := range []Call{
		collecting("CollectList", 1, text, vector.Of(vector.Array, text)), collecting("CollectSet", 1, text, vector.Of(vector.Array, text), groupType),
	} {
		h := exectest.NewWithMemory(t, budget)
		spec := &Spec{Input: []*vector.Type{long, text}, Keys: []int{0}, Calls: []Call{c}}
		input := h.Generated(spec.Input, 5000, 50, func(columns []*vector.Builder, i int) {
			appendLongs(columns, 1)
			columns[1].AppendValue(padded(i, 10_000))
		})
		var failure *fault.Error
		err := fault.Catch(func() { New(h.NewEnv("hash aggregate", 0), spec, input).Next() })
		if !errors.As(err, &failure) || failure.Code != fault.OutOfMemory || failure.Subject != "hash aggregate" {
			t.Errorf("%s gave %v", c.Function, err)
		}
	}
}

func TestHugeKeysAndValuesComeInBoundedBatches(t *testing.T) {
	const groups, size = 120, 1 << 19
	for _, memory := range []int64{1 << 30, budget} {
		h, list := exectest.NewWithMemory(t, memory), vector.Of(vector.Array, long)
		spec := &Spec{Input: []*vector.Type{text, list}, Keys: []int{0}, Calls: []Call{callOf("Last", 1, list, boolean)}}
		env, seen := h.Env(), map[int64]bool{}
		op := New(env, spec, h.Generated(spec.Input, groups, 1, func(columns []*vector.Builder, i int) {
			columns[0].AppendValue(padded(i, size))
			columns[1].Extend(1)
			columns[1].Fields[0].AppendIntegers(slices.Repeat([]int64{int64(i)}, size/8))
			columns[1].Offsets[1] = size / 8
		}))
		for batch := op.Next(); batch != nil; batch = op.Next() {
			h.RequireBounded(batch)
			for i, end := range batch.Columns[1].Offsets[1:] {
				last := vector.IntegerAt(batch.Columns[1].Children[0], int(end-1))
				if seen[last] = true; vectortest.Value(batch.Columns[0], i) != padded(int(last), size) || int(end) != (i+1)*size/8 {
					t.Fatalf("group %d is wrong", last)
				}
			}
		}
		if len(seen) != groups {
			t.Errorf("%d groups", len(seen))
		}
		if memory == budget {
			h.RequireSpilledWithin(env, budget)
		}
	}
}

func TestGroupsThatAreDrainingGiveUpTheirMemory(t *testing.T) {
	const keys = 400_000
	h := exectest.New(t)
	spec := &Spec{Input: []*vector.Type{long}, Keys: []int{0}, Calls: []Call{callOf("Count", 0, long)}}
	env := h.Env()
	op := New(env, spec, h.Generated(spec.Input, keys, 4096, func(columns []*vector.Builder, i int) { appendLongs(columns, i) }))
	seen := op.Next().Len
	h.Pool.Spill(math.MaxInt32)
	if seen += op.Next().Len; env.Memory.Used() > 1<<20 {
		t.Errorf("it holds %d bytes", env.Memory.Used())
	}
	if groups, rows := countGroups(op); groups != rows || seen+int(groups) != keys {
		t.Errorf("%d groups of %d rows after %d", groups, rows, seen)
	}
}

func TestAWidePivotSpills(t *testing.T) {
	const slots, groups = 500, 10 * budget / 500 / 9
	h := exectest.NewWithMemory(t, budget)
	c := Call{Function: "PivotFirst", Arguments: []int{1, 2}, Filter: NoFilter, Buffer: slices.Repeat([]*vector.Type{long}, slots)}
	for slot := range slots {
		c.List = append(c.List, int64(-slot))
	}
	spec := &Spec{Input: []*vector.Type{long, long, long}, Keys: []int{0}, Calls: []Call{c}}
	env, seen := h.Env(), 0
	op := New(env, spec, h.Generated(spec.Input, 2*groups, 4096, func(columns []*vector.Builder, i int) { appendLongs(columns, i%groups, -(i % slots), i) }))
	for batch := op.Next(); batch != nil; batch = op.Next() {
		h.RequireBounded(batch)
		for i, key := range vector.Values[int64](batch.Columns[0]) {
			for _, value := range []int64{key, key + groups} {
				if got := vectortest.Value(batch.Columns[1+value%slots], i); got != value || !batch.Columns[1+(value+1)%slots].IsNull(i) {
					t.Fatalf("group %d has %v for %d, or a value beside it", key, got, value)
				}
			}
		}
		seen += batch.Len
	}
	if h.RequireSpilledWithin(env, budget); seen != groups {
		t.Errorf("%d groups", seen)
	}
}
