package join

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/vector"
)

// joinPartitions spills the probe side as the build side was, and joins the pairs of partitions in turn.
func (j *hashJoin) joinPartitions() exec.Operator {
	probes := spill.NewPartitions(j.env, j.spec.Types[j.spec.probe()], j.spec.Keys[j.spec.probe()], j.depth)
	for batch := j.probe.Next(); batch != nil; batch = j.probe.Next() {
		probes.Append(batch)
	}
	buildRows, probeRows := rowsOf(j.spilled), rowsOf(probes)
	return exec.Concat(func() exec.Operator {
		build, probe := j.spilled.Take(), probes.Take()
		if build == nil {
			return nil
		}
		// So uneven a split means a few common keys, which no hash divides. Another split pays only if it
		// spares each part of the build side many probe rows of other keys.
		isCommon := build.Rows > buildRows/2 && (probe.Rows > probeRows/2 || probe.Bytes < build.Bytes/spill.Fanout)
		if isCommon || j.depth+1 == spill.MaxDepth {
			return j.joinInParts(build.Open(), probe)
		}
		partition := *j
		partition.build, partition.probe, partition.depth = build.Open(), j.failures.restore(probe.Open(), 0), j.depth+1
		partition.spilled, partition.output = nil, nil
		return &partition
	})
}

func rowsOf(partitions *spill.Partitions) (rows int64) {
	for _, run := range partitions.Runs {
		rows += run.Rows
	}
	return rows
}

// joinInParts joins as much of the build side as fits with the whole probe side, over and over.
func (j *hashJoin) joinInParts(build exec.Operator, probe *spill.Run) exec.Operator {
	matched := &carry{env: j.env}
	var part *table
	var batch *vector.Batch
	return exec.Concat(func() exec.Operator {
		matched.turn()
		if part == nil {
			batch = build.Next()
		} else if part.account.Close(); batch == nil {
			return nil
		}
		part = newTable(j.env.Memory.Child(), j.spec)
		for ; batch != nil && (part.rows.Len == 0 || part.fits(batch, j.spec)); batch = build.Next() {
			part.add(batch, j.spec)
		}
		part.finish(j)
		p := newProber(j, part, j.failures.restore(probe.Open(), 0))
		p.carry, p.partsFollow = matched, batch != nil
		return p
	})
}
