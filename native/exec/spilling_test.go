package exec_test

import (
	"fmt"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/join"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const rowBytes = 32

var fourLongs = []*vector.Type{long, long, long, long}

// scrambled yields rows of four numbers that do not compress. The first is a key, unique unless common.
type scrambled struct {
	table    *vector.Table
	next     uint64
	left     int
	isCommon bool
}

func newScrambled(h *exectest.Harness, rows int, isCommon bool) *scrambled {
	return &scrambled{table: vector.NewTable(vectortest.NewAccount(h), fourLongs), left: rows, isCommon: isCommon}
}

func (s *scrambled) Next() *vector.Batch {
	if s.table.Len = min(s.left, 4096); s.left == 0 {
		return nil
	}
	for column, builder := range s.table.Builders {
		values := vector.Start[uint64](builder, s.table.Len)
		for i := range values {
			values[i] = (s.next + uint64(i)) * (0x9E3779B97F4A7C15 + 2*uint64(column))
		}
		if column == 0 && s.isCommon {
			clear(values)
		}
	}
	s.next, s.left = s.next+uint64(s.table.Len), s.left-s.table.Len
	return &s.table.Batch
}

func semiJoin(h *exectest.Harness, probe, build exec.Operator, sharingKey string) exec.Operator {
	h.Ports.RefuseSharing = true
	spec := &join.Spec{Kind: join.Semi, Build: join.Right, Types: [2][]*vector.Type{fourLongs, fourLongs}, Keys: [2][]int{{0}, {0}}, SharingKey: sharingKey}
	return joined(h, spec, probe, build)
}

// Each of these yields as many rows as it is given. passes bounds how often it may spill that many.
var spillingPlans = []struct {
	name   string
	passes int
	open   func(h *exectest.Harness, rows int) exec.Operator
}{
	{"sort", 3, func(h *exectest.Harness, rows int) exec.Operator {
		return sorted(h, fourLongs, newScrambled(h, rows, false))
	}},
	{"join", 5, func(h *exectest.Harness, rows int) exec.Operator {
		return semiJoin(h, newScrambled(h, rows, false), newScrambled(h, rows, false), "")
	}},
	{"join on one key", 5, func(h *exectest.Harness, rows int) exec.Operator {
		spec := &join.Spec{Kind: join.Mark, Build: join.Right, Types: [2][]*vector.Type{fourLongs, fourLongs}, Keys: [2][]int{{0}, {0}}}
		return joined(h, spec, newScrambled(h, rows, false), newScrambled(h, rows, true))
	}},
	{"broadcast join", 9, func(h *exectest.Harness, rows int) exec.Operator {
		return semiJoin(h, newScrambled(h, rows, false), newScrambled(h, rows, false), "key")
	}},
	{"shuffle", 3, func(h *exectest.Harness, rows int) exec.Operator {
		return shuffled(h, fourLongs, newScrambled(h, rows, false), 200)
	}},
	{"three joins, an aggregate and a shuffle", 20, func(h *exectest.Harness, rows int) exec.Operator {
		var op exec.Operator = newScrambled(h, rows, false)
		for range 3 {
			op = semiJoin(h, op, newScrambled(h, rows, false), "")
		}
		return shuffled(h, fourLongs[:2], counted(h, fourLongs, op), 200)
	}},
}

func drain(tb testing.TB, op func() exec.Operator, want int) {
	rows := 0
	err := fault.Catch(func() {
		opened := op()
		for batch := opened.Next(); batch != nil; batch = opened.Next() {
			rows += batch.Len
		}
	})
	if err != nil || rows != want {
		tb.Fatalf("got %d rows, want %d: %v", rows, want, err)
	}
}

func TestTenTimesMoreStateThanMemorySpillsOnlyAFewTimesOver(t *testing.T) {
	const memory = 4 << 20
	for _, plan := range spillingPlans {
		t.Run(plan.name, func(t *testing.T) {
			h, rows := exectest.NewWithMemory(t, memory), 10*memory/rowBytes
			drain(t, func() exec.Operator { return plan.open(h, rows) }, rows)
			if passes := float64(h.Metrics[0][exec.SpilledBytes]) / float64(rows*rowBytes); passes == 0 || passes > float64(plan.passes) {
				t.Errorf("spilled its rows %.1f times, in %d files", passes, h.Ports.SpillFiles)
			}
		})
	}
}

func BenchmarkSpilling(b *testing.B) {
	const memory = 16 << 20
	for _, plan := range spillingPlans {
		for _, times := range []int{2, 10, 20} {
			b.Run(fmt.Sprint(plan.name, "/", times, "x"), func(b *testing.B) {
				rows := times * memory / rowBytes
				for b.Loop() {
					h := exectest.NewWithMemory(b, memory)
					drain(b, func() exec.Operator { return plan.open(h, rows) }, rows)
					b.ReportMetric(float64(h.Metrics[0][exec.SpilledBytes])/float64(rows*rowBytes), "passes")
					b.ReportMetric(float64(h.Ports.SpillFiles), "files")
					fault.Check(h.Close())
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
