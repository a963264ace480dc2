package sparkhash

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// The plugin's tests compare every type with Spark. This one ties the fast paths to the general one.
func TestEveryEncodingHashesAsItsValuesDo(t *testing.T) {
	r, account := vectortest.NewRand(t), vectortest.NewAccount(t)
	hasher := NewMurmur3(account, PartitioningSeed)
	for _, columnType := range vectortest.Types() {
		types := []*vector.Type{columnType, columnType}
		flat := vectortest.Batch(account, types, vectortest.RandomRows(r, types, 100))
		for range 6 {
			for row, got := range hasher.Hash(vectortest.Reencode(r, account, flat).Columns, flat.Len) {
				if want := Murmur3Hash.value(Murmur3Hash.value(PartitioningSeed, flat.Columns[0], row), flat.Columns[1], row); got != want {
					t.Fatalf("%s: %v hashes to %d, want %d", columnType, vectortest.Rows(flat)[row], got, want)
				}
			}
		}
	}
}
