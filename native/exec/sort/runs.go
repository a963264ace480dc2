package sort

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec/limit"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	maxFanIn = 128
	// copiesPerBlock counts a block as read, as decoded, as keys and as merged.
	copiesPerBlock = 4
)

// A run is sorted rows on disk. Earlier runs hold earlier rows of the input.
type run struct {
	*spill.Run
	largestBlock int64
}

func (s *sorter) newRun() *run { return &run{Run: spill.NewRun(s.env, s.types)} }

func (r *run) append(batch *vector.Batch) {
	r.largestBlock = max(r.largestBlock, batch.Footprint()+keyBytesPerRow*int64(batch.Len))
	r.Append(batch)
}

// fanIn returns how many runs there is memory to merge at once. A merge cannot spill, so it leaves as much
// as it takes to the operators above.
func (s *sorter) fanIn() int {
	var block int64
	for _, r := range s.runs {
		block = max(block, r.largestBlock)
	}
	n := min(len(s.runs), maxFanIn)
	for n > 2 && !s.env.Memory.Fits(2*int64(n)*(copiesPerBlock*block+spill.BufferSize)) {
		n = n * 2 / 3
	}
	return n
}

// mergeAll merges neighbouring runs, which keeps the sort stable, until one last merge can yield them all.
func (s *sorter) mergeAll() *merger {
	fanIn := s.fanIn()
	for first := 0; len(s.runs) > fanIn; first++ {
		n := min(fanIn, len(s.runs)-fanIn+1)
		if first+n > len(s.runs) {
			first = 0
		}
		longer := s.newRun()
		merged := newMerger(s, s.runs[first:first+n], s.env.BatchRows, longer.BlockBytes())
		rows := limit.New(merged, 0, s.limit)
		for batch := rows.Next(); batch != nil; batch = rows.Next() {
			s.env.CheckCancelled()
			longer.append(batch)
		}
		merged.close()
		s.runs = slices.Replace(s.runs, first, first+n, longer)
	}
	return newMerger(s, s.runs, s.env.BatchRows, s.env.BatchLimit())
}
