package aggregate

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// pagedBest finds the best row of each frame among rows that may be on disk. Of those before the pivot it holds
// one piece, and the best value of each other piece.
type pagedBest struct {
	twoStacks
	env     *exec.Env
	account *memory.Account
	store   *tape.Rows
	rule    keepRule

	running   *vector.Builder // the best value after the pivot, or none
	runningAt int

	pieces  []piece
	leaders *vector.Builder // each piece's best value

	current, first int // the piece in hand, and the position where values begins
	values         *vector.Builder
	bests          []int32 // the best row of values from each on
}

type piece struct {
	end, leaderAt int
	best          int // of the pieces from this one on
}

// A contender is a value and its position.
type contender struct {
	values        *vector.Vector
	row, position int
}

func newPagedBest(env *exec.Env, store *tape.Rows, rule keepRule) *pagedBest {
	account, t := env.Memory.Child(), store.Resident().Columns[0].Type
	return &pagedBest{
		env: env, account: account, store: store, rule: rule,
		running: vector.NewBuilder(account, t), leaders: vector.NewBuilder(account, t), values: vector.NewBuilder(account, t),
	}
}

func (b *pagedBest) better(earlier, later contender) contender {
	if b.rule.displaces(later.values, later.row, earlier.values, earlier.row) {
		return later
	}
	return earlier
}

// best returns the position of the best row of a frame that is not empty.
func (b *pagedBest) best(start, end int) int {
	restart, from := b.move(start, end, 0)
	if restart {
		b.running.Reset()
		b.survey(start)
	}
	if b.add(tape.Upper, from, end); start == b.pivot {
		return b.runningAt
	}
	if start-b.first >= b.values.Len {
		b.load(start)
	}
	row := int(b.bests[start-b.first])
	winner := contender{&b.values.Vector, row, b.first + row}
	if next := b.current + 1; next < len(b.pieces) {
		winner = b.better(winner, b.leader(b.pieces[next].best))
	}
	if b.running.Len > 0 {
		winner = b.better(winner, contender{&b.running.Vector, 0, b.runningAt})
	}
	return winner.position
}

// bestOfPiece returns the best of the first n of the positions from:to.
func (b *pagedBest) bestOfPiece(c tape.Cursor, from, to int) (best contender, n int) {
	b.env.CheckCancelled()
	page, row, n := b.store.Piece(c, from, to)
	best = contender{page.Columns[0], row, from}
	for i := 1; i < n; i++ {
		best = b.better(best, contender{best.values, row + i, from + i})
	}
	return best, n
}

// add folds positions into running.
func (b *pagedBest) add(c tape.Cursor, from, to int) {
	for from < to {
		best, n := b.bestOfPiece(c, from, to)
		if b.running.Len == 0 || b.rule.displaces(best.values, best.row, &b.running.Vector, 0) {
			b.running.Reset()
			b.running.Append(best.values, []int32{int32(best.row)})
			b.runningAt = best.position
		}
		from += n
	}
}

func (b *pagedBest) leader(piece int) contender {
	return contender{&b.leaders.Vector, piece, b.pieces[piece].leaderAt}
}

// survey divides the positions from start to the pivot into pieces.
func (b *pagedBest) survey(start int) {
	b.leaders.Reset()
	b.values.Reset()
	b.pieces, b.current, b.first = b.pieces[:0], 0, start
	for from := start; from < b.pivot; {
		best, n := b.bestOfPiece(tape.Survey, from, b.pivot)
		from += n
		b.pieces = memory.Grow(b.account, b.pieces, b.leaders.Len+1)
		b.pieces[b.leaders.Len] = piece{end: from, leaderAt: best.position, best: b.leaders.Len}
		b.leaders.Append(best.values, []int32{int32(best.row)})
	}
	for i := len(b.pieces) - 2; i >= 0; i-- {
		b.pieces[i].best = b.better(b.leader(i), b.leader(b.pieces[i+1].best)).row
	}
}

// load takes the rest of start's piece in hand.
func (b *pagedBest) load(start int) {
	for b.pieces[b.current].end <= start {
		b.current++
	}
	b.first = start
	b.values.Reset()
	for end := b.pieces[b.current].end; start < end; {
		page, row, n := b.store.Piece(tape.Lower, start, end)
		b.values.Append(page.Columns[0].Slice(row, row+n), nil)
		start += n
	}
	values := &b.values.Vector
	b.bests = memory.Resize(b.account, b.bests, values.Len)
	for row, best := values.Len-1, values.Len-1; row >= 0; row-- {
		if !b.rule.displaces(values, best, values, row) {
			best = row
		}
		b.bests[row] = int32(best)
	}
}
