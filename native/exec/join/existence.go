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
	rows, keys, index := p.hitRows, p.hitKeys, p.table.index
	for tried, width := 0, 1; len(rows) > 0; tried, width = tried+width, min(2*width, p.maxPairs) {
		n := 0
		for i, row := range rows {
			matches := index.RowsOf(keys[i])[tried:]
			if matches = matches[:min(len(matches), width)]; n+len(matches) > p.maxPairs {
				p.markPassing(p.pairs.first(n))
				n = 0
			}
			for _, match := range matches {
				p.pairs.probe[n], p.pairs.build[n] = row, match
				n++
			}
		}
		p.markPassing(p.pairs.first(n))
		open := 0
		for i, row := range rows {
			rows[open], keys[open] = row, keys[i]
			open += kernel.Bit(!p.probeMatched[row] && len(index.RowsOf(keys[i])) > tried+width)
		}
		rows, keys = rows[:open], keys[:open]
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

// skipMatched returns how many of a key's first rows need no further match.
func (p *prober) skipMatched(key int32) int {
	rows, from := p.table.index.RowsOf(key), &p.unmatchedFrom[key]
	for int(*from) < len(rows) && p.buildMatched[rows[*from]] {
		*from++
	}
	return int(*from)
}
