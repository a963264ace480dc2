package sort

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A cursor is a position in a run.
type cursor struct {
	run     *run
	blocks  exec.Operator
	encoder *rowkey.Encoder
	block   *vector.Batch // nil at the run's end
	keys    []vector.View
	row     int
	// places has, for each row before row that is not yet staged, its place in the output.
	places []int32
	// prefix is the start of the row's key, which decides most comparisons.
	prefix   uint64
	rowBytes int64 // the block's mean
}

// A merger yields the rows of runs in order, and removes the runs. It copies each run's share of a batch
// in one piece, and yields a dictionary over those pieces.
type merger struct {
	account  *memory.Account
	cursors  []cursor
	maxBytes int64
	// losers is a tournament: node i has the children 2i and 2i+1, the cursors are its leaves, and node 0
	// holds the winner.
	losers   []int
	staged   *vector.Table
	order    []int32
	selector *vector.Selector
	out      vector.Batch
}

func newMerger(s *sorter, runs []*run, maxRows, maxBytes int) *merger {
	account := s.env.Memory.Child()
	m := &merger{
		account: account, cursors: make([]cursor, len(runs)), maxBytes: int64(maxBytes), losers: make([]int, len(runs)),
		staged: vector.NewTable(account, s.types), order: memory.Make[int32](account, maxRows),
		selector: vector.NewSelector(account),
	}
	for i, r := range runs {
		m.cursors[i] = cursor{
			run: r, blocks: r.Open(), encoder: rowkey.NewEncoder(account, s.types, s.fields),
			places: memory.Make[int32](account, maxRows)[:0],
		}
		m.cursors[i].nextBlock()
	}
	m.losers[0] = m.play(1)
	return m
}

func (c *cursor) nextBlock() {
	if c.block, c.row = c.blocks.Next(), 0; c.block == nil {
		c.prefix = ^uint64(0)
		return
	}
	c.keys, c.rowBytes = c.encoder.Encode(c.block), c.block.Footprint()/int64(c.block.Len)
	c.prefix = c.keys[0].Prefix()
}

// play holds the matches below a node, and returns their winner.
func (m *merger) play(node int) int {
	if node >= len(m.cursors) {
		return node - len(m.cursors)
	}
	winner, loser := m.play(2*node), m.play(2*node+1)
	if m.precedes(loser, winner) {
		winner, loser = loser, winner
	}
	m.losers[node] = loser
	return winner
}

func (m *merger) precedes(i, j int) bool {
	a, b := &m.cursors[i], &m.cursors[j]
	switch {
	case a.prefix != b.prefix:
		return a.prefix < b.prefix
	case a.block == nil || b.block == nil:
		return b.block == nil
	}
	order := a.keys[a.row].Compare(&b.keys[b.row])
	return order < 0 || order == 0 && i < j
}

func (m *merger) Next() *vector.Batch {
	winner := m.losers[0]
	if m.cursors[winner].block == nil {
		m.close()
		return nil
	}
	m.staged.Reset()
	n := 0
	for bytes := int64(0); n < len(m.order) && bytes < m.maxBytes && m.cursors[winner].block != nil; n++ {
		c := &m.cursors[winner]
		c.places = append(c.places, int32(n))
		bytes += c.rowBytes
		if c.row++; c.row < len(c.keys) {
			c.prefix = c.keys[c.row].Prefix()
		} else {
			m.stage(c)
			c.nextBlock()
		}
		for node := (winner + len(m.cursors)) / 2; node > 0; node /= 2 {
			if rival := m.losers[node]; m.precedes(rival, winner) {
				winner, m.losers[node] = rival, winner
			}
		}
	}
	m.losers[0] = winner
	for i := range m.cursors {
		m.stage(&m.cursors[i])
	}
	m.out = vector.Batch{Columns: m.selector.Select(m.staged.Columns, m.order[:n]), Len: n}
	return &m.out
}

func (m *merger) stage(c *cursor) {
	if len(c.places) == 0 {
		return
	}
	for i, place := range c.places {
		m.order[place] = int32(m.staged.Len + i)
	}
	m.staged.Append(c.block, vector.AllRows(c.row)[c.row-len(c.places):])
	c.places = c.places[:0]
}

// close frees the merger's memory and removes its runs. Closing again does nothing.
func (m *merger) close() {
	for i := range m.cursors {
		m.cursors[i].run.Remove()
	}
	m.cursors = nil
	m.account.Close()
}
