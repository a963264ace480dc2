package join

import (
	"sort"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// windowBatches is how many batches of the build side are joined at a time, unless they are large or one
// key has more.
const windowBatches = 8

// NewMerge returns a join of inputs that are sorted by their keys, ascending with nulls first. It keeps the
// order of the probe side, unless it yields unmatched build rows.
//
// It cuts both inputs at the same keys into windows that fit the cache, and hash-joins each pair, so its
// memory does not grow with the input and a key with too many rows spills as in any hash join.
func NewMerge(env *exec.Env, spec *Spec, probe, build exec.Operator) exec.Operator {
	first := newHashJoin(env, spec)
	first.sortEnv = env.Sibling()
	lastKey := vector.NewTable(env.Memory, vector.Pick(nil, spec.Types[spec.Build], spec.Keys[spec.Build]))
	builds := &window{input: build, keys: spec.Keys[spec.Build], lastKey: lastKey}
	probes := &window{input: probe, keys: spec.Keys[spec.probe()], lastKey: lastKey}
	return exec.Concat(func() exec.Operator {
		buildsMatter := spec.yieldsUnmatched(spec.Build)
		if builds.ended && lastKey.Len == 0 || probes.ended && !buildsMatter {
			return nil
		}
		lastKey.Reset()
		builds.untilCut, builds.bytesUntilCut = windowBatches*env.BatchRows, int64(env.BatchLimit())
		j := *first
		j.build, j.probe = builds, probes
		return &j
	})
}

// A window yields the rows of a sorted input up to lastKey, or all while that is empty. After its end it
// can be pulled again, for the next window.
type window struct {
	input   exec.Operator
	keys    []int
	lastKey *vector.Table
	// untilCut and bytesUntilCut, on the build side, count down to the row whose key becomes lastKey.
	untilCut      int
	bytesUntilCut int64
	rest          *vector.Batch
	ended         bool
}

func (w *window) Next() *vector.Batch {
	if w.rest == nil && !w.ended {
		w.rest = w.input.Next()
		w.ended = w.rest == nil
	}
	batch := w.rest
	if batch == nil {
		return nil
	}
	if w.untilCut > 0 {
		w.untilCut, w.bytesUntilCut = w.untilCut-batch.Len, w.bytesUntilCut-batch.Footprint()
		if w.untilCut <= 0 || w.bytesUntilCut <= 0 {
			w.untilCut = 0
			w.lastKey.Append(keysOf(&vector.Batch{}, batch, w.keys), []int32{int32(batch.Len - 1)})
		}
	}
	n := batch.Len
	if w.lastKey.Len > 0 {
		n = sort.Search(n, func(row int) bool { return w.isPastLastKey(batch, row) })
	}
	if n == 0 {
		return nil
	}
	if w.rest = nil; n < batch.Len {
		w.rest = batch.Slice(n, batch.Len)
	}
	return batch.Slice(0, n)
}

func (w *window) isPastLastKey(batch *vector.Batch, row int) bool {
	for i, key := range w.keys {
		if order := rowkey.Compare(batch.Columns[key], row, w.lastKey.Columns[i], 0); order != 0 {
			return order > 0
		}
	}
	return false
}
