package join

import (
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// markProbeRows finds which rows of the probe batch have a match. Under a condition it tries one candidate
// for each row, then two more for those still unmatched, then four, so a common key costs little.
func (p *prober) markProbeRows() {
	if p.condition == nil {
		p.record(p.hitRows, p.probeMatched, p.spec.probe())
		return
	}
	if p.table.hasUniqueKeys() {
		p.markPassing(p.candidates())
		return
	}
	rows, spans, candidates := p.hitRows, p.spans, p.table.candidateRows()
	for width := 1; len(rows) > 0; width = min(2*width, p.maxPairs) {
		n := 0
		for i, row := range rows {
			matches := candidates[spans[i].from:spans[i].to]
			if matches = matches[:min(len(matches), width)]; n+len(matches) > p.maxPairs {
				p.markPassing(p.pairs.first(n))
				n = 0
			}
			for _, match := range matches {
				p.pairs.probe[n], p.pairs.build[n] = row, match
				n++
			}
			spans[i].from += int32(len(matches))
		}
		p.markPassing(p.pairs.first(n))
		open := 0
		for i, row := range rows {
			rows[open], spans[open] = row, spans[i]
			open += kernel.Bit(!p.probeMatched[row]) & kernel.Bit(spans[i].from < spans[i].to)
		}
		rows, spans = rows[:open], spans[:open]
	}
}

// markBuildRows finds which rows of the table have a match in the probe batch.
func (p *prober) markBuildRows() {
	if p.condition != nil {
		for p.hit < len(p.hitRows) {
			p.markPassing(p.candidates())
		}
		return
	}
	for _, key := range p.hitKeys {
		if rows := p.table.index.RowsOf(key); !p.buildMatched[rows[0]] {
			for _, row := range rows {
				p.buildMatched[row] = true
			}
		}
	}
}

func (p *prober) markPassing(candidates pairs) {
	p.env.CheckCancelled()
	matches, err := p.passing(candidates)
	fault.Check(err)
	p.record(matches.probe, p.probeMatched, p.spec.probe())
	p.record(matches.build, p.buildMatched, p.spec.Build)
}

// skipMatched returns how many of a span's first rows need no further match.
func (p *prober) skipMatched(s span) int {
	rows, next := p.table.candidateRows(), s.from
	for next < s.to && p.buildMatched[rows[next]] {
		next += max(p.matchedRun[next], 1)
	}
	p.matchedRun[s.from] = next - s.from
	return int(min(next, s.to) - s.from)
}
