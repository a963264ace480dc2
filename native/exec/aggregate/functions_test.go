package aggregate

import (
	"math"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// inTwoSteps groups by column 0, and gives each group's rows with the buffer that a merge of flushed parts yields.
func inTwoSteps(h *exectest.Harness, input []*vector.Type, rows []row, c Call, last []*vector.Type, check func(members []row, buffer row)) {
	partial := &Spec{Input: input, Keys: []int{0}, Calls: []Call{c}, Flushable: true}
	final := partial.merger()
	final.Calls[0].Buffer = last
	members := map[any][]row{}
	for _, r := range rows {
		members[r[0]] = append(members[r[0]], r)
	}
	results := h.Collect(New(h.Env(), final, New(h.Env(), partial, h.Source(input, rows))))
	if len(results) != len(members) {
		h.Fatalf("%s: %d groups, want %d", c.Function, len(results), len(members))
	}
	for _, result := range results {
		check(members[result[0]], result[1:])
	}
}

func keyedRows(h *exectest.Harness, types ...*vector.Type) ([]*vector.Type, []row) {
	input := append([]*vector.Type{long}, types...)
	rows := vectortest.RandomRows(h.Rand, input, 400)
	for _, r := range rows {
		r[0] = h.Rand.Int64N(12)
	}
	return input, rows
}

func column(rows []row, position int) (values []any) {
	for _, r := range rows {
		values = append(values, r[position])
	}
	return values
}

func formats(values []any) (texts []string) {
	for _, value := range values {
		texts = append(texts, vectortest.Format(value))
	}
	return texts
}

func distinctAsInScala(values []any) (set []any) {
	for _, value := range values {
		isSame := func(other any) bool {
			if _, isFloat := value.(float64); isFloat {
				return value == other
			}
			return vectortest.Format(value) == vectortest.Format(other)
		}
		if !slices.ContainsFunc(set, isSame) {
			set = append(set, value)
		}
	}
	return set
}

func TestCollectionsPassThroughSerializedBuffers(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, element := range vectortest.Types() {
			input, rows := keyedRows(h, element)
			c := Call{Function: "CollectList", Arguments: []int{1}, Filter: NoFilter, Element: element, Buffer: []*vector.Type{vector.Of(vector.Binary)}}
			result := vector.Of(vector.Array, element)
			inTwoSteps(h, input, rows, c, []*vector.Type{result}, func(members []row, buffer row) {
				if got, want := formats(buffer[0].([]any)), formats(nonNull(column(members, 1))); !slices.Equal(got, want) {
					h.Fatalf("list of %s: got %v, want %v", element, got, want)
				}
			})
			c.Function, c.Options = "CollectSet", map[string]string{"catalyst": "0", "scala": []string{"2.12", "2.13"}[h.Rand.IntN(2)]}
			if element.Kind.IsFloat() {
				delete(c.Options, "scala")
			}
			h.Ports.Expression = func(int, row) (any, error) { return 0, nil }
			inTwoSteps(h, input, rows, c, []*vector.Type{result, groupType}, func(members []row, buffer row) {
				got, want := formats(buffer[0].([]any)), formats(distinctAsInScala(nonNull(column(members, 1))))
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
					h.Fatalf("set of %s: got %v, want %v", element, got, want)
				}
			})
		}
	})
}

func TestCollectionsLargerThanMemorySpillInOrder(t *testing.T) {
	const keys, values = 256, 3 << 20
	h := exectest.NewWithMemory(t, 16<<20)
	spec := &Spec{Input: []*vector.Type{long, long}, Keys: []int{0}, Calls: []Call{
		{Function: "CollectList", Arguments: []int{1}, Filter: NoFilter, Element: long, Buffer: []*vector.Type{vector.Of(vector.Array, long)}},
	}}
	op, total := New(h.Env(), spec, &countingRows{table: vector.NewTable(h.Env().Memory, spec.Input), keys: keys, end: values}), 0
	for batch := op.Next(); batch != nil; batch = op.Next() {
		lists := batch.Columns[1]
		for group, key := range vector.Values[int64](batch.Columns[0]) {
			for i, value := range vector.Values[int64](lists.Children[0])[lists.Offsets[group]:lists.Offsets[group+1]] {
				if total++; value != key+int64(i)*keys {
					t.Fatalf("element %d of group %d is %d", i, key, value)
				}
			}
		}
	}
	if total != values || h.Ports.SpillFiles == 0 {
		t.Errorf("%d elements, %d spill files", total, h.Ports.SpillFiles)
	}
}

// countingRows yields each number up to end, after its remainder by keys.
type countingRows struct {
	table           *vector.Table
	keys, next, end int64
}

func (c *countingRows) Next() *vector.Batch {
	if c.next == c.end {
		return nil
	}
	c.table.Len = 4096
	keys, values := vector.Start[int64](c.table.Builders[0], c.table.Len), vector.Start[int64](c.table.Builders[1], c.table.Len)
	for i := range keys {
		keys[i], values[i] = c.next%c.keys, c.next
		c.next++
	}
	return &c.table.Batch
}

func TestMinByAndMaxByKeepTheLastBestRow(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		text := vector.Of(vector.String)
		for _, ordering := range []*vector.Type{long, double, text, vector.Of(vector.Array, text)} {
			for function, sign := range map[string]int{"MinBy": -1, "MaxBy": 1} {
				input, rows := keyedRows(h, text, ordering)
				c := Call{Function: function, Arguments: []int{1, 2}, Filter: NoFilter, Buffer: input[1:]}
				inTwoSteps(h, input, rows, c, c.Buffer, func(members []row, buffer row) {
					want := row{nil, nil}
					for _, r := range members {
						if r[2] != nil && (want[1] == nil || sign*rowkeytest.CompareValues(r[2], want[1]) >= 0) {
							want = r[1:]
						}
					}
					h.RequireRows([]row{buffer}, []row{want})
				})
			}
		}
	})
}

// twoPassMoments returns the count, the means, and the sums of the deviations' products, to each pair of powers.
func twoPassMoments(rows []row, columns int, powers [][2]float64) []float64 {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return slices.Contains(r[1:1+columns], nil) })
	moments := make([]float64, 1+columns+len(powers))
	moments[0] = float64(len(rows))
	for _, r := range rows {
		for c := 1; c <= columns; c++ {
			moments[c] += r[c].(float64) / moments[0]
		}
	}
	for _, r := range rows {
		for i, p := range powers {
			moments[1+columns+i] += math.Pow(r[1].(float64)-moments[1], p[0]) * math.Pow(r[columns].(float64)-moments[columns], p[1])
		}
	}
	return moments
}

func TestMomentsEqualThoseOfTwoPasses(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		input, rows := keyedRows(h, double, double)
		for _, r := range rows {
			for c := 1; c <= 2; c++ {
				if r[c] != nil {
					r[c] = 5 + h.Rand.ExpFloat64()
				}
			}
		}
		for _, f := range []struct {
			name    string
			columns int
			powers  [][2]float64
		}{
			{"VarianceSamp", 1, [][2]float64{{2}}},
			{"Skewness", 1, [][2]float64{{2}, {3}}},
			{"Kurtosis", 1, [][2]float64{{2}, {3}, {4}}},
			{"CovSample", 2, [][2]float64{{1, 1}}},
			{"Corr", 2, [][2]float64{{1, 1}, {2, 0}, {0, 2}}},
		} {
			buffer := slices.Repeat([]*vector.Type{double}, 1+f.columns+len(f.powers))
			c := Call{Function: f.name, Arguments: exec.Columns(1, 1+f.columns), Filter: NoFilter, Buffer: buffer}
			inTwoSteps(h, input, rows, c, buffer, func(members []row, got row) {
				for i, want := range twoPassMoments(members, f.columns, f.powers) {
					if !(math.Abs(got[i].(float64)-want) < 1e-9*(1+math.Abs(want))) {
						h.Fatalf("field %d of %s is %v, want %v", i, f.name, got[i], want)
					}
				}
			})
		}
	})
}
