package generate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/generate"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var text = vector.Of(vector.String)

func exploded(spec *generate.Spec, rows []vectortest.Row) (out []vectortest.Row) {
	for _, row := range rows {
		elements, _ := row[1].([]any)
		add := func(values ...any) {
			padded := make(vectortest.Row, len(spec.Types()))
			padded[0] = row[0]
			copy(padded[1:], values)
			out = append(out, padded)
		}
		if len(elements) == 0 && spec.Outer {
			add()
		}
		for position, element := range elements {
			values := []any{element}
			if spec.Inline || spec.Input[1].Kind == vector.Map {
				values, _ = element.([]any)
			}
			if spec.Position {
				values = slices.Concat([]any{int64(position)}, values)
			}
			add(values...)
		}
	}
	return out
}

func TestExplodeInEveryForm(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, element := range vectortest.Types() {
			collections := []*vector.Type{
				vector.Of(vector.Array, element), vector.Of(vector.Map, text, element),
				vector.Of(vector.Array, vector.Of(vector.Struct, element, text)),
			}
			for form := range 4 * len(collections) {
				types := []*vector.Type{element, collections[form/4]}
				spec := &generate.Spec{Input: types, Outer: form&1 != 0, Position: form&2 != 0, Inline: form/4 == 2}
				rows := vectortest.RandomRows(h.Rand, types, 30)
				h.RequireRows(h.Collect(generate.NewExplode(h.Env(), spec, h.Source(types, rows))), exploded(spec, rows))
			}
		}
	})
}

func TestOuterExplodeOfNoElementsAtAll(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		spec := &generate.Spec{Input: []*vector.Type{text, vector.Of(vector.Array, text)}, Outer: true, Position: true}
		got := h.Collect(generate.NewExplode(h.Env(), spec, h.Source(spec.Input, []vectortest.Row{{"a", nil}, {"b", []any{}}})))
		h.RequireRows(got, []vectortest.Row{{"a", nil, nil}, {"b", nil, nil}})
	})
}

func TestBatchesAreBoundedWhateverTheArrays(t *testing.T) {
	const large = 1 << 18
	h := exectest.New(t)
	spec := &generate.Spec{Input: []*vector.Type{text, vector.Of(vector.Array, text)}}
	rows := []vectortest.Row{
		{"many elements", slices.Repeat([]any{"x"}, 100_000)},
		{strings.Repeat("x", large), slices.Repeat([]any{"a large row"}, 100)},
		{"large elements", slices.Repeat([]any{strings.Repeat("x", large)}, 100)},
	}
	op, total := generate.NewExplode(h.Env(), spec, h.Source(spec.Input, rows)), 0
	for batch := op.Next(); batch != nil; batch = op.Next() {
		if total += batch.Len; batch.Len > h.BatchRows || batch.Footprint() > exec.BatchBytes+2*large {
			t.Fatalf("a batch of %d rows and %d bytes", batch.Len, batch.Footprint())
		}
	}
	if total != 100_200 {
		t.Fatalf("%d rows", total)
	}
}

func TestReplicateTakesNullAndNegativeCountsAsZero(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		rows := []vectortest.Row{{"a", int64(-1)}, {"b", int64(200)}, {"c", nil}, {"d", int64(0)}, {"e", int64(1)}}
		op := generate.NewReplicate(h.Env(), h.Source([]*vector.Type{text, vector.Of(vector.Int64)}, rows), generate.CountsIn(1))
		h.RequireRows(h.Collect(op), append(slices.Repeat(rows[1:2], 200), rows[4]))
	})
}
