package aggregate

import (
	"encoding/hex"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/bloom"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	arguments := []capability.Kinds{capability.Integers | capability.String, capability.Int64, capability.Int64}
	register(capability.Signature{Name: "BloomFilterAggregate", Arguments: arguments}, func(g *groups, call Call) []bufferWriter {
		b := newBloomFilter(g, call)
		g.accumulators = append(g.accumulators, b)
		return []bufferWriter{b.write}
	})
}

// bloomFilter builds the one filter of an aggregate without keys.
type bloomFilter struct {
	call       Call
	serialized []byte
	filter     *bloom.Filter
}

func newBloomFilter(g *groups, call Call) *bloomFilter {
	if !g.input.global {
		fault.Raisef("a bloom filter cannot be built for each group")
	}
	prefix, err := hex.DecodeString(call.Options["prefix"])
	fault.Check(err)
	size, header, err := bloom.Size(prefix)
	fault.Check(err)
	b := &bloomFilter{call: call, serialized: memory.MakeZeroed[byte](g.account, size)}
	copy(b.serialized, prefix[:header])
	b.filter, err = bloom.Open(b.serialized)
	fault.Check(err)
	return b
}

func (b *bloomFilter) grow(int) {}

func (b *bloomFilter) add(in *input) {
	column, _ := in.take(b.call.source(0))
	if column.Type.IsInteger() {
		b.filter.PutIntegers(in.integers(column))
		return
	}
	views := vector.Values[vector.View](column.Leaf())
	for row := range column.Len {
		if value := views[column.LeafRow(row)].Bytes(); b.call.Merge {
			fault.Check(b.filter.Merge(value))
		} else {
			b.filter.PutBytes(value)
		}
	}
}

func (b *bloomFilter) write(out *vector.Builder, _, _ int) {
	if b.call.Options["nullIfEmpty"] == "true" && b.filter.IsEmpty() {
		out.AppendNulls(1)
		return
	}
	vector.Start[vector.View](out, 1)[0] = vector.ViewOf(b.serialized)
}
