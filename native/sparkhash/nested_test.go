package sparkhash

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestMixGivesEachRowsOwnHash(t *testing.T) {
	r, account := vectortest.NewRand(t), vectortest.NewAccount(t)
	for _, part := range vectortest.Types() {
		record := vector.Of(vector.Struct, part, vector.Of(vector.Int64))
		types := []*vector.Type{record, vector.Of(vector.Array, part), vector.Of(vector.Array, record)}
		flat := vectortest.Batch(account, types, vectortest.RandomRows(r, types, 1+r.IntN(700)))
		for i, column := range vectortest.Reencode(r, account, flat).Columns {
			hashes := make([]int32, flat.Len)
			Murmur3Hash.Mix(hashes, column, make([]int32, flat.Len))
			for row, got := range hashes {
				if want := Murmur3Hash.value(0, flat.Columns[i], row); got != want {
					t.Fatalf("row %d of %s: got %d, want %d", row, types[i], got, want)
				}
			}
		}
	}
}
