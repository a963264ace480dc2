package aggregate

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// slidingKeeper picks one row of each frame, by its place or by its value. Its picks never move back.
type slidingKeeper struct {
	*keeper
	env      *exec.Env
	anchored bool
	skip     int
	store    *tape.Rows
	picks    []int // of each frame
	picked   int   // the last that was not tape.None

	// While the store is resident, candidates[oldest:] are the positions that no later one displaces, so the
	// oldest is the best. Otherwise candidates is nil, and paged is in use.
	candidates      []int
	oldest, reached int
	paged           *pagedBest

	// The keeper's rows, which the writers read, are borrowed from the store or are copies.
	borrowed vector.Table
	copies   *vector.Table
	lends    bool // the last buffers point into the store
	selector *vector.Selector
}

func newSlidingKeeper(env *exec.Env, k *keeper, call SlidingCall) *slidingKeeper {
	return &slidingKeeper{
		keeper: k, env: env, anchored: call.Anchored, skip: call.Skip, store: tape.NewRows(env, k.rows.Types()),
		picked: tape.None, copies: k.rows, selector: vector.NewSelector(k.account),
	}
}

func (k *slidingKeeper) push(in *input, skip []bool, keep int) {
	if k.rule.tiesGoToLater {
		keep -= k.skip + 1 // Last counts back from a frame's end.
	}
	pin := tape.None
	if k.anchored {
		pin = k.picked
	}
	columns, groups := in.takeUnless(skip, k.columns...)
	k.store.Append(&vector.Batch{Columns: columns, Len: len(groups)}, keep, pin)
}

func (k *slidingKeeper) spill(keep int, buffersInUse bool) {
	if (!buffersInUse || !k.lends) && k.store.Spill(keep-k.skip) {
		memory.Free(k.account, k.candidates)
		k.candidates = nil
	}
}

func (k *slidingKeeper) slide(starts, ends []int) {
	if k.rule.byValue {
		k.chooseSearch(starts[0])
	}
	k.picks = memory.Resize(k.account, k.picks, len(starts))
	for i, start := range starts {
		switch end := ends[i]; {
		case end-start <= k.skip:
			k.picks[i] = tape.None
			continue
		case k.paged != nil:
			k.picked, k.reached = k.paged.best(start, end), end
		case k.rule.byValue:
			k.picked, k.reached = k.best(start, end), end
		case k.rule.tiesGoToLater:
			k.picked = end - 1 - k.skip
		default:
			k.picked = start + k.skip
		}
		k.picks[i] = k.picked
	}
}

// chooseSearch begins the search that suits the store, unless that is under way. The rows of an anchored frame
// are gone, so it carries on from their best.
func (k *slidingKeeper) chooseSearch(start int) {
	carriesOn := k.anchored && k.picked >= start
	switch isResident := k.store.IsResident(); {
	case isResident && k.candidates == nil:
		if k.paged != nil {
			k.paged.account.Close()
		}
		k.paged, k.candidates, k.oldest = nil, memory.Make[int](k.account, 1), 0
		if k.candidates[0] = k.picked; !carriesOn {
			k.candidates, k.reached = k.candidates[:0], start
		}
	case !isResident && k.paged == nil:
		if k.paged = newPagedBest(k.env, k.store, k.rule); carriesOn {
			k.paged.add(tape.Inner, k.picked, k.picked+1)
			k.paged.twoStacks = twoStacks{start, k.reached}
		}
	}
}

func (k *slidingKeeper) best(start, end int) int {
	for k.oldest < len(k.candidates) && k.candidates[k.oldest] < start {
		k.oldest++
	}
	if 2*k.oldest > len(k.candidates) {
		k.candidates, k.oldest = k.candidates[:copy(k.candidates, k.candidates[k.oldest:])], 0
	}
	values := k.store.Resident().Columns[0]
	for position := max(k.reached, start); position < end; position++ {
		n := len(k.candidates)
		for n > k.oldest && k.rule.displaces(values, k.store.RowOf(position), values, k.store.RowOf(k.candidates[n-1])) {
			n--
		}
		if n == k.oldest || !k.anchored { // The best of an anchored frame never leaves it.
			k.candidates = memory.Grow(k.account, k.candidates, n+1)
			k.candidates[n] = position
		}
	}
	return k.candidates[k.oldest]
}

func (k *slidingKeeper) cut(from, to int) int {
	page, n := k.store.Locate(tape.Inner, k.picks[from:to], k.held[from:to])
	if k.isVariable {
		n = vector.RowsWithin(k.selector.Select(page.Columns, k.held[from:from+n]), n, k.env.BatchLimit())
	}
	// A large store must stay free to spill.
	if page == k.store.Resident() && (!k.isVariable || k.store.IsSmall()) {
		k.borrowed.Batch, k.rows, k.lends = *page, &k.borrowed, k.isVariable
		return from + n
	}
	k.rows, k.lends = k.copies, false
	k.copies.Reset()
	k.copies.AppendNulls(1)
	k.copies.Append(page, k.held[from:from+n])
	for i, pick := range k.picks[from : from+n] {
		k.held[from+i] = int32(kernel.Bit(pick != tape.None) * (i + 1))
	}
	return from + n
}
