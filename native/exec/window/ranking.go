package window

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// The last three take the partition's size as an argument, and cumeDist also the rows up to the last peer.
const (
	rowNumber   = "RowNumber"
	rank        = "Rank"
	denseRank   = "DenseRank"
	percentRank = "PercentRank"
	cumeDist    = "CumeDist"
	nTile       = "NTile"
)

func isRanking(function string) bool {
	return slices.Contains([]string{rowNumber, rank, denseRank, percentRank, cumeDist, nTile}, function)
}

// ranking holds no rows.
type ranking struct {
	source
	account           *memory.Account
	calls             []Call
	partitions, peers *boundaries // peers is nil if no call needs them

	opensPartition, opensPeers []bool
	number, rank, denseRank    int32 // of the last row
	numbers, ranks, denseRanks []int32
	words                      [2][]int64
	results                    *vector.Table
	out                        vector.Batch
}

func newRanking(env *exec.Env, spec *Spec, input exec.Operator) *ranking {
	r := &ranking{
		source: source{input, spec.Partition}, account: env.Memory, calls: spec.Calls,
		partitions: newBoundaries(env.Memory, spec.Input, spec.Partition),
		results:    vector.NewTable(env.Memory, spec.Types()[len(spec.Input):]),
	}
	if slices.ContainsFunc(spec.Calls, func(c Call) bool { return c.Function == rank || c.Function == denseRank || c.Function == percentRank }) {
		r.peers = newBoundaries(env.Memory, spec.Input, spec.orderColumns())
	}
	return r
}

func (r *ranking) Next() *vector.Batch {
	batch := r.input.Next()
	if batch == nil {
		return nil
	}
	if r.numberRows(batch); r.peers != nil {
		r.rankRows(batch)
	}
	for i, call := range r.calls {
		r.compute(call, batch, r.results.Builders[i])
	}
	r.out = vector.Batch{Columns: append(append(r.out.Columns[:0], batch.Columns...), r.results.Columns...), Len: batch.Len}
	return &r.out
}

// The loops have no branches, which small partitions would make unpredictable.

func (r *ranking) numberRows(batch *vector.Batch) {
	r.opensPartition = memory.Resize(r.account, r.opensPartition, batch.Len)
	r.numbers = memory.Resize(r.account, r.numbers, batch.Len)
	clear(r.opensPartition)
	r.partitions.mark(batch, r.opensPartition)
	number, numbers := r.number, r.numbers
	for i, opens := range r.opensPartition {
		number = number&int32(kernel.Bit(opens)-1) + 1
		numbers[i] = number
	}
	r.number = number
}

func (r *ranking) rankRows(batch *vector.Batch) {
	r.opensPeers = memory.Resize(r.account, r.opensPeers, batch.Len)
	r.ranks, r.denseRanks = memory.Resize(r.account, r.ranks, batch.Len), memory.Resize(r.account, r.denseRanks, batch.Len)
	copy(r.opensPeers, r.opensPartition)
	r.peers.mark(batch, r.opensPeers)
	sparse, dense := r.rank, r.denseRank
	for i, opens := range r.opensPeers {
		step := int32(kernel.Bit(opens))
		sparse += (r.numbers[i] - sparse) & -step
		dense = dense&int32(kernel.Bit(r.opensPartition[i])-1) + step
		r.ranks[i], r.denseRanks[i] = sparse, dense
	}
	r.rank, r.denseRank = sparse, dense
}

func (r *ranking) compute(call Call, batch *vector.Batch, out *vector.Builder) {
	argument := func(i int) []int64 {
		r.words[i] = memory.Resize(r.account, r.words[i], batch.Len)
		return vector.Integers(batch.Columns[call.Arguments[i]], r.words[i])
	}
	switch call.Function {
	case rowNumber:
		copy(vector.Start[int32](out, batch.Len), r.numbers)
	case rank:
		copy(vector.Start[int32](out, batch.Len), r.ranks)
	case denseRank:
		copy(vector.Start[int32](out, batch.Len), r.denseRanks)
	case percentRank:
		shares := vector.Start[float64](out, batch.Len)
		for i, size := range argument(0) {
			shares[i] = float64(r.ranks[i]-1) / float64(max(size-1, 1))
		}
	case cumeDist:
		shares, reached := vector.Start[float64](out, batch.Len), argument(1)
		for i, size := range argument(0) {
			shares[i] = float64(reached[i]) / float64(size)
		}
	case nTile:
		tiles, count := vector.Start[int32](out, batch.Len), int64(call.count())
		for i, size := range argument(0) {
			tiles[i] = tileOf(int64(r.numbers[i]-1), size, count)
		}
	default:
		fault.Raisef("%s cannot share a window with ranking functions", call.Function)
	}
}

// tileOf deals rows into tiles of equal size, of which the first ones take a row more.
func tileOf(row, rows, tiles int64) int32 {
	size, larger := rows/tiles, rows%tiles
	if row < larger*(size+1) {
		return int32(row/(size+1) + 1)
	}
	return int32((row-larger)/size + 1)
}
