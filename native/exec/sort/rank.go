package sort

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// Tails are compared, not loaded into entries, in groups of at most this many rows.
	comparedRows = 6
	// maxTailDepth bounds the recursion on keys that part one at a time.
	maxTailDepth = 32
	// Sorting a group of at least this many rows checks for cancellation.
	cancellableRows = 1 << 10
)

// A ranker sorts entries of 64 bits: a word of the row's key above the row's position. That makes the
// sort stable. Rows that tie on one word are sorted again on the next.
type ranker struct {
	env     *exec.Env
	words   []word
	tails   []vector.View // empty if the words are the whole key
	rowBits int
	rowMask uint64
	scratch []uint64
	counts  []uint32
}

// rank returns the rows of table in order. The result is in workspace, which has two elements per row.
func rank(env *exec.Env, table *vector.Batch, head []rowkey.Field, tails []vector.View, workspace []uint64) []int32 {
	entries := workspace[:table.Len]
	for row := range entries {
		entries[row] = uint64(row)
	}
	r := ranker{env: env, tails: tails, rowBits: bits.Len(uint(table.Len - 1)), scratch: workspace[table.Len:]}
	r.rowMask = 1<<r.rowBits - 1
	var digits []digit
	for _, field := range head {
		env.CheckCancelled()
		digits = r.appendDigits(digits, table.Columns[field.Column], field, entries)
	}
	r.words = packWords(digits, r.rowBits)
	r.sortFromWord(entries, 0)
	order := memory.Cast[int32](r.scratch)[:table.Len]
	for i, entry := range entries {
		order[i] = int32(entry & r.rowMask)
	}
	return order
}

func (r *ranker) sortFromWord(entries []uint64, level int) {
	if level == len(r.words) {
		if len(r.tails) > 0 {
			r.sortTails(entries, 0, 0)
		}
		return
	}
	r.loadWord(entries, r.words[level])
	r.sortEntries(entries, 0)
	if level+1 == len(r.words) && len(r.tails) == 0 {
		return
	}
	for tied, rest := r.nextTie(entries); tied != nil; tied, rest = r.nextTie(rest) {
		r.sortFromWord(tied, level+1)
	}
}

// nextTie returns the first group of entries that share a word, and those after it.
func (r *ranker) nextTie(entries []uint64) (tied, rest []uint64) {
	rowMask := r.rowMask
	for i := 1; i < len(entries); i++ {
		if entries[i]^entries[i-1] <= rowMask {
			end := i + 1
			for end < len(entries) && entries[end]^entries[i] <= rowMask {
				end++
			}
			return entries[i-1 : end], entries[end:]
		}
	}
	return nil, nil
}

func (r *ranker) tail(entry uint64, offset int) []byte {
	return r.tails[entry&r.rowMask].Bytes()[offset:]
}

// sortTails sorts entries whose tails agree before offset.
func (r *ranker) sortTails(entries []uint64, offset, depth int) {
	if len(entries) <= comparedRows || depth == maxTailDepth {
		slices.SortFunc(entries, func(a, b uint64) int {
			return cmp.Or(bytes.Compare(r.tail(a, offset), r.tail(b, offset)), cmp.Compare(a&r.rowMask, b&r.rowMask))
		})
		return
	}
	shared := r.tail(entries[0], offset)
	whole := len(shared)
	for i := 1; i < len(entries) && len(shared) > 0; i++ {
		if tail := r.tail(entries[i], offset); !bytes.HasPrefix(tail, shared) {
			shared = shared[:commonPrefix(shared, tail)]
		}
	}
	if len(shared) == whole {
		return // No key is a prefix of another, so all are equal.
	}
	offset += len(shared)
	wordBytes := (64 - r.rowBits) / 8
	for i, entry := range entries {
		entries[i] = leadingBytes(r.tail(entry, offset))>>(64-8*wordBytes)<<r.rowBits | entry&r.rowMask
	}
	r.sortEntries(entries, 0)
	for tied, rest := r.nextTie(entries); tied != nil; tied, rest = r.nextTie(rest) {
		if len(r.tail(tied[0], offset)) > wordBytes {
			r.sortTails(tied, offset+wordBytes, depth+1)
		}
	}
}

func commonPrefix(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// leadingBytes returns the first eight bytes of key, big-endian and padded with zeros.
func leadingBytes(key []byte) (word uint64) {
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(key)
	}
	for i, b := range key {
		word |= uint64(b) << (56 - 8*i)
	}
	return word
}
