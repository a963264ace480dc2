package nested

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// keys reduce elements of any type to a word each. Where views is not nil, those decide between equal words.
type keys struct {
	words []int64
	views []vector.View
	nulls []bool
}

// keysOf leaves the words of views for the caller to set. Only a float that is itself an element can tell -0.0
// from 0.0, and with signedZeros it is less.
func keysOf(c *expr.Call, elements *vector.Vector, signedZeros bool) keys {
	k := keys{words: expr.Buffer[int64](c, elements.Len)}
	if kernel.AnyTrue(elements.Nulls) {
		k.nulls = elements.Nulls
	}
	switch kind := elements.Type.Kind; {
	case kind.HasViews():
		k.views = vector.Values[vector.View](elements)
	case kind.IsNested() || elements.Width == 16:
		encoder := expr.State[*rowkey.Encoder](c)
		if *encoder == nil {
			*encoder = rowkey.NewEncoder(c.Account(), []*vector.Type{elements.Type}, []rowkey.Field{{}})
		}
		k.views = (*encoder).Encode(&vector.Batch{Columns: []*vector.Vector{elements}, Len: elements.Len})
	case kind == vector.Float32:
		floatWords(k.words, vector.Values[float32](elements), signedZeros)
	case kind == vector.Float64:
		floatWords(k.words, vector.Values[float64](elements), signedZeros)
	default:
		k.words = vector.Integers(elements, k.words)
	}
	return k
}

func floatWords[T float32 | float64](words []int64, values []T, signedZeros bool) {
	for i, value := range values {
		x := float64(value)
		words[i] = rowkey.OrderedFloat64(x)
		if signedZeros && !math.IsNaN(x) {
			words[i] -= int64(math.Float64bits(x) >> 63)
		}
	}
}

// orderKeys returns keys whose words order as the elements do.
func orderKeys(c *expr.Call, elements *vector.Vector, signedZeros bool) keys {
	k := keysOf(c, elements, signedZeros)
	for i := range k.views {
		k.words[i] = int64(k.views[i].Prefix()) ^ math.MinInt64
	}
	return k
}

func mix(word uint64) uint64 {
	hi, lo := bits.Mul64(word^0x2D358DCCAA6C78A5, 0x9E3779B97F4A7C15)
	return hi ^ lo
}

// tableSize leaves the table of a short list nearly empty, so that it has few collisions.
func tableSize(length int32) int { return 2 << bits.Len32(uint32(max(length, 255))) }

// firstEquals returns, for each element or key, the position of the first in its row that equals it. As in
// Spark's hash sets, null equals null and NaN equals NaN, but -0.0 is not 0.0.
func (l lists) firstEquals(c *expr.Call) []int32 {
	k := keysOf(c, l.parts[0], true)
	for i := range k.views {
		if view := &k.views[i]; view.IsInline() {
			k.words[i] = int64(mix(view.Head) + view.Tail)
		} else {
			k.words[i] = int64(xxh3.Hash(view.Bytes()))
		}
	}
	// The table holds positions. Those of earlier rows count as empty, so it is never cleared.
	table, firsts := expr.Buffer[int32](c, tableSize(l.longest())), expr.Buffer[int32](c, l.total())
	kernel.Fill(table, -1)
	for row, end := range l.offsets[1:] {
		start, firstNull := l.offsets[row], end
		mask := uint64(tableSize(end-start) - 1)
		for at := start; at < end; at++ {
			if k.nulls != nil && k.nulls[at] {
				firstNull = min(firstNull, at)
				firsts[at] = firstNull
				continue
			}
			word := k.words[at]
			for slot := mix(uint64(word)) & mask; ; slot = (slot + 1) & mask {
				// An empty slot stands for the element itself, so that no branch asks whether it is new.
				first := *kernel.At(table, slot)
				first += (at - first) & ((first - start) >> 31)
				if *kernel.At(k.words, first) == word && (k.views == nil || k.views[first].Equal(&k.views[at])) {
					*kernel.At(table, slot), firsts[at] = first, first
					break
				}
			}
		}
	}
	return firsts
}

// areFirst marks the elements that are the first of their kind.
func areFirst(c *expr.Call, firsts []int32) []bool {
	marks := expr.Buffer[bool](c, len(firsts))
	for at, first := range firsts {
		marks[at] = int(first) == at
	}
	return marks
}
