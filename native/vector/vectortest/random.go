package vectortest

import (
	"flag"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

var seed = flag.Uint64("seed", 1, "seed of the random tests")

// NewRand returns a generator seeded by the -seed flag, which a failing test prints.
func NewRand(tb testing.TB) *rand.Rand {
	tb.Logf("-seed=%d", *seed)
	return rand.New(rand.NewPCG(*seed, 0))
}

// Types returns a type of every kind, with both widths of decimal and nesting in nesting.
func Types() []*vector.Type {
	var types []*vector.Type
	for _, kind := range vector.Kinds() {
		if kind != vector.Decimal && !kind.IsNested() {
			types = append(types, vector.Of(kind))
		}
	}
	text, number := vector.Of(vector.String), vector.Of(vector.Int32)
	return append(types, vector.DecimalOf(12, 2), vector.DecimalOf(38, 6),
		vector.Of(vector.Array, text),
		vector.Of(vector.Struct, number, vector.Of(vector.Array, vector.Of(vector.Float64))),
		vector.Of(vector.Array, vector.Of(vector.Struct, text, vector.DecimalOf(30, 0))),
		vector.Of(vector.Map, number, text))
}

// RandomRows returns n rows in which edge values, nulls and repeats are common.
func RandomRows(r *rand.Rand, types []*vector.Type, n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = randomFields(r, types)
	}
	return rows
}

func randomFields(r *rand.Rand, types []*vector.Type) Row {
	row := make(Row, len(types))
	for i, t := range types {
		row[i] = RandomValue(r, t)
	}
	return row
}

// RandomValue returns a value of a type, or nil.
func RandomValue(r *rand.Rand, t *vector.Type) any {
	if t.Kind == vector.Null || r.IntN(8) == 0 {
		return nil
	}
	return randomNonNull(r, t)
}

func randomNonNull(r *rand.Rand, t *vector.Type) any {
	switch kind := t.Kind; {
	case kind == vector.Bool:
		return r.IntN(2) == 0
	case kind.IsFloat():
		edges := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), float64(float32(r.NormFloat64()))}
		if r.IntN(3) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return float64(r.IntN(40)-20) / 4
	case kind.HasViews():
		stems := []string{"", "a", "ab\x00", "é", "\xff", "twelve bytes", "a string too long for a view"}
		return stems[r.IntN(len(stems))] + strings.Repeat(string(rune('a'+r.IntN(4))), r.IntN(3)*r.IntN(8))
	case kind == vector.Decimal:
		if t.MayBeWide() && r.IntN(40) == 0 {
			return kernel.Int128{Lo: r.Uint64(), Hi: randomInteger(r, (t.Precision*332/100)-64)}
		}
		return kernel.Widen(randomInteger(r, min(t.Precision*332/100, 64)))
	case kind == vector.Struct:
		return randomFields(r, t.Children)
	case kind.IsNested():
		elements := make([]any, r.IntN(4))
		for i := range elements {
			if elements[i] = RandomValue(r, t.Children[0]); kind == vector.Map {
				elements[i] = []any{randomNonNull(r, t.Children[0]), RandomValue(r, t.Children[1])}
			}
		}
		return elements
	default:
		return randomInteger(r, 8*kind.Width())
	}
}

func randomInteger(r *rand.Rand, bits int) int64 {
	edges := []int64{math.MinInt64, math.MaxInt64, int64(r.Uint64()), int64(r.Uint64())}
	if bits < 6 || r.IntN(4) == 0 {
		return edges[r.IntN(len(edges))] >> (64 - max(bits, 1))
	}
	return r.Int64N(30) - 10
}

// Reencode returns the same rows with each column at random flat or a dictionary, with or without an identity.
func Reencode(r *rand.Rand, account *memory.Account, batch *vector.Batch) *vector.Batch {
	out := &vector.Batch{Len: batch.Len}
	for _, column := range batch.Columns {
		if r.IntN(3) > 0 {
			column = dictionaryOf(r, account, column)
		}
		out.Columns = append(out.Columns, column)
	}
	return out
}

func dictionaryOf(r *rand.Rand, account *memory.Account, v *vector.Vector) *vector.Vector {
	base := vector.NewBuilder(account, v.Type)
	if r.IntN(2) == 0 {
		appendValue(base, RandomValue(r, v.Type)) // an entry that no row uses
	}
	entries := map[string]int32{}
	indices := memory.Make[int32](account, v.Len)
	for row := range indices {
		value := Value(v, row)
		index, known := entries[Format(value)]
		if !known {
			index = int32(base.Len)
			entries[Format(value)] = index
			appendValue(base, value)
		}
		indices[row] = index
	}
	if r.IntN(3) > 0 {
		base.ID = vector.NewID()
	}
	return &vector.Vector{Type: v.Type, Len: v.Len, Nulls: v.Nulls, Base: &base.Vector, Indices: indices}
}
