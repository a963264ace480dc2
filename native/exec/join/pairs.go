package join

import (
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// pairs lines up rows of the probe batch, ascending, with rows of the table.
type pairs struct{ probe, build []int32 }

func newPairs(account *memory.Account, capacity int) pairs {
	return pairs{memory.Make[int32](account, capacity), memory.Make[int32](account, capacity)}
}

func (s pairs) first(n int) pairs { return pairs{s.probe[:n], s.build[:n]} }

// candidates returns the next pairs that may match.
func (p *prober) candidates() pairs {
	rows, out := p.table.candidateRows(), p.pairs
	if p.table.hasUniqueKeys() {
		p.hit = len(p.hitRows)
		kernel.Gather(out.build, rows, p.hitKeys)
		return out.first(copy(out.probe, p.hitRows))
	}
	n, hit, offset := 0, p.hit, p.offset
	for ; hit < len(p.hitRows); hit, offset = hit+1, 0 {
		s, row := p.spans[hit], p.hitRows[hit]
		if p.matchedRun != nil {
			offset = max(offset, p.skipMatched(s))
		}
		matches := rows[int(s.from)+offset : s.to]
		room := len(out.probe) - n
		for _, match := range matches[:min(len(matches), room)] {
			*kernel.At(out.probe, n), *kernel.At(out.build, n) = row, match
			n++
		}
		if len(matches) > room {
			offset += room
			break
		}
	}
	p.hit, p.offset = hit, offset
	return out.first(n)
}

// passing returns the pairs that meet the condition. If it fails, they are those before the failure.
func (p *prober) passing(candidates pairs) (pairs, error) {
	if p.condition == nil || len(candidates.probe) == 0 {
		return candidates, nil
	}
	rows, err := p.condition.Select(p.columnsOf(candidates, nil))
	kernel.Gather(candidates.probe, candidates.probe, rows)
	kernel.Gather(candidates.build, candidates.build, rows)
	return candidates.first(len(rows)), err
}

func (p *prober) columnsOf(s pairs, buildAbsent []bool) *vector.Batch {
	probe := p.batch.Columns
	if len(s.probe) != p.batch.Len || !p.table.hasUniqueKeys() {
		probe = p.selectors[p.spec.probe()].Select(probe, s.probe)
	}
	return p.joined(probe, p.selectors[p.spec.Build].SelectOrNull(p.table.rows.Columns, s.build, buildAbsent), len(s.probe))
}

// nextPairs is one step of a join that yields both sides.
func (p *prober) nextPairs() (out *vector.Batch) {
	fault.Check(p.pending)
	matches, err := p.passing(p.candidates())
	p.pending = err
	p.record(matches.probe, p.probeMatched, p.spec.probe())
	p.record(matches.build, p.buildMatched, p.spec.Build)
	var buildAbsent []bool
	if p.spec.keeps(p.spec.probe()) && !p.partsFollow && err == nil {
		matches, buildAbsent = p.withUnmatched(matches)
	}
	if len(matches.probe) > 0 {
		out = p.columnsOf(matches, buildAbsent)
	}
	if p.hit == len(p.hitRows) && err == nil {
		p.batch = nil
	}
	return out
}

// record notes that rows of a side have matched, if that matters.
func (p *prober) record(rows []int32, matched []bool, side int) {
	if !p.spec.keeps(side) {
		return
	}
	single := p.spec.Kind == Single
	for _, row := range rows {
		if single && matched[row] {
			fault.Raise(&fault.Error{Code: fault.MultipleRows, Subject: "scalar subquery"})
		}
		matched[row] = true
	}
}

// withUnmatched adds, each in its place, the probe rows that now are known to match nothing.
func (p *prober) withUnmatched(matches pairs) (all pairs, buildAbsent []bool) {
	from, to := p.settled, p.batch.Len
	if p.hit < len(p.hitRows) {
		to = int(p.hitRows[p.hit])
	}
	p.settled = to
	unmatched := kernel.Positions(p.rows, p.probeMatched[from:to], false)
	if len(unmatched) == 0 {
		return matches, nil
	}
	if p.absent == nil {
		p.merged, p.absent = newPairs(p.account, 2*p.maxPairs), memory.Make[bool](p.account, 2*p.maxPairs)
	}
	all, next := p.merged.first(len(matches.probe)+len(unmatched)), 0
	for i := range all.probe {
		if next < len(matches.probe) && (len(unmatched) == 0 || matches.probe[next] < unmatched[0]+int32(from)) {
			all.probe[i], all.build[i], p.absent[i] = matches.probe[next], matches.build[next], false
			next++
		} else {
			all.probe[i], all.build[i], p.absent[i] = unmatched[0]+int32(from), 0, true
			unmatched = unmatched[1:]
		}
	}
	return all, p.absent[:len(all.probe)]
}
