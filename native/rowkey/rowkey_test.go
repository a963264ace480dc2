package rowkey_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// checkOrder compares every row of one batch with every row of another, whose encoding and width may differ.
func checkOrder(t *testing.T, r *rand.Rand, types []*vector.Type, fields []rowkey.Field, left, right []vectortest.Row) {
	t.Helper()
	account := vectortest.NewAccount(t)
	a := vectortest.Reencode(r, account, vectortest.Batch(account, types, left))
	b := vectortest.Reencode(r, account, vectortest.Batch(account, types, right))
	leftKeys := rowkey.NewEncoder(account, types, fields).Encode(a)
	reused := rowkey.NewEncoder(account, types, fields)
	reused.Encode(a)
	rightKeys := reused.Encode(b)
	first := fields[0]
	for i, x := range left {
		for j, y := range right {
			if got, want := leftKeys[i].Compare(&rightKeys[j]), rowkeytest.CompareRows(fields, x, y); got != want {
				t.Fatalf("%v %+v: the keys of %#v and %#v compare as %d, want %d", types, fields, x, y, got, want)
			}
			got := first.Compare(a.Columns[first.Column], i, b.Columns[first.Column], j)
			if want := rowkeytest.CompareRows(fields[:1], x, y); got != want {
				t.Fatalf("%v %+v: %#v and %#v compare as %d, want %d", types, first, x, y, got, want)
			}
		}
	}
}

func TestRandomKeysHaveSparksOrder(t *testing.T) {
	r, all := vectortest.NewRand(t), vectortest.Types()
	all = append(all, vector.Of(vector.Struct), vector.Of(vector.Array, vector.Of(vector.Array, vector.Of(vector.Bool))))
	for _, first := range all {
		for range 12 {
			types := []*vector.Type{first, all[r.IntN(len(all))]}
			fields := rowkeytest.RandomFields(r, 0, 1)[:1+r.IntN(2)]
			checkOrder(t, r, types, fields, vectortest.RandomRows(r, types, 40), vectortest.RandomRows(r, types, 40))
		}
	}
}

func TestEdgeValuesHaveSparksOrder(t *testing.T) {
	floats := []any{nil, math.Inf(-1), -1.5, math.Copysign(0, -1), 0.0, 0x1p-149, math.Inf(1), math.NaN(),
		math.Float64frombits(0xFFFC << 48)}
	r := vectortest.NewRand(t)
	for columnType, values := range map[*vector.Type][]any{
		vector.Of(vector.Float32): floats,
		vector.Of(vector.Float64): floats,
		vector.Of(vector.Binary): {nil, "", "\x00", "\x00\x00", "\x00\x01", "\x01", "\x01\x01", "\x01\x02", "\x02", "\xff",
			"1234567\x01", "12345678", "12345678\x00", "12345678\x001234567"},
		vector.Of(vector.Array, vector.Of(vector.String)): {nil, []any{}, []any{nil}, []any{nil, nil}, []any{""},
			[]any{"", nil}, []any{"a", "b"}, []any{"ab"}},
	} {
		var rows []vectortest.Row
		for _, value := range values {
			rows = append(rows, vectortest.Row{value})
		}
		for direction := range 4 {
			fields := []rowkey.Field{{Descending: direction&1 != 0, NullsFirst: direction&2 != 0}}
			checkOrder(t, r, []*vector.Type{columnType}, fields, rows, rows)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	for _, kind := range []vector.Kind{vector.Int64, vector.Float64, vector.String} {
		b.Run(kind.String(), func(b *testing.B) {
			account, types := vectortest.NewAccount(b), []*vector.Type{vector.Of(kind)}
			batch := vectortest.Batch(account, types, vectortest.RandomRows(rand.New(rand.NewPCG(1, 0)), types, 4096))
			encoder := rowkey.NewEncoder(account, types, []rowkey.Field{{}})
			for b.Loop() {
				encoder.Encode(batch)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batch.Len), "ns/row")
		})
	}
}
