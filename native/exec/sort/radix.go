package sort

import (
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
)

const (
	// maxRadixBits keeps a pass's write positions in the processor's cache.
	maxRadixBits = 11
	// Insertion sorts buckets of at most this many entries.
	insertedRows = 24
)

// sortEntries sorts entries, whose rows ascend, by their most significant bits first. The passes that it
// is nested in use r.counts up to usedCounts.
func (r *ranker) sortEntries(entries []uint64, usedCounts int) {
	if len(entries) <= insertedRows {
		insertionSort(entries)
		return
	}
	if len(entries) >= cancellableRows {
		r.env.CheckCancelled()
	}
	if slices.IsSorted(entries) {
		return
	}
	var varying uint64
	for _, entry := range entries {
		varying |= entry ^ entries[0]
	}
	top := bits.Len64(varying)
	shift := max(top-min(bits.Len(uint(len(entries))), maxRadixBits), r.rowBits)
	buckets := 1 << (top - shift)
	r.counts = slices.Grow(r.counts[:usedCounts], buckets)
	ends := r.counts[usedCounts : usedCounts+buckets]
	largest := distribute(entries, r.scratch[:len(entries)], ends, uint(shift))
	if shift == r.rowBits {
		return
	}
	if largest <= insertedRows {
		insertionSort(entries)
		return
	}
	start := uint32(0)
	for _, end := range ends {
		if end-start > 1 {
			r.sortEntries(entries[start:end], usedCounts+buckets)
		}
		start = end
	}
}

// distribute groups entries, stably, by their bits from shift up. It leaves in ends where each bucket
// ends, and returns the size of the largest.
func distribute(entries, scratch []uint64, ends []uint32, shift uint) (largest uint32) {
	mask := uint64(len(ends) - 1)
	clear(ends)
	for _, entry := range entries {
		*kernel.At(ends, entry>>(shift&63)&mask)++
	}
	start := uint32(0)
	for bucket, count := range ends {
		ends[bucket] = start
		start += count
		largest = max(largest, count)
	}
	for _, entry := range entries {
		end := kernel.At(ends, entry>>(shift&63)&mask)
		*kernel.At(scratch, *end) = entry
		*end++
	}
	copy(entries, scratch)
	return largest
}

func insertionSort(entries []uint64) {
	for i := 1; i < len(entries); i++ {
		entry, j := entries[i], i
		for ; j > 0 && entries[j-1] > entry; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = entry
	}
}
