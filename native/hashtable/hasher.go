// Package hashtable owns the step from keys to dense numbers: a Grouper for keys that arrive over time, and
// an Index for keys that are all known. It imports rowkey, vector, kernel and memory.
//
// Both choose by the data. Keys whose ranges multiply to less than 2⁶⁴ are packed into one word, which
// addresses an array or a bitmap if the range is dense and a table of words if not. Other keys are hashed
// and compared column by column.
//
// Floats are equal when their bits are: Spark's planner normalizes NaN and -0.0 in keys.
package hashtable

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	goldenRatio = 0x9E3779B97F4A7C15
	nullWord    = 0x5851F42D4C957F2D
)

func mix(word uint64) uint64 {
	hi, lo := bits.Mul64(word^0x2D358DCCAA6C78A5, goldenRatio)
	return hi ^ lo
}

// A Hasher hashes keys of any type. It shares nothing with Spark's Murmur3, whose low bits are the same
// for all the keys of a reducer.
type Hasher struct {
	account *memory.Account
	flat    []int // the key columns that are not nested
	nested  *rowkey.Encoder
	encoded vector.Vector
	columns []*vector.Vector
	words   []int64
	hashes  []uint64
}

// NewHasher returns a hasher of keys with the given column types.
func NewHasher(account *memory.Account, types []*vector.Type) *Hasher {
	h := &Hasher{account: account}
	var nested []rowkey.Field
	for i, t := range types {
		if t.Kind.IsNested() {
			nested = append(nested, rowkey.Field{Column: i})
		} else {
			h.flat = append(h.flat, i)
		}
	}
	if nested != nil {
		h.nested = rowkey.NewEncoder(account, types, nested)
	}
	return h
}

// Hash returns a hash of each row, valid until the next call. Different seeds give unrelated hashes.
func (h *Hasher) Hash(keys *vector.Batch, seed uint64) []uint64 {
	h.columns = vector.Pick(h.columns, keys.Columns, h.flat)
	if h.nested != nil {
		views := h.nested.Encode(keys)
		h.encoded = vector.Vector{Type: encodedType, Len: keys.Len, Width: 16, Data: memory.Cast[byte](views)}
		h.columns = append(h.columns, &h.encoded)
	}
	h.hashes = memory.Resize(h.account, h.hashes, keys.Len)
	h.words = memory.Resize(h.account, h.words, keys.Len)
	hashes := h.hashes
	kernel.Fill(hashes, seed*goldenRatio)
	for _, column := range h.columns {
		for i, word := range h.wordsOf(column)[:len(hashes)] {
			hashes[i] = mix(hashes[i] + uint64(word))
		}
	}
	return hashes
}

var encodedType = vector.Of(vector.Binary)

// wordsOf reduces each value to one word.
func (h *Hasher) wordsOf(v *vector.Vector) []int64 {
	words, leaf := h.words, v.Leaf()
	switch {
	case v.Type.Kind.HasViews():
		views := vector.Values[vector.View](leaf)
		for i, row := range leafRows(v) {
			if view := kernel.At(views, row); view.IsInline() {
				words[i] = int64(mix(view.Head) + view.Tail)
			} else {
				words[i] = int64(xxh3.Hash(view.Bytes()))
			}
		}
	case leaf.Width == 16:
		values := vector.Values[kernel.Int128](leaf)
		for i, row := range leafRows(v) {
			// A value that fits a word hashes as it does in a narrow vector.
			value := values[row]
			words[i] = int64(value.Lo + uint64(value.Hi^int64(value.Lo)>>63)*goldenRatio)
		}
	default:
		words = vector.Integers(v, words)
	}
	return withNullsAs(words, v.Nulls, nullWord, h.words)
}

func leafRows(v *vector.Vector) []int32 {
	if v.Base != nil {
		return v.Indices
	}
	return vector.AllRows(v.Len)
}

// withNullsAs returns values with the null rows replaced, in scratch if there are any.
func withNullsAs(values []int64, nulls []bool, replacement int64, scratch []int64) []int64 {
	if nulls == nil {
		return values
	}
	scratch = scratch[:len(values)]
	for i, null := range nulls[:len(values)] {
		value := values[i]
		if null {
			value = replacement
		}
		scratch[i] = value
	}
	return scratch
}
