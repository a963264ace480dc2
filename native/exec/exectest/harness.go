// Package exectest runs operators with no JVM, under settings that force their rare paths.
package exectest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// A Harness is one pipeline under test.
type Harness struct {
	testing.TB
	*exec.Pipeline
	Rand *rand.Rand
	// Ports is the pipeline's Host.
	Ports *Host
}

// New returns a harness with default settings. The test's end closes it and checks for leaks.
func New(tb testing.TB) *Harness { return NewWithMemory(tb, 8<<30) }

// NewWithMemory is New with a budget of so many bytes.
func NewWithMemory(tb testing.TB, limit int64) *Harness {
	ports := NewHost(tb)
	pool := memory.NewPool(&memory.FixedBudget{Limit: limit})
	pipeline := &exec.Pipeline{Host: ports, Pool: pool, BatchRows: 4096, Metrics: make([]exec.Metrics, 16)}
	tb.Cleanup(func() {
		for _, err := range []error{pipeline.Close(), pool.Close()} {
			if err != nil {
				tb.Error(err)
			}
		}
	})
	return &Harness{TB: tb, Pipeline: pipeline, Rand: vectortest.NewRand(tb), Ports: ports}
}

// Run runs a test with default settings, tiny batches, forced spills and no vector instructions.
func Run(t *testing.T, test func(h *Harness)) {
	for _, variant := range []struct {
		name  string
		apply func(h *Harness)
	}{
		{"default", func(*Harness) {}},
		{"tiny batches", func(h *Harness) { h.BatchRows = 3 }},
		{"forced spill", func(h *Harness) { h.BatchRows, h.Pool.SpillThreshold = 64, 1 }},
		{"portable", func(h *Harness) {
			h.BatchRows = 100
			kernel.Limit(kernel.Portable)
			h.Cleanup(func() { kernel.Limit(kernel.AVX512) })
		}},
	} {
		t.Run(variant.name, func(t *testing.T) {
			h := New(t)
			variant.apply(h)
			if err := fault.Catch(func() { test(h) }); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// Env returns a new Env that reports to node 0.
func (h *Harness) Env() *exec.Env { return h.NewEnv("test", 0) }

type source struct {
	h       *Harness
	account *memory.Account
	types   []*vector.Type
	rows    []vectortest.Row
	ended   bool
}

// Source yields rows in batches of random size and encoding. Each pull frees the batch before.
func (h *Harness) Source(types []*vector.Type, rows []vectortest.Row) exec.Operator {
	return &source{h: h, account: vectortest.NewAccount(h), types: types, rows: rows}
}

func (s *source) Next() *vector.Batch {
	if s.ended {
		panic("pulled after the end")
	}
	s.account.FreeAll()
	if s.ended = len(s.rows) == 0; s.ended {
		return nil
	}
	n := 1 + s.h.Rand.IntN(min(len(s.rows), 2*s.h.BatchRows))
	batch := vectortest.Batch(s.account, s.types, s.rows[:n])
	s.rows = s.rows[n:]
	return vectortest.Reencode(s.h.Rand, s.account, batch)
}

// Collect drains an operator, validating each batch.
func (h *Harness) Collect(op exec.Operator) (rows []vectortest.Row) {
	h.Helper()
	for batch := op.Next(); batch != nil; batch = op.Next() {
		if err := batch.Validate(); err != nil {
			h.Fatal(err)
		}
		rows = append(rows, vectortest.Rows(batch)...)
	}
	return rows
}

// RequireRows fails the test unless both have the same rows in the same order.
func (h *Harness) RequireRows(got, want []vectortest.Row) {
	h.Helper()
	h.requireEqual(formatRows(got), formatRows(want))
}

// RequireRowsInAnyOrder fails the test unless both have the same multiset of rows.
func (h *Harness) RequireRowsInAnyOrder(got, want []vectortest.Row) {
	h.Helper()
	h.requireEqual(slices.Sorted(slices.Values(formatRows(got))), slices.Sorted(slices.Values(formatRows(want))))
}

func formatRows(rows []vectortest.Row) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = vectortest.Format(row)
	}
	return lines
}

func (h *Harness) requireEqual(got, want []string) {
	h.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			h.Fatalf("row %d of %d (want %d):\n got %s\nwant %s", i, len(got), len(want), got[i], want[i])
		}
	}
	if len(got) != len(want) {
		h.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}
