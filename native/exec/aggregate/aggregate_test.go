package aggregate

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type row = vectortest.Row

var (
	boolean = vector.Of(vector.Bool)
	long    = vector.Of(vector.Int64)
	double  = vector.Of(vector.Float64)
)

// A model is a call over column 2 with the buffer that it must give for a group's values.
type model struct {
	call   Call
	buffer func(values []any) row
}

func call(function string, options map[string]string, buffer ...*vector.Type) Call {
	return Call{Function: function, Arguments: []int{2}, Filter: NoFilter, Buffer: buffer, Options: options}
}

func nonNull(values []any) []any {
	return slices.DeleteFunc(slices.Clone(values), func(value any) bool { return value == nil })
}

func modelsOfAnyType(t *vector.Type) []model {
	end := func(values []any, position int) row {
		if len(values) == 0 {
			return row{nil, false}
		}
		return row{values[(position+len(values))%len(values)], true}
	}
	extreme := func(pick func([]any, func(a, b any) int) any) func([]any) row {
		return func(values []any) row {
			if values = nonNull(values); len(values) == 0 {
				return row{nil}
			}
			return row{pick(values, rowkeytest.CompareValues)}
		}
	}
	ignoreNulls := map[string]string{"ignoreNulls": "true"}
	models := []model{
		{call("Count", nil, long), func(values []any) row { return row{int64(len(nonNull(values)))} }},
		{call("First", nil, t, boolean), func(values []any) row { return end(values, 0) }},
		{call("Last", nil, t, boolean), func(values []any) row { return end(values, -1) }},
		{call("First", ignoreNulls, t, boolean), func(values []any) row { return end(nonNull(values), 0) }},
		{call("Last", ignoreNulls, t, boolean), func(values []any) row { return end(nonNull(values), -1) }},
	}
	list := call("CollectList", nil, vector.Of(vector.Array, t))
	list.Element = t
	models = append(models, model{list, func(values []any) row { return row{append([]any{}, nonNull(values)...)} }})
	if t.Kind == vector.Map {
		return models
	}
	if slices.Contains([]vector.Kind{vector.Int8, vector.Int16, vector.Int32, vector.Int64}, t.Kind) {
		models = append(models, modelOfBits("BitAndAgg", t, func(a, b int64) int64 { return a & b }),
			modelOfBits("BitOrAgg", t, func(a, b int64) int64 { return a | b }),
			modelOfBits("BitXorAgg", t, func(a, b int64) int64 { return a ^ b }))
	}
	return append(models, model{call("Min", nil, t), extreme(slices.MinFunc)}, model{call("Max", nil, t), extreme(slices.MaxFunc)})
}

func modelOfBits(function string, t *vector.Type, combine func(a, b int64) int64) model {
	return model{call(function, nil, t), func(values []any) row {
		var result any
		for _, value := range nonNull(values) {
			if result != nil {
				value = combine(result.(int64), value.(int64))
			}
			result = value
		}
		return row{result}
	}}
}

func modelsOfSums(t *vector.Type) []model {
	total := func(values []any) (sum kernel.Int128) {
		for _, value := range nonNull(values) {
			if narrow, ok := value.(int64); ok {
				value = kernel.Widen(narrow)
			}
			sum = sum.Add(value.(kernel.Int128))
		}
		return sum
	}
	count := func(values []any) int64 { return int64(len(nonNull(values))) }
	switch {
	case t.Kind == vector.Decimal && t.Precision <= 28:
		wider := vector.DecimalOf(t.Precision+10, t.Scale)
		return []model{
			{call("Sum", nil, wider, boolean), func(values []any) row { return row{total(values), count(values) == 0} }},
			{call("Average", nil, wider, long), func(values []any) row { return row{total(values), count(values)} }},
		}
	case t.Kind == vector.Int16:
		return []model{{call("Average", nil, double, long), func(values []any) row {
			return row{float64(int64(total(values).Lo)), count(values)}
		}}}
	case t.Kind == vector.Int64:
		return []model{{call("Sum", map[string]string{"evalMode": "LEGACY"}, long), func(values []any) row {
			if count(values) == 0 {
				return row{nil}
			}
			return row{int64(total(values).Lo)}
		}}}
	}
	return nil
}

func expected(spec *Spec, models []model, rows []row) (out []row) {
	byKey := map[string][]row{}
	if len(spec.Keys) == 0 {
		byKey[vectortest.Format(row{})] = nil
	}
	for _, r := range rows {
		key := vectortest.Format(r[:len(spec.Keys)])
		byKey[key] = append(byKey[key], r)
	}
	for _, members := range byKey {
		var result row
		if len(members) > 0 {
			result = slices.Clone(members[0][:len(spec.Keys)])
		}
		for _, m := range models {
			var values []any
			for _, r := range members {
				if m.call.Filter == NoFilter || r[m.call.Filter] == true {
					values = append(values, r[2])
				}
			}
			result = append(result, m.buffer(values)...)
		}
		out = append(out, result)
	}
	return out
}

func TestBuffersEqualTheModelInOneStepAndInTwo(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, valueType := range append(vectortest.Types(), vector.DecimalOf(25, 3)) {
			models := append(modelsOfAnyType(valueType), modelsOfSums(valueType)...)
			for _, m := range models {
				m.call.Filter = 3
				models = append(models, m)
			}
			for keys, count := range []int{h.Rand.IntN(2) * 100, 300, 300} {
				spec := &Spec{Input: []*vector.Type{vector.Of(vector.Int8), vector.Of(vector.String), valueType, boolean}, Keys: exec.Columns(0, keys)}
				for _, m := range models {
					spec.Calls = append(spec.Calls, m.call)
				}
				rows := vectortest.RandomRows(h.Rand, spec.Input, count)
				want := expected(spec, models, rows)
				h.RequireRowsInAnyOrder(h.Collect(New(h.Env(), spec, h.Source(spec.Input, rows))), want)
				spec.Flushable = true
				h.RequireRowsInAnyOrder(h.Collect(New(h.Env(), spec.merger(), New(h.Env(), spec, h.Source(spec.Input, rows)))), want)
			}
		}
		if spilled := h.Ports.SpillFiles > 0; spilled != (h.Pool.SpillThreshold > 0) {
			h.Fatalf("spilled: %t", spilled)
		}
	})
}

func sumOf(h *exectest.Harness, c Call, t *vector.Type, values ...any) (buffer row, err error) {
	spec := &Spec{Input: []*vector.Type{long, long, t}, Keys: []int{0}, Calls: []Call{c}}
	var rows []row
	for _, value := range values {
		rows = append(rows, row{1, 1, value})
	}
	err = fault.Catch(func() {
		buffer = h.Collect(New(h.Env(), spec.merger(), New(h.Env(), spec, h.Source(spec.Input, rows))))[0][1:]
	})
	return buffer, err
}

func TestOverflowFollowsTheMode(t *testing.T) {
	h := exectest.New(t)
	mode := func(name string) map[string]string { return map[string]string{"evalMode": name} }
	var failure *fault.Error
	if _, err := sumOf(h, call("Sum", mode("ANSI"), long), long, math.MaxInt64, 1); !errors.As(err, &failure) || failure.Code != fault.SumOverflow {
		t.Errorf("ANSI overflow gave %v", err)
	}
	if buffer, err := sumOf(h, call("Sum", mode("TRY"), long, boolean), long, math.MaxInt64, 1); err != nil || buffer[0] != nil || buffer[1] != false {
		t.Errorf("try_sum gave %v, %v", buffer, err)
	}
	wide := vector.DecimalOf(38, 0)
	nines, _ := new(big.Int).SetString("99999999999999999999999999999999999999", 10)
	largest := kernel.Int128{Lo: nines.Uint64(), Hi: new(big.Int).Rsh(nines, 64).Int64()}
	for _, values := range [][]any{{largest, 1}, {largest, largest, largest, largest}} {
		if buffer, err := sumOf(h, call("Sum", mode("ANSI"), wide, boolean), wide, values...); err != nil || buffer[0] != nil || buffer[1] != false {
			t.Errorf("the sum of %v gave %v, %v", values, buffer, err)
		}
	}
}

// distinctRows yields each key twice, far apart.
type distinctRows struct {
	keys      *vector.Builder
	next, end int64
}

func (d *distinctRows) Next() *vector.Batch {
	if d.next == 2*d.end {
		return nil
	}
	keys := vector.Start[int64](d.keys, 4096)
	for i := range keys {
		keys[i] = d.next % d.end * 977
		d.next++
	}
	return &vector.Batch{Columns: []*vector.Vector{&d.keys.Vector}, Len: len(keys)}
}

func countGroups(op exec.Operator) (groups, rows int64) {
	for batch := op.Next(); batch != nil; batch = op.Next() {
		groups += int64(batch.Len)
		rows += int64(kernel.Sum(vector.Values[int64](batch.Columns[1])).Lo)
	}
	return groups, rows
}

func TestManyGroupsAreBypassedOrSpilled(t *testing.T) {
	const keys = 2 * trialRows
	for _, flushable := range []bool{true, false} {
		h := exectest.NewWithMemory(t, map[bool]int64{true: 1 << 30, false: 8 << 20}[flushable])
		spec := &Spec{Input: []*vector.Type{long}, Keys: []int{0}, Flushable: flushable,
			Calls: []Call{{Function: "Count", Arguments: []int{0}, Filter: NoFilter, Buffer: []*vector.Type{long}}}}
		groups, rows := countGroups(New(h.Env(), spec, &distinctRows{keys: vector.NewBuilder(h.Env().Memory, long), end: keys}))
		if want := map[bool]int64{true: 2 * keys, false: keys}[flushable]; groups != want || rows != 2*keys || (h.Ports.SpillFiles > 0) == flushable {
			t.Errorf("flushable %t: %d groups of %d rows, %d spill files", flushable, groups, rows, h.Ports.SpillFiles)
		}
	}
}
