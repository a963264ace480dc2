package parquet

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestPresenceAgreesWithTheLevels(t *testing.T) {
	r, account := vectortest.NewRand(t), vectortest.NewAccount(t)
	for range 200 {
		var runs []byte
		total := 0
		for range 60 {
			if count := r.IntN(1 << r.IntN(9)); r.IntN(2) == 0 {
				runs, total = append(binary.AppendUvarint(runs, uint64(count<<1)), byte(min(r.IntN(6), 1))), total+count
			} else {
				runs, total = binary.AppendUvarint(runs, uint64(count/8<<1|1)), total+count/8*8
				for range count / 8 {
					runs = append(runs, byte(r.Uint32()))
				}
			}
		}
		runs = slices.Grow(runs, memory.Slack)
		plain, bitwise := newHybrid(runs, 1), newHybrid(runs, 1)
		var p presence
		for total > 0 {
			n := 1 + r.IntN(total)
			total -= n
			levels, want, wantRanks := make([]int32, n), make([]bool, n), make([]int32, n)
			plain.read(levels)
			for i, level := range levels {
				want[i] = level == 0
			}
			values := p.read(account, &bitwise, n)
			all, picked, ranks, positions := make([]bool, n), make([]bool, n), make([]int32, n), make([]int32, n)
			kernel.Sequence(positions, 0)
			p.all(all)
			p.pick(picked, ranks, positions)
			if values != kernel.Ranks(wantRanks, want) || !slices.Equal(all, want) || !slices.Equal(picked, want) || !slices.Equal(ranks, wantRanks) {
				t.Fatalf("%d levels of %x differ", n, runs)
			}
		}
	}
}
