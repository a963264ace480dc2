package join

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// joinSpilled gives the probe rows columns for what a spill would lose: their failures, and if it matters
// their order. It then restores both to what the partitions yield.
func (j *hashJoin) joinSpilled() exec.Operator {
	spec, side := *j.spec, j.spec.probe()
	width, ordered := len(spec.Types[side]), j.sortEnv != nil && !spec.keeps(spec.Build)
	scratch := j.env.Memory.Child()
	defer scratch.Close() // The probe side is on disk by then.
	tagged := *j
	tagged.spec, tagged.failures = &spec, &failureLog{width: width}
	tagged.probe = tagged.failures.record(scratch, j.probe)
	spec.Types[side] = append(slices.Clone(spec.Types[side]), failureNumberType)
	if ordered {
		tagged.probe, spec.Types[side] = Number(scratch, tagged.probe), append(spec.Types[side], NumberType)
	}
	added, first := len(spec.Types[side])-width, 0
	if side == Right {
		first = len(spec.Types[Left])
	}
	if j.condition != nil {
		tagged.condition = &columnHider{predicate: j.condition, from: first + width, to: first + width + added}
	}
	output, types := tagged.joinPartitions(), spec.OutputTypes()
	if !spec.yieldsPairs() {
		if first = 0; spec.Kept != side {
			return output
		}
	}
	if ordered {
		output = exec.Meter(j.sortEnv, sort.New(j.sortEnv, output, types, []rowkey.Field{{Column: first + width + 1}}))
	}
	return exec.NewPick(tagged.failures.restore(output, first), slices.Delete(exec.Columns(0, len(types)), first+width, first+width+added))
}

type columnHider struct {
	predicate exec.Predicate
	from, to  int
}

func (h *columnHider) Select(batch *vector.Batch) ([]int32, error) {
	return h.predicate.Select(&vector.Batch{Columns: slices.Concat(batch.Columns[:h.from], batch.Columns[h.to:]), Len: batch.Len})
}
