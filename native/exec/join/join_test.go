package join

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type row = vectortest.Row

// Each side has a key, a number for the condition, and a payload.
func testSpec(key *vector.Type, kind Kind, kept, build int) *Spec {
	number := vector.Of(vector.Int32)
	return &Spec{Kind: kind, Kept: kept, Build: build, Keys: [2][]int{{0}, {0}}, Types: [2][]*vector.Type{
		{key, number, vector.Of(vector.String)}, {key, number, vector.Of(vector.Array, number)},
	}}
}

func numbersAscend(pair row) bool {
	return pair[1] != nil && pair[4] != nil && pair[1].(int64) < pair[4].(int64)
}

type testCondition struct{}

func (testCondition) Select(batch *vector.Batch) (rows []int32, err error) {
	for i, pair := range vectortest.Rows(batch) {
		if numbersAscend(pair) {
			rows = append(rows, int32(i))
		}
	}
	return rows, nil
}

// nestedLoops yields rows in the order of the probe side, and then the build side's.
func nestedLoops(spec *Spec, sides [2][]row) (out []row) {
	pairOf := func(side int, own, other row) row {
		if side == Left {
			return slices.Concat(own, other)
		}
		return slices.Concat(other, own)
	}
	for _, side := range []int{spec.probe(), spec.Build} {
		for _, own := range sides[side] {
			matched := false
			for _, other := range sides[1-side] {
				equal := len(spec.Keys[side]) == 0 || own[0] != nil && own[0] == other[0] || spec.NullAware && (own[0] == nil || other[0] == nil)
				if equal && (spec.Condition == nil || numbersAscend(pairOf(side, own, other))) {
					if matched = true; spec.yieldsPairs() && side == spec.probe() {
						out = append(out, pairOf(side, own, other))
					}
				}
			}
			switch {
			case !spec.keeps(side):
			case spec.Kind == Mark:
				out = append(out, append(slices.Clone(own), matched))
			case spec.yieldsPairs() && !matched:
				out = append(out, pairOf(side, own, make(row, 3)))
			case !spec.yieldsPairs() && matched == (spec.Kind == Semi):
				out = append(out, own)
			}
		}
	}
	return out
}

func open(h *exectest.Harness, spec *Spec, sides [2][]row) exec.Operator {
	return New(h.Env(), spec, h.Source(spec.Types[spec.probe()], sides[spec.probe()]),
		func() exec.Operator { return h.Source(spec.Types[spec.Build], sides[spec.Build]) })
}

// randomSides returns keys that are random, mostly the same, or unique.
func randomSides(h *exectest.Harness, spec *Spec) (sides [2][]row) {
	shape, common := h.Rand.IntN(4), vectortest.RandomValue(h.Rand, spec.Types[Left][0])
	for side := range sides {
		seen := map[any]bool{}
		for i, r := range vectortest.RandomRows(h.Rand, spec.Types[side], []int{0, 1, 20, 100, 100}[h.Rand.IntN(5)]) {
			if shape == 0 && i%4 > 0 {
				r[0] = common
			}
			if shape != 1 || !seen[r[0]] {
				sides[side], seen[r[0]] = append(sides[side], r), true
			}
		}
	}
	return sides
}

func TestEveryKindEqualsNestedLoops(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		keys := []*vector.Type{vector.Of(vector.Int16), vector.Of(vector.Int64), vector.Of(vector.String), vector.DecimalOf(30, 2)}
		kinds := []Kind{Inner, Full, Outer, Semi, Anti, Mark}
		for i := range 8 * 4 * len(kinds) {
			spec := testSpec(keys[h.Rand.IntN(len(keys))], kinds[i/8%len(kinds)], i&1, i>>1&1)
			if i&4 != 0 {
				spec.Condition = func(*exec.Env) exec.Predicate { return testCondition{} }
			}
			if i&4 != 0 && h.Rand.IntN(2) == 0 {
				limit := &Limit{columnTerm(1), columnTerm(1)}
				spec.Range = []*Range{{Below: limit}, {Above: limit}}[spec.Build]
			}
			sides := randomSides(h, spec)
			if h.Rand.IntN(5) == 0 {
				spec.Keys, sides[Left] = [2][]int{}, sides[Left][:min(len(sides[Left]), 20)]
			}
			h.RequireRowsInAnyOrder(h.Collect(open(h, spec, sides)), nestedLoops(spec, sides))
		}
		if spilled := h.Ports.SpillFiles > 0; spilled != (h.Pool.SpillThreshold > 0) {
			h.Fatalf("spilled: %t", spilled)
		}
	})
}

func columnTerm(column int) Term {
	return func(*exec.Env) func(*vector.Batch) *vector.Vector {
		return func(batch *vector.Batch) *vector.Vector { return batch.Columns[column] }
	}
}

// pointInInterval is a condition over a point and then an interval, which counts the pairs it sees.
type pointInInterval struct{ pairs int }

func (c *pointInInterval) Select(batch *vector.Batch) (rows []int32, err error) {
	c.pairs += batch.Len
	for i, pair := range vectortest.Rows(batch) {
		if pair[1].(int64) <= pair[0].(int64) && pair[0].(int64) < pair[2].(int64) {
			rows = append(rows, int32(i))
		}
	}
	return rows, nil
}

func TestRangeJoinDoesNotCompareEveryPair(t *testing.T) {
	const count = 3000
	long := vector.Of(vector.Int64)
	sides := [2][]row{nil, {{int64(0), int64(10 * count)}}}
	for i := range int64(count) {
		sides[Left], sides[Right] = append(sides[Left], row{i*7%count*10 + 1}), append(sides[Right], row{i * 10, i*10 + 10})
	}
	for build, limits := range []*Range{
		{Below: &Limit{columnTerm(0), columnTerm(1)}, Above: &Limit{columnTerm(0), columnTerm(0)}},
		{Below: &Limit{columnTerm(0), columnTerm(0)}, Above: &Limit{columnTerm(1), columnTerm(0)}},
	} {
		h, condition := exectest.New(t), &pointInInterval{}
		spec := &Spec{Build: build, Types: [2][]*vector.Type{{long}, {long, long}}, Range: limits,
			Condition: func(*exec.Env) exec.Predicate { return condition }}
		if got := len(h.Collect(open(h, spec, sides))); got != 2*count || condition.pairs > 3*count {
			t.Errorf("building side %d: %d matches of %d pairs", build, got, condition.pairs)
		}
	}
}

func TestMergeJoinEqualsNestedLoopsInProbeOrder(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		h.BatchRows = min(h.BatchRows, 3)
		for i := range 96 {
			probe := i & 1
			spec := testSpec(vector.Of(vector.String), []Kind{Inner, Outer, Semi, Anti, Mark, Full}[i/4%6], probe, 1-probe)
			if i&2 != 0 {
				spec.Condition = func(*exec.Env) exec.Predicate { return testCondition{} }
			}
			sides := randomSides(h, spec)
			for _, rows := range sides {
				slices.SortStableFunc(rows, func(a, b row) int { return rowkeytest.CompareRows([]rowkey.Field{{NullsFirst: true}}, a, b) })
			}
			got := h.Collect(NewMerge(h.Env(), spec, h.Source(spec.Types[probe], sides[probe]), h.Source(spec.Types[1-probe], sides[1-probe])))
			if spec.Kind == Full {
				h.RequireRowsInAnyOrder(got, nestedLoops(spec, sides))
			} else {
				h.RequireRows(got, nestedLoops(spec, sides))
			}
		}
	})
}

func TestBroadcastJoinKeepsProbeOrder(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for i := range 96 {
			probe := i & 1
			spec := testSpec(vector.Of(vector.Int32), []Kind{Inner, Outer, Semi, Anti, Mark, Anti}[i/8%6], probe, 1-probe)
			spec.SharingKey, spec.NullAware, h.Ports.RefuseSharing = fmt.Sprint(i), i/8%6 == 5, i&2 != 0
			if i&4 != 0 && !spec.NullAware {
				spec.Condition = func(*exec.Env) exec.Predicate { return testCondition{} }
			}
			sides := randomSides(h, spec)
			if spec.NullAware && i&4 != 0 {
				sides[spec.Build] = slices.DeleteFunc(sides[spec.Build], func(r row) bool { return r[0] == nil })
			}
			for range 2 {
				h.RequireRows(h.Collect(open(h, spec, sides)), nestedLoops(spec, sides))
			}
		}
	})
}

func TestSingleJoinRefusesASecondMatch(t *testing.T) {
	for build := range 2 {
		h := exectest.New(t)
		spec := testSpec(vector.Of(vector.Int32), Single, Left, build)
		one, two := row{int64(1), nil, nil}, row{int64(2), nil, nil}
		sides := [2][]row{{one, one, {int64(3), nil, nil}}, {one, two, two}}
		h.RequireRowsInAnyOrder(h.Collect(open(h, spec, sides)), nestedLoops(spec, sides))
		sides[Left][0] = two
		var failure *fault.Error
		if err := fault.Catch(func() { h.Collect(open(h, spec, sides)) }); !errors.As(err, &failure) || failure.Code != fault.MultipleRows {
			t.Fatalf("got %v", err)
		}
	}
}

// filtering applies the filters pushed to it, as a scan does.
type filtering struct {
	exec.Operator
	selector *vector.Selector
	filter   exec.KeyFilter
	dropped  int
}

func (f *filtering) PushFilter(_ int, filter exec.KeyFilter) { f.filter = filter }

func (f *filtering) Next() *vector.Batch {
	for {
		batch := f.Operator.Next()
		if batch == nil || f.filter == nil {
			return batch
		}
		rows := f.filter.Select(batch.Columns[0], make([]int32, batch.Len))
		if f.dropped += batch.Len - len(rows); len(rows) > 0 {
			return &vector.Batch{Columns: f.selector.Select(batch.Columns, rows), Len: len(rows)}
		}
	}
}

func TestBuildKeysFilterTheProbeSideOnlyWhereUnmatchedRowsAreDropped(t *testing.T) {
	h := exectest.New(t)
	for _, kind := range []Kind{Inner, Full, Outer, Semi, Anti, Mark} {
		for kept := range 2 {
			spec := testSpec(vector.Of(vector.Int16), kind, kept, Right)
			sides := [2][]row{vectortest.RandomRows(h.Rand, spec.Types[Left], 200), vectortest.RandomRows(h.Rand, spec.Types[Right], 10)}
			probe := &filtering{Operator: h.Source(spec.Types[Left], sides[Left]), selector: vector.NewSelector(h.Env().Memory)}
			joined := New(h.Env(), spec, probe, func() exec.Operator { return h.Source(spec.Types[Right], sides[Right]) })
			h.RequireRowsInAnyOrder(h.Collect(joined), nestedLoops(spec, sides))
			if want := kind == Inner || kind == Semi || kind != Full && kept == Right; probe.dropped > 0 != want {
				t.Errorf("kind %d keeping side %d dropped %d rows", kind, kept, probe.dropped)
			}
		}
	}
}

// failingOnNull marks each null number as a failure, with an error of its own.
type failingOnNull struct{ exec.Operator }

func (f failingOnNull) Next() *vector.Batch {
	batch := f.Operator.Next()
	if batch != nil {
		batch.Columns[1].Failures = make([]error, batch.Len)
		for i, r := range vectortest.Rows(batch) {
			if r[1] == nil {
				batch.Columns[1].Failures[i] = errors.New(vectortest.Format(r[0]))
			}
		}
	}
	return batch
}

func TestProbeRowsKeepTheirFailures(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		h.Ports.RefuseSharing = true
		for i := range 32 {
			probe := i & 1
			spec := testSpec(vector.Of(vector.Int32), []Kind{Inner, Outer, Anti, Mark}[i/4%4], probe, 1-probe)
			spec.SharingKey = []string{"", "key"}[i>>1&1]
			sides, first := randomSides(h, spec), 0
			if spec.yieldsPairs() {
				first = 3 * probe
			}
			joined := New(h.Env(), spec, failingOnNull{h.Source(spec.Types[probe], sides[probe])},
				func() exec.Operator { return h.Source(spec.Types[spec.Build], sides[spec.Build]) })
			var got []row
			for batch := joined.Next(); batch != nil; batch = joined.Next() {
				for at, r := range vectortest.Rows(batch) {
					failures := batch.Columns[first+1].Failures
					if failed := failures != nil && failures[at] != nil; failed != (r[first+1] == nil) ||
						failed && failures[at].Error() != vectortest.Format(r[first]) {
						h.Fatalf("case %d: %v has the failures %v", i, r, failures)
					}
					got = append(got, r)
				}
			}
			h.RequireRowsInAnyOrder(got, nestedLoops(spec, sides))
		}
	})
}
