package join

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// hashJoin builds at its first pull, and then hands over to a prober or, if it had to spill, to the joins of
// its partitions.
type hashJoin struct {
	env                    *exec.Env
	spec                   *Spec
	condition              exec.Predicate
	buildTerms, probeTerms rangeTerms

	probe     exec.Operator
	build     exec.Operator // nil if the table is shared
	openBuild func() exec.Operator
	depth     int // how often these rows have been spilled
	summary   summary
	failures  *failureLog // of the probe rows, once they have been spilled
	// sortEnv is nil unless the probe side's order must survive a spill. The sort that restores it needs an
	// account of its own, so that it can spill while a partition's table grows.
	sortEnv *exec.Env

	table   *table // if it is this operator's own
	spilled *spill.Partitions
	output  exec.Operator
}

func newHashJoin(env *exec.Env, spec *Spec) *hashJoin {
	j := &hashJoin{env: env, spec: spec}
	if spec.Condition != nil {
		j.condition = spec.Condition(env)
	}
	if spec.Range != nil {
		j.buildTerms = spec.Range.open(env, func(l *Limit) Term { return l.Build })
		j.probeTerms = spec.Range.open(env, func(l *Limit) Term { return l.Probe })
	}
	return j
}

// New returns a join. openBuild is called only if the build side must be read, and again if a table for
// sharing could not be built. Neither side's keys, nor any build column, may have failures.
func New(env *exec.Env, spec *Spec, probe exec.Operator, openBuild func() exec.Operator) exec.Operator {
	j := newHashJoin(env, spec)
	j.probe, j.openBuild = probe, openBuild
	if spec.SharingKey == "" {
		j.build = openBuild()
	} else {
		j.sortEnv = env.Sibling()
	}
	return j
}

// PushFilter passes a filter to the side whose column it tests, and by equal keys to the other, as long as
// dropping a row there cannot make a row of the other side come out unmatched.
func (j *hashJoin) PushFilter(column int, filter exec.KeyFilter) {
	side, position, found := j.spec.origin(column)
	if !found || j.spec.yieldsUnmatched(1-side) {
		return
	}
	var inputs [2]exec.Operator
	inputs[j.spec.Build], inputs[j.spec.probe()] = j.build, j.probe
	exec.PushFilter(inputs[side], position, filter)
	if key := slices.Index(j.spec.Keys[side], position); key >= 0 && !j.spec.NullAware {
		exec.PushFilter(inputs[1-side], j.spec.Keys[1-side][key], filter)
	}
}

func (j *hashJoin) Next() *vector.Batch {
	if j.output == nil {
		j.output = j.start()
	}
	batch := j.output.Next()
	if batch == nil && j.table != nil {
		j.table.account.Close()
	}
	return batch
}

func (j *hashJoin) start() exec.Operator {
	if j.build == nil {
		if shared := j.env.Host.Share(j.spec.BroadcastPort, j.spec.SharingKey, j.buildShared); shared != nil {
			j.summary = shared.(*table).summary
			return j.probeWith(shared.(*table))
		}
		j.build = j.openBuild()
	}
	j.buildOwn()
	if j.spilled != nil && j.depth == 0 {
		return j.joinSpilled()
	}
	if j.spilled != nil {
		return j.joinPartitions()
	}
	j.table.finish(j)
	return j.probeWith(j.table)
}

func (j *hashJoin) buildShared(account *memory.Account) any {
	t, input := newTable(account, j.spec), j.openBuild()
	for batch := input.Next(); batch != nil; batch = input.Next() {
		t.summary.add(batch, j.spec.Keys[j.spec.Build])
		t.rows.Append(batch, nil)
	}
	t.finish(j)
	for key := range t.sets {
		t.set(key)
	}
	return t
}

func (j *hashJoin) buildOwn() {
	j.table = newTable(j.env.Memory.Child(), j.spec)
	for {
		batch := j.env.PullSpillable(j.build, j.spill)
		if batch == nil {
			return
		}
		j.summary.add(batch, j.spec.Keys[j.spec.Build])
		if j.table != nil && j.table.rows.Len > 0 && !j.table.fits(batch, j.spec) {
			j.spill()
		}
		if j.table != nil {
			j.table.add(batch, j.spec)
		} else {
			j.spilled.Append(batch)
		}
	}
}

func (j *hashJoin) spill() {
	if j.table == nil || j.table.rows.Len == 0 {
		return
	}
	j.spilled = spill.NewPartitions(j.env, j.spec.Types[j.spec.Build], j.spec.Keys[j.spec.Build], j.depth)
	j.spilled.Append(&j.table.rows.Batch)
	j.table.account.Close()
	j.table = nil
}

func (j *hashJoin) probeWith(t *table) exec.Operator {
	p := newProber(j, t, j.probe)
	switch {
	case j.spec.yieldsUnmatched(j.spec.probe()):
	case len(t.index.Rows) == 0:
		p.input = nil
	default:
		for key, column := range j.spec.Keys[j.spec.probe()] {
			exec.PushFilter(j.probe, column, &keyFilter{table: t, key: key, account: p.account})
		}
	}
	return p
}
