package aggregate

import (
	"maps"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestSetsCountEachRowOncePerSet(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := []*vector.Type{long, vector.Of(vector.String), long}
		spec := &Spec{Input: types, Keys: exec.Columns(0, 3), Calls: []Call{call("Count", nil, long)}, Flushable: true}
		for _, size := range []int{0, 1, 50, 600, 600, 600} {
			var rows []row
			for range size {
				first := []any{nil, int64(1), int64(2)}[h.Rand.IntN(3)]
				rows = append(rows, row{first, string(rune('a' + h.Rand.IntN(9))), h.Rand.Int64N(20)})
			}
			var sets []Set
			want := map[string]int64{}
			for _, bits := range h.Rand.Perm(8)[:2+h.Rand.IntN(7)] {
				set := Set{ID: int64(bits), Keys: slices.DeleteFunc(exec.Columns(0, 3), func(key int) bool { return bits>>key&1 == 0 })}
				sets = append(sets, set)
				for _, r := range rows {
					group := row{nil, nil, nil, set.ID}
					for _, key := range set.Keys {
						group[key] = r[key]
					}
					want[vectortest.Format(group)]++
				}
			}
			got := map[string]int64{}
			for _, r := range h.Collect(NewSets(h.Env(), h.Env, spec, sets, h.Source(types, rows))) {
				got[vectortest.Format(row{r[0], r[1], r[2], r[4]})] += r[3].(int64)
			}
			if !maps.Equal(got, want) {
				h.Fatalf("sets %v of %d rows:\n got %v\nwant %v", sets, size, got, want)
			}
		}
	})
}
