package join

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A prober joins its input with one table, in the input's order, and then yields what is due of the table's rows.
type prober struct {
	env       *exec.Env
	spec      *Spec
	condition exec.Predicate
	table     *table
	summary   summary
	account   *memory.Account
	finder    *hashtable.Prober
	selectors [2]*vector.Selector
	// maxPairs bounds both a probe batch and a run of pairs, so that together they fit a batch.
	maxPairs int

	input exec.Operator // nil once it has ended
	whole *vector.Batch // the input's batch, of which taken rows have been probed
	taken int
	batch *vector.Batch
	keys  vector.Batch
	// A hit is a row of the batch with a span of candidates. The pairs of the hits before hit are done, and
	// the first offset pairs of that one.
	hitRows     []int32
	spans       []span
	hit, offset int
	settled     int     // the batch's rows before this have come out of an outer join
	hitKeys     []int32 // stand in for spans where keys are unique

	probeTerms rangeTerms
	bounds     []int64
	bandRows   []int32

	probeMatched, buildMatched []bool
	matchedRun                 []int32 // for each place in candidateRows, how many rows from there on have matched
	// When the build side comes in parts, the probe rows' fates are open until the last part.
	carry       *carry
	partsFollow bool

	pairs, merged pairs
	absent        []bool
	rows          []int32
	buildEmitted  int
	nullRow       *vector.Table
	mark          vector.Vector
	out           vector.Batch
	cutter        exec.Cutter
	pending       error
}

func newProber(j *hashJoin, t *table, input exec.Operator) *prober {
	account, spec := j.env.Memory.Child(), j.spec
	p := &prober{
		env: j.env, spec: spec, condition: j.condition, table: t, summary: j.summary, account: account,
		finder: t.index.NewProber(account), input: input, probeTerms: j.probeTerms,
		maxPairs:  min(j.env.BatchRows, vector.MaxRows/2),
		selectors: [2]*vector.Selector{vector.NewSelector(account), vector.NewSelector(account)},
	}
	p.pairs, p.rows = newPairs(account, p.maxPairs), memory.Make[int32](account, p.maxPairs)
	if spec.keeps(spec.Build) {
		p.buildMatched = memory.MakeZeroed[bool](account, t.count)
		if !spec.yieldsPairs() && p.condition != nil && !t.hasUniqueKeys() {
			p.matchedRun = memory.MakeZeroed[int32](account, t.count)
		}
	}
	if spec.NullAware && j.summary.hasNullKey {
		p.input = nil
	}
	return p
}

func (p *prober) Next() *vector.Batch {
	if !p.spec.yieldsPairs() {
		return p.next()
	}
	// A probe batch is bounded in bytes, and stays so unless its rows repeat.
	from, to := 0, len(p.spec.Types[Left])+len(p.spec.Types[Right])
	if p.table.hasUniqueKeys() && p.spec.Build == Left {
		to = len(p.spec.Types[Left])
	} else if p.table.hasUniqueKeys() {
		from = len(p.spec.Types[Left])
	}
	if piece := p.cutter.Next(p.env, from, to); piece != nil {
		return piece
	}
	p.cutter.Start(p.next())
	return p.cutter.Next(p.env, from, to)
}

func (p *prober) next() *vector.Batch {
	for p.batch != nil || p.nextProbeBatch() {
		p.env.CheckCancelled()
		if out := p.step(); out != nil {
			return out
		}
	}
	for p.buildEmitted < len(p.buildMatched) {
		if out := p.nextBuildRows(); out != nil {
			return out
		}
	}
	p.account.Close()
	return nil
}

func (p *prober) nextProbeBatch() bool {
	if p.partsFollow && len(p.probeMatched) > 0 {
		p.carry.write(p.probeMatched)
		p.probeMatched = p.probeMatched[:0]
	}
	if p.input != nil && (p.whole == nil || p.taken == p.whole.Len) {
		if p.whole, p.taken = p.input.Next(), 0; p.whole == nil {
			p.input = nil
		}
	}
	if p.input == nil {
		return false
	}
	n := min(p.maxPairs, p.whole.Len-p.taken)
	p.batch = p.whole.Slice(p.taken, p.taken+n)
	p.taken += n
	p.findHits()
	if p.spec.keeps(p.spec.probe()) {
		if p.probeMatched = memory.Resize(p.account, p.probeMatched, n); p.carry != nil {
			p.carry.read(p.probeMatched)
		} else {
			clear(p.probeMatched)
		}
	}
	return true
}

func (p *prober) findHits() {
	p.hit, p.offset, p.settled = 0, 0, 0
	p.hitRows, p.hitKeys = p.finder.Find(keysOf(&p.keys, p.batch, p.spec.Keys[p.spec.probe()]))
	switch starts := p.table.index.Starts; {
	case p.table.ranges != nil:
		p.findInRanges(p.hitRows, p.hitKeys)
	case starts != nil && (p.condition != nil || p.spec.yieldsPairs()):
		p.spans = memory.Resize(p.account, p.spans, len(p.hitKeys))
		for i, key := range p.hitKeys {
			p.spans[i] = span{*kernel.At(starts, key), *kernel.At(starts, key+1)}
		}
	}
}

// step works on the probe batch, and drops it when it is done. It returns nil if no rows are due yet.
func (p *prober) step() *vector.Batch {
	if p.spec.yieldsPairs() {
		return p.nextPairs()
	}
	batch := p.batch
	defer func() { p.batch = nil }()
	if p.spec.Kept == p.spec.Build {
		p.markBuildRows()
		return nil
	}
	p.markProbeRows()
	if p.partsFollow {
		return nil
	}
	if p.spec.NullAware && p.summary.hasRows && p.keys.Columns[0].Nulls != nil {
		kernel.Or(p.probeMatched, p.probeMatched, p.keys.Columns[0].Nulls)
	}
	return p.verdicts(batch, p.probeMatched)
}

// verdicts returns what a semi, anti or mark join yields for rows of its kept side.
func (p *prober) verdicts(batch *vector.Batch, matched []bool) *vector.Batch {
	if p.spec.Kind == Mark {
		p.mark = markColumn(matched)
		p.out = vector.Batch{Columns: append(append(p.out.Columns[:0], batch.Columns...), &p.mark), Len: batch.Len}
		return &p.out
	}
	switch rows := kernel.Positions(p.rows, matched, p.spec.Kind == Semi); len(rows) {
	case 0:
		return nil
	case batch.Len:
		return batch
	default:
		return p.joined(p.selectors[p.spec.Kept].Select(batch.Columns, rows), nil, len(rows))
	}
}

// nextBuildRows returns what is due of the next rows of the table, once all probing is done.
func (p *prober) nextBuildRows() *vector.Batch {
	p.env.CheckCancelled()
	from := p.buildEmitted
	batch := p.table.rows.Slice(from, min(from+p.maxPairs, len(p.buildMatched)))
	batch = batch.Slice(0, vector.RowsWithin(batch.Columns, batch.Len, p.env.BatchLimit()))
	p.buildEmitted += batch.Len
	matched := p.buildMatched[from:p.buildEmitted]
	if !p.spec.yieldsPairs() {
		return p.verdicts(batch, matched)
	}
	rows := kernel.Positions(p.rows, matched, false)
	if len(rows) == 0 {
		return nil
	}
	if p.nullRow == nil {
		p.nullRow = vector.NewTable(p.account, p.spec.Types[p.spec.probe()])
		p.nullRow.AppendNulls(1)
	}
	return p.joined(p.selectors[p.spec.probe()].Select(p.nullRow.Columns, vector.Zeros(len(rows))),
		p.selectors[p.spec.Build].Select(batch.Columns, rows), len(rows))
}

func (p *prober) joined(probe, build []*vector.Vector, rows int) *vector.Batch {
	left, right := probe, build
	if p.spec.Build == Left {
		left, right = build, probe
	}
	p.out = vector.Batch{Columns: append(append(p.out.Columns[:0], left...), right...), Len: rows}
	return &p.out
}
