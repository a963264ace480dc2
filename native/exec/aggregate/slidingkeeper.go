package aggregate

import (
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// The keeper's rows are a null, the last pick if it has been dropped, and then the positions from first on.
const (
	pinnedRow = 1
	firstRow  = 2
)

// slidingKeeper picks one row of each frame, by its place or by its value.
type slidingKeeper struct {
	*keeper
	anchored bool
	skip     int
	spare    *vector.Table
	first    int
	picked   int // or -1

	// candidates[oldest:] are the positions that no later one displaces, so the oldest is the best.
	candidates      []int
	oldest, reached int
}

func newSlidingKeeper(k *keeper, call SlidingCall) *slidingKeeper {
	k.rows.AppendNulls(1)
	return &slidingKeeper{
		keeper: k, anchored: call.Anchored, skip: call.Skip, picked: -1, spare: vector.NewTable(k.account, k.rows.Types()),
	}
}

func (k *slidingKeeper) rowOf(position int) int32 {
	return int32(max(position-k.first+firstRow, pinnedRow))
}

func (k *slidingKeeper) push(in *input, skip []bool, keep int) {
	if k.rule.tiesGoToLater {
		keep -= k.skip + 1 // Last counts back from a frame's end.
	}
	if 2*(keep-k.first) > k.rows.Len {
		k.spare.AppendNulls(1)
		if k.picked < 0 {
			k.spare.AppendNulls(1)
		} else {
			k.spare.Append(&k.rows.Batch, []int32{k.rowOf(k.picked)})
		}
		k.spare.Append(k.rows.Slice(int(k.rowOf(keep)), k.rows.Len), nil)
		k.rows, k.spare, k.first = k.spare, k.rows, keep
		k.spare.Reset()
	}
	columns, groups := in.takeUnless(skip, k.columns...)
	k.rows.Append(&vector.Batch{Columns: columns, Len: len(groups)}, nil)
}

func (k *slidingKeeper) slide(starts, ends []int) {
	for i, start := range starts {
		switch end := ends[i]; {
		case end-start <= k.skip:
			k.held[i] = 0
			continue
		case k.rule.byValue:
			k.picked = k.best(start, end)
		case k.rule.tiesGoToLater:
			k.picked = end - 1 - k.skip
		default:
			k.picked = start + k.skip
		}
		k.held[i] = k.rowOf(k.picked)
	}
}

func (k *slidingKeeper) best(start, end int) int {
	for k.oldest < len(k.candidates) && k.candidates[k.oldest] < start {
		k.oldest++
	}
	if 2*k.oldest > len(k.candidates) {
		k.candidates, k.oldest = k.candidates[:copy(k.candidates, k.candidates[k.oldest:])], 0
	}
	values := k.rows.Columns[0]
	for position := max(k.reached, start); position < end; position++ {
		n := len(k.candidates)
		for n > k.oldest && k.displaces(values, int(k.rowOf(position)), k.rowOf(k.candidates[n-1])) {
			n--
		}
		if n == k.oldest || !k.anchored { // The best of an anchored frame never leaves it.
			k.candidates = memory.Grow(k.account, k.candidates, n+1)
			k.candidates[n] = position
		}
	}
	k.reached = end
	return k.candidates[k.oldest]
}
