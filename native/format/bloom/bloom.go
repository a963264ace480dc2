// Package bloom owns the bloom filters of Spark's runtime filtering. It imports kernel.
//
// A filter is used in its serialized form, whose numbers are big-endian:
//
//	| version i32 | probes i32 | seed i32, from version 2 | words i32 | the words, i64 each |
//
// An item has two Murmur3 hashes. Its probes start from the first and step by the second, in 32 bits in
// version 1 (Spark 3.5) and in 64 bits in version 2 (Spark 4.1).
package bloom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// chunk is how many items are hashed at a time, on the stack.
const chunk = 512

// A Filter reads and changes the bytes that it was opened on. Any number of threads may test it.
type Filter struct {
	header, bits []byte
	isWide       bool // version 2
	probes       int
	seed         int32
	reciprocal   uint64 // of the number of bits
}

// Size returns the length of the serialized filter that begins with prefix, and that of its header.
func Size(prefix []byte) (total, header int, err error) {
	if len(prefix) < 16 {
		return 0, 0, errors.New("a bloom filter is cut short")
	}
	version := binary.BigEndian.Uint32(prefix)
	if version != 1 && version != 2 {
		return 0, 0, fmt.Errorf("a bloom filter has the unknown version %d", version)
	}
	header = 8 + 4*int(version)
	words := int32(binary.BigEndian.Uint32(prefix[header-4:]))
	if words <= 0 {
		return 0, 0, fmt.Errorf("a bloom filter has %d words", words)
	}
	return header + 8*int(words), header, nil
}

// Open returns the filter in serialized, without copying it.
func Open(serialized []byte) (*Filter, error) {
	total, header, err := Size(serialized)
	if err != nil {
		return nil, err
	}
	if total != len(serialized) {
		return nil, fmt.Errorf("a bloom filter of %d bytes has %d", total, len(serialized))
	}
	f := &Filter{header: serialized[:header], bits: serialized[header:], isWide: header == 16}
	f.probes = int(int32(binary.BigEndian.Uint32(serialized[4:])))
	if f.isWide {
		f.seed = int32(binary.BigEndian.Uint32(serialized[8:]))
	}
	f.reciprocal = math.MaxUint64 / uint64(8*len(f.bits))
	return f, nil
}

// start returns the position before an item's first probe.
func (f *Filter) start(firstHash int32) int64 {
	if f.isWide {
		return int64(firstHash) * math.MaxInt32
	}
	return int64(firstHash)
}

// locate returns the byte and the bit that a position stands for.
func (f *Filter) locate(position int64) (index, bit uint64) {
	if !f.isWide {
		position = int64(int32(position))
	}
	// The estimated quotient is at most one too small.
	n, size := uint64(position^position>>63), uint64(8*len(f.bits))
	quotient, _ := bits.Mul64(n, f.reciprocal)
	n -= quotient * size
	n = min(n, n-size)
	return n>>3 ^ 7, n & 7
}

func (f *Filter) put(firstHash, secondHash int32) {
	position := f.start(firstHash)
	for range f.probes {
		position += int64(secondHash)
		index, bit := f.locate(position)
		f.bits[index] |= 1 << bit
	}
}

func (f *Filter) hash(first, second []int32, items []int64) {
	kernel.Fill(first, f.seed)
	kernel.MurmurInt64s(first, items)
	copy(second, first)
	kernel.MurmurInt64s(second, items)
}

// PutIntegers adds items.
func (f *Filter) PutIntegers(items []int64) {
	var first, second [chunk]int32
	for part := range slices.Chunk(items, chunk) {
		f.hash(first[:len(part)], second[:len(part)], part)
		for i := range part {
			f.put(first[i], second[i])
		}
	}
}

// PutBytes adds an item.
func (f *Filter) PutBytes(item []byte) {
	first := kernel.MurmurBytes(f.seed, item)
	f.put(first, kernel.MurmurBytes(first, item))
}

// MightContain tests each item. It makes a pass per probe over the items still in doubt, so that no branch
// depends on a bit and cache misses overlap.
func (f *Filter) MightContain(results []bool, items []int64) {
	var first, second, rows [chunk]int32
	clear(results)
	for from := 0; from < len(items); from += chunk {
		n := min(chunk, len(items)-from)
		f.hash(first[:n], second[:n], items[from:])
		open := rows[:n]
		kernel.Sequence(open, 0)
		for probe := 1; probe <= f.probes && len(open) > 0; probe++ {
			kept := 0
			for _, row := range open {
				index, bit := f.locate(f.start(first[row]) + int64(probe)*int64(second[row]))
				open[kept] = row
				kept += int(f.bits[index] >> bit & 1)
			}
			open = open[:kept]
		}
		for _, row := range open {
			results[from+int(row)] = true
		}
	}
}

// Merge adds the items of a serialized filter of the same shape.
func (f *Filter) Merge(serialized []byte) error {
	other, sameHeader := bytes.CutPrefix(serialized, f.header)
	if !sameHeader || len(other) != len(f.bits) {
		return errors.New("cannot merge bloom filters that differ in version, size, seed or number of hashes")
	}
	for i := 0; i < len(other); i += 8 {
		binary.NativeEndian.PutUint64(f.bits[i:], binary.NativeEndian.Uint64(f.bits[i:])|binary.NativeEndian.Uint64(other[i:]))
	}
	return nil
}

// IsEmpty reports whether the filter has no item.
func (f *Filter) IsEmpty() bool { return bytes.Count(f.bits, []byte{0}) == len(f.bits) }
