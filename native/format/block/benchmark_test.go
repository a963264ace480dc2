package block

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// BenchmarkBlocks encodes and decodes one column, without lz4. The bound copies its flat form.
func BenchmarkBlocks(b *testing.B) {
	const rows = 1 << 16
	r := vectortest.NewRand(b)
	for _, shape := range []struct {
		name  string
		kind  vector.Kind
		value func(row int) any
	}{
		{"integers", vector.Int64, func(int) any { return r.IntN(60_000_000) }},
		{"strings", vector.String, func(int) any { return fmt.Sprintf("customer/%016x", r.Uint64()) }},
	} {
		types, values := []*vector.Type{vector.Of(shape.kind)}, column(rows, shape.value)
		batch := vectortest.Batch(vectortest.NewAccount(b), types, values)
		stream, bound := encode(b, types, values, roomy, 0), kerneltest.Copy(int(batch.Footprint()))
		b.Run(shape.name+"/encode", func(b *testing.B) {
			encoder := NewEncoder(vectortest.NewAccount(b), types, roomy, 0)
			kerneltest.Measure(b, rows, func() { encoder.Encode(batch.Columns, 0, rows, func([]byte) {}) }, bound)
		})
		b.Run(shape.name+"/decode", func(b *testing.B) {
			account := vectortest.NewAccount(b)
			kerneltest.Measure(b, rows, func() {
				for reader := NewReader(account, types, bytes.NewReader(stream), roomy, 1<<18); reader.Next() != nil; {
					continue
				}
				account.FreeAll()
			}, bound)
		})
	}
}
