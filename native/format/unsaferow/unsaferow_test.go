package unsaferow

import (
	"errors"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// The plugin's tests exchange these bytes with Spark.

var bytesType = vector.Of(vector.Binary)

func TestEveryTypeComesBackAsAFieldAndAsAnElement(t *testing.T) {
	r, account := vectortest.NewRand(t), vectortest.NewAccount(t)
	for _, inner := range vectortest.Types() {
		outer := vector.Of(vector.Struct, inner, vector.Of(vector.Array, inner), inner)
		types := []*vector.Type{outer}
		rows := slices.DeleteFunc(vectortest.RandomRows(r, types, 200), func(row vectortest.Row) bool { return row[0] == nil })
		batch := vectortest.Batch(account, types, rows)
		encoded, decoded := vector.NewBuilder(account, bytesType), vector.NewBuilder(account, outer)
		Encode(encoded, vectortest.Reencode(r, account, batch).Columns[0])
		Decode(decoded, &encoded.Vector)
		for row := range rows {
			got, want := vectortest.Value(&decoded.Vector, row), vectortest.Value(batch.Columns[0], row)
			if vectortest.Format(got) != vectortest.Format(want) {
				t.Fatalf("%s: got %v, want %v", inner, got, want)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	r, account := vectortest.NewRand(f), vectortest.NewAccount(f)
	all := []*vector.Type{vector.Of(vector.Struct, vectortest.Types()...)}
	seeds := vector.NewBuilder(account, bytesType)
	Encode(seeds, vectortest.Batch(account, all, vectortest.RandomRows(r, all, 8)).Columns[0])
	for _, view := range vector.Values[vector.View](&seeds.Vector) {
		f.Add(slices.Clone(view.Bytes()))
		f.Add(slices.Clone(view.Bytes()[:view.Len()/2]))
	}
	f.Fuzz(func(t *testing.T, serialized []byte) {
		account := vectortest.NewAccount(t)
		err := fault.Catch(func() {
			Decode(vector.NewBuilder(account, all[0]), vectortest.Flat(account, bytesType, string(serialized)))
		})
		if bug := (*fault.Panic)(nil); errors.As(err, &bug) {
			t.Fatal(err)
		}
	})
}
