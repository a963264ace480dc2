package aggregate

import (
	"errors"
	"maps"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

var errNegative = errors.New("negative")

func checksum(sum int64, value any) int64 {
	number, _ := value.(int64)
	return sum*31 + number + 1
}

// foldChecksums has the host fold checksums as the plugin would, and returns its states.
func foldChecksums(h *exectest.Harness) (Call, map[int64]int64) {
	sums := map[int64]int64{}
	h.Ports.Expression = func(_ int, arguments row) (any, error) {
		step := arguments[1].(int64)
		slot := step >> slotShift
		if number, _ := arguments[0].(int64); number < 0 {
			return nil, errNegative
		}
		if step&opens != 0 {
			sums[slot] = 0
		}
		if step&blank == 0 {
			sums[slot] = checksum(sums[slot], arguments[0])
		}
		if step&yields == 0 {
			return nil, nil
		}
		defer delete(sums, slot)
		return []any{[]any{sums[slot]}}, nil
	}
	c := callOf(jvmFunction, 1, long)
	c.Options = map[string]string{"catalyst": "0"}
	return c, sums
}

func TestAFoldSeesEachGroupsRowsOnceAndInOrder(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		c, states := foldChecksums(h)
		c.Filter = 2
		var rows []row
		sums := map[int64]int64{}
		for range 3000 {
			key, value, passes := h.Rand.Int64N(400)*h.Rand.Int64N(2), []any{nil, h.Rand.Int64N(99)}[h.Rand.IntN(2)], h.Rand.IntN(3) > 0
			sum := sums[key]
			if passes {
				sum = checksum(sum, value)
			}
			rows, sums[key] = append(rows, row{key, value, passes}), sum
		}
		var want []row
		for key, sum := range sums {
			want = append(want, row{key, sum})
		}
		spec := &Spec{Input: []*vector.Type{long, long, boolean}, Keys: []int{0}, Calls: []Call{c}}
		if h.RequireRowsInAnyOrder(h.Collect(New(h.Env(), spec, h.Source(spec.Input, rows))), want); len(states) > 0 {
			t.Errorf("%d states are left", len(states))
		}
	})
}

func TestAFoldsFailureIsRaised(t *testing.T) {
	h := exectest.New(t)
	c, _ := foldChecksums(h)
	spec := &Spec{Input: []*vector.Type{long, long}, Calls: []Call{c}}
	op := New(h.Env(), spec, h.Source(spec.Input, []row{{nil, int64(1)}, {nil, int64(-1)}}))
	if err := fault.Catch(func() { op.Next() }); !errors.Is(err, errNegative) {
		t.Errorf("got %v", err)
	}
}

func summarizing(function string, element, result *vector.Type) Call {
	c := collecting(function, 1, element, result)
	c.Options = map[string]string{"percentages": "0.5", "accuracy": "100"}
	return c
}

// The large groups come too late for a seat.
func TestLateGroupsFarLargerThanMemoryNeedOnlyTheirStates(t *testing.T) {
	const rows, small, distinct = 4 * budget / 8, 1000, 101
	h := exectest.NewWithMemory(t, budget)
	spec := &Spec{Input: []*vector.Type{long, long}, Keys: []int{0}, Calls: []Call{summarizing("Percentile", long, double)}}
	env := h.Env()
	got := h.Collect(New(env, spec, h.Generated(spec.Input, rows, 4096, func(columns []*vector.Builder, i int) {
		appendWord(columns[0], uint64(min(i, small+i%2)))
		appendWord(columns[1], uint64(i%distinct))
	})))
	want := []row{{int64(small), float64(distinct / 2)}, {int64(small + 1), float64(distinct / 2)}}
	for i := range small {
		want = append(want, row{int64(i), float64(i % distinct)})
	}
	h.RequireRowsInAnyOrder(got, want)
	h.RequireSpilledWithin(env, budget)
}

func TestSpillingChangesNoBuffer(t *testing.T) {
	const rows, batchRows = 5 * mostPending, 30_000
	var buffers [2]map[any]any
	for _, c := range []Call{summarizing("Mode", long, blob), summarizing("ApproximatePercentile", long, blob)} {
		for threshold := range buffers {
			h := exectest.New(t)
			spec := &Spec{Input: []*vector.Type{long, long}, Keys: []int{0}, Calls: []Call{c}}
			buffers[threshold] = map[any]any{}
			for _, got := range h.Collect(New(h.Env(), spec, h.Generated(spec.Input, rows, batchRows, func(columns []*vector.Builder, i int) {
				if i == 3*batchRows { // By now the state is large, and spills in pieces.
					h.Pool.SpillThreshold = int64(threshold)
				}
				appendWord(columns[0], uint64(i%300*kernel.Bit(i%7 == 0)))
				appendWord(columns[1], uint64(i*i%100_003))
			}))) {
				buffers[threshold][got[0]] = got[1]
			}
			if h.Ports.SpillFiles > 0 != (threshold > 0) {
				t.Errorf("%s made %d spill files", c.Function, h.Ports.SpillFiles)
			}
		}
		if !maps.Equal(buffers[0], buffers[1]) {
			t.Errorf("%s has other buffers", c.Function)
		}
	}
}

func TestLargerRegisters(t *testing.T) {
	random := exectest.New(t).Rand
	for range 10_000 {
		a, b, want := random.Uint64()>>4, random.Uint64()>>4, uint64(0)
		for register := range registersPerWord {
			mask := uint64(registerMask) << (register * registerBits)
			want |= max(a&mask, b&mask)
		}
		if got := largerRegisters(a, b); got != want {
			t.Fatalf("%x and %x give %x", a, b, got)
		}
	}
}
