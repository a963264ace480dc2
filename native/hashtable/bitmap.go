package hashtable

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// A bitmap takes a quarter of a byte per possible key and a table of words at least 24 bytes per actual key,
// but a bitmap is probed with no branch, and in sequence if the input is clustered. So it is used where it
// is small or about as large as the table, and a sparser one if there is memory to spare.
const (
	minBitmapSpan       = 1 << 22
	bitmapSpanPerKey    = 128
	sparseSpanPerKey    = 1024
	maxSparseBitmapSpan = 1 << 27
)

func suitsBitmap(account *memory.Account, span uint64, keys int) bool {
	return span <= uint64(max(minBitmapSpan, bitmapSpanPerKey*keys)) ||
		span <= uint64(min(maxSparseBitmapSpan, sparseSpanPerKey*keys)) && account.Fits(int64(span/2))
}

// A rankedWord has a bit for each of 32 keys, and the count of keys before them.
type rankedWord struct{ bits, rank uint32 }

// A bitmap is a set of packed keys below span, numbered in ascending order.
type bitmap struct {
	words []rankedWord
	span  uint64 // its own bit is never set, and stands for all keys out of range
}

func newBitmap(account *memory.Account, span uint64) *bitmap {
	return &bitmap{words: memory.MakeZeroed[rankedWord](account, int(span/32+1)), span: span}
}

func (b *bitmap) add(keys []uint64) {
	for _, key := range keys {
		if key < b.span {
			kernel.At(b.words, key/32).bits |= 1 << (key % 32)
		}
	}
}

// finish numbers the keys and returns their count.
func (b *bitmap) finish() (count int) {
	for i := range b.words {
		b.words[i].rank = uint32(count)
		count += bits.OnesCount32(b.words[i].bits)
	}
	return count
}

// members returns, in dst, the rows whose value minus low is in the set.
func (b *bitmap) members(dst []int32, values []int64, low int64) []int32 {
	words, span, n := b.words, b.span, 0
	dst = dst[:len(values)]
	for i, value := range values {
		key := kernel.AtMost(uint64(value-low), span)
		*kernel.At(dst, n) = int32(i)
		n += int(kernel.At(words, key/32).bits >> (key % 32) & 1)
	}
	return dst[:n]
}

// numbers sets ids to the numbers of the members at rows.
func (b *bitmap) numbers(ids []int32, values []int64, low int64, rows []int32) {
	words := b.words
	ids = ids[:len(rows)]
	for i, row := range rows {
		key := uint64(*kernel.At(values, row) - low)
		word := kernel.At(words, key/32)
		ids[i] = int32(word.rank) + int32(bits.OnesCount32(word.bits&(1<<(key%32)-1)))
	}
}
