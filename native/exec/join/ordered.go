package join

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// joinPartitionsInOrder numbers the probe rows, and sorts by that number what the partitions yield.
func (j *hashJoin) joinPartitionsInOrder() exec.Operator {
	spec, side := *j.spec, j.spec.probe()
	number := len(spec.Types[side])
	spec.Types[side] = append(slices.Clone(spec.Types[side]), rowNumberType)
	inPair := number
	if side == Right {
		inPair += len(spec.Types[Left])
	}
	if spec.yieldsPairs() {
		number = inPair
	}
	numbered := *j
	numbered.spec, numbered.ordered = &spec, false
	numbered.probe = &rowNumberer{input: j.probe, numbers: vector.NewBuilder(j.env.Memory, rowNumberType)}
	if j.condition != nil {
		numbered.condition = &columnHider{predicate: j.condition, hidden: inPair}
	}
	types := spec.OutputTypes()
	sorted := sort.New(j.env, numbered.joinPartitions(), types, []rowkey.Field{{Column: number}})
	return exec.NewPick(sorted, slices.Delete(exec.Columns(0, len(types)), number, number+1))
}

var rowNumberType = vector.Of(vector.Int64)

type rowNumberer struct {
	input   exec.Operator
	numbers *vector.Builder
	next    int64
}

func (r *rowNumberer) Next() *vector.Batch {
	batch := r.input.Next()
	if batch == nil {
		return nil
	}
	numbers := vector.Start[int64](r.numbers, batch.Len)
	for i := range numbers {
		numbers[i] = r.next
		r.next++
	}
	return &vector.Batch{Columns: append(slices.Clip(batch.Columns), &r.numbers.Vector), Len: batch.Len}
}

type columnHider struct {
	predicate exec.Predicate
	hidden    int
}

func (h *columnHider) Select(batch *vector.Batch) ([]int32, error) {
	return h.predicate.Select(&vector.Batch{Columns: slices.Concat(batch.Columns[:h.hidden], batch.Columns[h.hidden+1:]), Len: batch.Len})
}
