package shuffle

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// FingerprintType is the type of the column that NewFingerprinter adds.
var FingerprintType = vector.DecimalOf(38, 0)

type fingerprinter struct {
	input  exec.Operator
	prints *vector.Builder
	out    vector.Batch
}

// NewFingerprinter returns an operator that adds a column of 128-bit hashes of whole rows. Sorting on it
// gives the same sequence whatever order the rows came in, which round-robin routing needs so that a
// retried task neither loses nor doubles rows. Sorting on the values would not do: 0.0 ties with -0.0.
func NewFingerprinter(env *exec.Env, input exec.Operator) exec.Operator {
	return &fingerprinter{input: input, prints: vector.NewBuilder(env.Memory, FingerprintType)}
}

func (f *fingerprinter) Next() *vector.Batch {
	batch := f.input.Next()
	if batch == nil {
		return nil
	}
	prints := vector.Start[kernel.Int128](f.prints, batch.Len)
	clear(prints)
	for _, column := range batch.Columns {
		for row := range prints {
			prints[row] = absorbRow(prints[row], column, row)
		}
	}
	f.out = vector.Batch{Columns: append(append(f.out.Columns[:0], batch.Columns...), &f.prints.Vector), Len: batch.Len}
	return &f.out
}

// absorb scrambles the state reversibly after adding 128 bits to it.
func absorb(state kernel.Int128, low, high uint64) kernel.Int128 {
	fold := func(x, multiplier uint64) uint64 {
		hi, lo := bits.Mul64(x^0x2545F4914F6CDD1D, multiplier)
		return hi ^ lo
	}
	a, b := state.Lo^low, uint64(state.Hi)^high
	b += fold(a, 0x9E3779B97F4A7C15)
	a += fold(b, 0xD1B54A32D192ED03)
	b += fold(a, 0xAEF17502108EF2D9)
	return kernel.Int128{Lo: a, Hi: int64(b)}
}

func absorbRow(state kernel.Int128, v *vector.Vector, row int) kernel.Int128 {
	if v.IsNull(row) {
		return absorb(state, 0, 1<<63) // which no number or length is
	}
	row, v = v.LeafRow(row), v.Leaf()
	switch kind := v.Type.Kind; {
	case kind.HasViews():
		hash := xxh3.Hash128(vector.Values[vector.View](v)[row].Bytes())
		return absorb(state, hash.Lo, hash.Hi)
	case kind.IsNested():
		from, to := row, row+1
		if kind != vector.Struct {
			from, to = int(v.Offsets[row]), int(v.Offsets[row+1])
		}
		state = absorb(state, uint64(to-from), 0)
		for _, child := range v.Children {
			for element := from; element < to; element++ {
				state = absorbRow(state, child, element)
			}
		}
		return state
	case v.Width == 16:
		value := vector.Values[kernel.Int128](v)[row]
		return absorb(state, value.Lo, uint64(value.Hi))
	default:
		value := vector.IntegerAt(v, row)
		return absorb(state, uint64(value), uint64(value>>63))
	}
}
