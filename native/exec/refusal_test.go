package exec_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// A fickleBudget refuses the reservations whose numbers are in from:to.
type fickleBudget struct {
	from, to, calls int
	granted         int64
}

func (b *fickleBudget) Reserve(bytes int64) int64 {
	if b.calls++; b.from < b.calls && b.calls <= b.to {
		return 0
	}
	b.granted += bytes
	return bytes
}

func (b *fickleBudget) Release(bytes int64) { b.granted -= bytes }

// run reserves for each allocation by itself, and checks that the plan leaves nothing behind.
func (p smallPlan) run(t *testing.T, budget *fickleBudget, prepare func(*exectest.Harness)) (rows []string, err error) {
	pool, ports := memory.NewPool(budget), exectest.NewHost(t)
	pool.Margins = memory.Margins{Step: 1}
	h := &exectest.Harness{TB: t, Ports: ports, Pipeline: &exec.Pipeline{
		Host: ports, Pool: pool, BatchRows: smallBatchRows, Metrics: make([]exec.Metrics, 1),
	}}
	prepare(h)
	err = fault.Catch(func() {
		for _, row := range h.Collect(p.open(h)) {
			rows = append(rows, vectortest.Format(row))
		}
	})
	if leak := errors.Join(h.Close(), pool.Close()); leak != nil || budget.granted != 0 {
		t.Fatalf("%+v: %v", budget, leak)
	}
	// After a failure, the task's end removes them.
	if err == nil && ports.RemovedFiles != ports.SpillFiles {
		t.Fatalf("%+v: removed %d of %d files", budget, ports.RemovedFiles, ports.SpillFiles)
	}
	if !p.ordered {
		slices.Sort(rows)
	}
	return rows, err
}

func (p smallPlan) rightRows(t *testing.T) (rows []string, reservations int) {
	budget := &fickleBudget{}
	rows, err := p.run(t, budget, func(*exectest.Harness) {})
	if err != nil || len(rows) == 0 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	return rows, budget.calls
}

func TestEveryReservationMayBeRefused(t *testing.T) {
	for _, plan := range smallPlans(t) {
		t.Run(plan.name, func(t *testing.T) {
			want, reservations := plan.rightRows(t)
			spilled := false
			for n := range reservations {
				for _, c := range []struct {
					refused   int
					overdraft int64
				}{{1, 0}, {4, 0}, {math.MaxInt32, 0}, {math.MaxInt32, 1 << 20}} {
					var ports *exectest.Host
					got, err := plan.run(t, &fickleBudget{from: n, to: n + c.refused}, func(h *exectest.Harness) {
						ports, h.Pool.Overdraft = h.Ports, c.overdraft
					})
					coded, _ := errors.AsType[*fault.Error](err)
					isOutOfMemory := coded != nil && coded.Code == fault.OutOfMemory && coded.Subject != ""
					if err == nil && !slices.Equal(got, want) || err != nil && (!isOutOfMemory || c.overdraft > 0) {
						t.Fatalf("refusing %+v after %d: %v\n got %v\nwant %v", c, n, err, got, want)
					}
					spilled = spilled || err == nil && ports.SpillFiles > 0
				}
			}
			if spilled != plan.spills {
				t.Errorf("spilled: %t", spilled)
			}
		})
	}
}

func TestADamagedSpillFileNeverGivesWrongRows(t *testing.T) {
	r := vectortest.NewRand(t)
	for _, plan := range slices.DeleteFunc(smallPlans(t), func(p smallPlan) bool { return !p.spills }) {
		t.Run(plan.name, func(t *testing.T) {
			want, _ := plan.rightRows(t)
			files, noticed := 1, 0
			for attempt := range 60 {
				victim, opened := r.IntN(files), 0
				got, err := plan.run(t, &fickleBudget{}, func(h *exectest.Harness) {
					h.Pool.SpillThreshold = 1
					h.Ports.Damage = func(contents []byte) []byte {
						if opened++; opened-1 != victim || attempt == 0 {
							return contents
						}
						at, damaged := r.IntN(len(contents)), slices.Clone(contents)
						if attempt%2 == 0 {
							return damaged[:at]
						}
						damaged[at] ^= 1 << r.IntN(8)
						return damaged
					}
				})
				files = max(files, opened)
				// Damage past the last row that is needed may go unread.
				if errors.Is(err, spill.ErrDamaged) {
					noticed++
				} else if err != nil || !slices.Equal(got, want) {
					t.Fatalf("file %d: %v\n got %v\nwant %v", victim, err, got, want)
				}
			}
			if noticed == 0 {
				t.Error("no damage was noticed")
			}
		})
	}
}
