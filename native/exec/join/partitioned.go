package join

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// joinPartitions spills the probe side as the build side was, and joins the pairs of partitions in turn.
func (j *hashJoin) joinPartitions() exec.Operator {
	if j.ordered && !j.spec.keeps(j.spec.Build) {
		return j.joinPartitionsInOrder()
	}
	types, keys := j.spec.Types[j.spec.probe()], j.spec.Keys[j.spec.probe()]
	probes := spill.NewPartitions(j.env, types, keys, j.depth)
	input := exec.RaiseFailures(j.probe, exec.Columns(0, len(types)))
	for batch := input.Next(); batch != nil; batch = input.Next() {
		probes.Append(batch)
	}
	var buildRows int64
	for _, run := range j.spilled.Runs {
		buildRows += run.Rows
	}
	return exec.Concat(func() exec.Operator {
		build, probe := j.spilled.Take(), probes.Take()
		switch {
		case build == nil:
			return nil
		case build.Rows > buildRows/2 || j.depth+1 == spill.MaxDepth:
			// So uneven a split means a few common keys, which no hash divides.
			return j.joinInParts(build.Open(), probe)
		default:
			partition := *j
			partition.build, partition.probe, partition.depth = build.Open(), probe.Open(), j.depth+1
			partition.spilled, partition.output, partition.ordered = nil, nil, false
			return &partition
		}
	})
}

// joinInParts joins as much of the build side as fits with the whole probe side, over and over.
func (j *hashJoin) joinInParts(build exec.Operator, probe *spill.Run) exec.Operator {
	var matched []bool
	if j.spec.keeps(j.spec.probe()) {
		matched = memory.MakeZeroed[bool](j.env.Memory, int(probe.Rows))
	}
	var part *table
	var batch *vector.Batch
	return exec.Concat(func() exec.Operator {
		if part == nil {
			batch = build.Next()
		} else if part.account.Close(); batch == nil {
			memory.Free(j.env.Memory, matched)
			return nil
		}
		part = newTable(j.env.Memory.Child(), j.spec)
		for ; batch != nil && (part.rows.Len == 0 || part.fits(batch, j.spec)); batch = build.Next() {
			part.rows.Append(batch, nil)
		}
		part.finish(j)
		p := newProber(j, part, probe.Open())
		p.carried, p.partsFollow = matched, batch != nil
		return p
	})
}
