package shuffle

import (
	"sort"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/sparkhash"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Router writes the partition of each row of a batch to dst.
type Router func(batch *vector.Batch, dst []int32)

// ByHash routes as Spark's HashPartitioning does.
func ByHash(account *memory.Account, keys []int, partitions int) Router {
	hasher := sparkhash.NewMurmur3(account, sparkhash.PartitioningSeed)
	var columns []*vector.Vector
	return func(batch *vector.Batch, dst []int32) {
		columns = vector.Pick(columns, batch.Columns, keys)
		copy(dst, hasher.Hash(columns, batch.Len))
		kernel.PositiveModulo(dst, int32(partitions))
	}
}

// InTurn deals rows to one partition after another, starting at first.
func InTurn(first, partitions int) Router {
	next := first % partitions
	return func(_ *vector.Batch, dst []int32) {
		for i := range dst {
			dst[i] = int32(next)
			if next++; next == partitions {
				next = 0
			}
		}
	}
}

// ByRange routes a row to the number of bounds that sort before it, as Spark's RangePartitioner does.
// The bounds are in order, with a column per field.
func ByRange(account *memory.Account, types []*vector.Type, fields []rowkey.Field, bounds exec.Operator) Router {
	keys, encoder := boundKeys(account, types, fields, bounds), rowkey.NewEncoder(account, types, fields)
	prefixes := memory.Make[uint64](account, len(keys))
	for i := range keys {
		prefixes[i] = keys[i].Prefix()
	}
	return func(batch *vector.Batch, dst []int32) {
		rows := encoder.Encode(batch)
		for i := range rows {
			row := &rows[i]
			prefix := row.Prefix()
			at := countBelow(prefixes, prefix)
			if at < len(keys) && prefixes[at] == prefix {
				tied := keys[at:]
				at += sort.Search(len(tied), func(j int) bool { return tied[j].Compare(row) >= 0 })
			}
			dst[i] = int32(at)
		}
	}
}

func boundKeys(account *memory.Account, types []*vector.Type, fields []rowkey.Field, bounds exec.Operator) []vector.View {
	boundTypes, boundFields := make([]*vector.Type, len(fields)), make([]rowkey.Field, len(fields))
	for i, field := range fields {
		boundTypes[i], boundFields[i] = types[field.Column], field
		boundFields[i].Column = i
	}
	table := vector.NewTable(account, boundTypes)
	for batch := bounds.Next(); batch != nil; batch = bounds.Next() {
		table.Append(batch, nil)
	}
	return rowkey.NewEncoder(account, boundTypes, boundFields).Encode(&table.Batch)
}

// countBelow is a binary search with no branch to mispredict.
func countBelow(sorted []uint64, value uint64) int {
	if len(sorted) == 0 {
		return 0
	}
	at := 0
	for n := len(sorted); n > 1; n -= n / 2 {
		at += n / 2 & -kernel.Bit(*kernel.At(sorted, at+n/2-1) < value)
	}
	return at + kernel.Bit(sorted[at] < value)
}
