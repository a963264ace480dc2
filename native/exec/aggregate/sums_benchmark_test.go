package aggregate

import (
	"fmt"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// remainingRows yields a table in batches.
type remainingRows struct{ *vector.Batch }

func (r *remainingRows) Next() *vector.Batch {
	if r.Len == 0 {
		return nil
	}
	batch := r.Slice(0, 4096)
	r.Batch = r.Slice(4096, r.Len)
	return batch
}

// BenchmarkGroupedSums runs the whole operator: it finds each row's group, adds, and writes the groups out.
func BenchmarkGroupedSums(b *testing.B) {
	const rows = 1 << 22
	sum := Call{Function: "Sum", Arguments: []int{1}, Filter: NoFilter, Buffer: []*vector.Type{long}, Options: map[string]string{"evalMode": "ANSI"}}
	spec := &Spec{Input: []*vector.Type{long, long}, Keys: []int{0}, Calls: []Call{sum}}
	for _, distinct := range []int{4, 1 << 14, 1 << 20} {
		b.Run(fmt.Sprintf("keys=%d", distinct), func(b *testing.B) {
			h, table := exectest.New(b), vector.NewTable(vectortest.NewAccount(b), spec.Input)
			table.Len = rows
			keys, values, slots := vector.Start[int64](table.Builders[0], rows), vector.Start[int64](table.Builders[1], rows), make([]int32, rows)
			for i := range rows {
				slots[i] = h.Rand.Int32N(int32(distinct))
				keys[i], values[i] = int64(slots[i]), int64(i)
			}
			kerneltest.Measure(b, rows, func() {
				for op := New(h.Env(), spec, &remainingRows{&table.Batch}); op.Next() != nil; {
					continue
				}
			}, kerneltest.Scatter(slots, distinct))
		})
	}
}
