package shuffle_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/shuffle"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func readBack(h *exectest.Harness, types []*vector.Type, partition int) []vectortest.Row {
	h.Ports.Bytes[1] = h.Ports.Written[0][partition]
	return h.Collect(shuffle.NewReader(h.Env(), 1, types))
}

func write(h *exectest.Harness, env *exec.Env, input exec.Operator, types []*vector.Type, partitions int, route shuffle.Router) {
	clear(h.Ports.Written)
	target := shuffle.Target{Types: types, LZ4Gain: 1.1}
	h.Collect(shuffle.NewWriter(env, input, target, partitions, func() shuffle.Router { return route }))
}

func requireDealtInTurn(h *exectest.Harness, types []*vector.Type, rows []vectortest.Row, partitions int) {
	for partition := range partitions {
		var want []vectortest.Row
		for i := partition; i < len(rows); i += partitions {
			want = append(want, rows[i])
		}
		h.RequireRows(readBack(h, types, partition), want)
	}
}

func TestRowsOfEveryTypeKeepTheirOrderWithinAPartition(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := vectortest.Types()
		for _, c := range []struct{ rows, partitions int }{{0, 2}, {2500, 3}, {400, 300}} {
			rows := vectortest.RandomRows(h.Rand, types, c.rows)
			write(h, h.Env(), h.Source(types, rows), types, c.partitions, shuffle.InTurn(0, c.partitions))
			requireDealtInTurn(h, types, rows, c.partitions)
		}
		if forced := h.Pool.SpillThreshold > 0; forced != (h.Ports.SpillFiles > 0) {
			h.Fatalf("%d spill files", h.Ports.SpillFiles)
		}
	})
}

func TestStringsThatOutgrowTheirDictionary(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		types := []*vector.Type{vector.Of(vector.String), vector.Of(vector.Binary)}
		rows := vectortest.RandomRows(h.Rand, types, 4000)
		for i := 2000; i < len(rows); i++ {
			rows[i][0] = fmt.Sprint("a long and distinct string ", i)
		}
		rows[3000][1] = strings.Repeat("long", 100)
		write(h, h.Env(), h.Source(types, rows), types, 5, shuffle.InTurn(0, 5))
		requireDealtInTurn(h, types, rows, 5)
	})
}

type pullHook struct {
	exec.Operator
	beforePull func()
}

func (p pullHook) Next() *vector.Batch {
	p.beforePull()
	return p.Operator.Next()
}

func TestRunsInMemoryAndOnDiskMergeInOrder(t *testing.T) {
	h, types := exectest.New(t), []*vector.Type{vector.Of(vector.Int64)}
	rows := make([]vectortest.Row, 300_000)
	for i := range rows {
		rows[i] = vectortest.Row{int64(i)}
	}
	env, pulls := h.Env(), 0
	input := pullHook{h.Source(types, rows), func() {
		if pulls++; pulls == 30 {
			before := env.Memory.Used()
			if h.Pool.Spill(math.MaxInt32); env.Memory.Used() > before/8 {
				t.Errorf("a spill left %d of %d bytes", env.Memory.Used(), before)
			}
		}
	}}
	write(h, env, input, types, 7, shuffle.InTurn(0, 7))
	requireDealtInTurn(h, types, rows, 7)
	if h.Ports.SpillFiles == 0 {
		t.Fatal("nothing spilled")
	}
}

func TestSingleWriterKeepsRowsWithAndWithoutColumns(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		for _, types := range [][]*vector.Type{vectortest.Types(), nil} {
			clear(h.Ports.Written)
			rows := vectortest.RandomRows(h.Rand, types, 500)
			h.Collect(shuffle.NewSingleWriter(h.Env(), h.Source(types, rows), shuffle.Target{Types: types}))
			h.RequireRows(readBack(h, types, 0), rows)
		}
	})
}

func TestRangeRouterCountsTheBoundsBeforeARow(t *testing.T) {
	h := exectest.New(t)
	account := vectortest.NewAccount(t)
	for _, keyType := range vectortest.Types() {
		types, fields := []*vector.Type{keyType}, []rowkey.Field{{NullsFirst: true}}
		bounds := vectortest.RandomRows(h.Rand, types, h.Rand.IntN(20))
		compare := func(a, b vectortest.Row) int {
			return rowkey.Compare(vectortest.Flat(account, keyType, a...), 0, vectortest.Flat(account, keyType, b...), 0)
		}
		slices.SortFunc(bounds, compare)
		rows, got := vectortest.RandomRows(h.Rand, types, 60), make([]int32, 60)
		shuffle.ByRange(account, types, fields, h.Source(types, bounds))(vectortest.Batch(account, types, rows), got)
		for i, row := range rows {
			if want, _ := slices.BinarySearchFunc(bounds, row, compare); int(got[i]) != want {
				t.Fatalf("%s: %v goes to %d of %v, want %d", keyType, row, got[i], bounds, want)
			}
		}
	}
}

func TestFingerprintsAreEqualExactlyForEqualRows(t *testing.T) {
	h := exectest.New(t)
	for _, columnType := range vectortest.Types() {
		types := []*vector.Type{columnType, columnType}
		rows := vectortest.RandomRows(h.Rand, types, 300)
		partner := map[string]string{}
		for _, row := range h.Collect(shuffle.NewFingerprinter(h.Env(), h.Source(types, append(rows, rows...)))) {
			values, hash := vectortest.Format(row[:2]), vectortest.Format(row[2])
			for key, want := range map[string]string{values: hash, hash: values} {
				if got, seen := partner[key]; seen && got != want {
					t.Fatalf("%s goes with both %s and %s", key, got, want)
				}
				partner[key] = want
			}
		}
	}
}
