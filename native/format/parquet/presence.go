package parquet

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

// maxStepBits is how many levels are marked at once. With a shift within a byte, they fill a word.
const maxStepBits = 56

// A presence is the definition levels of some entries that have two levels, as a bit for each null. Scattered nulls
// make short runs, and bits let those cost nothing for the rows that are not wanted.
type presence struct {
	words []uint64
	// nullsBefore counts the nulls in the words before each.
	nullsBefore []int32
}

// read decodes the next n levels, and returns how many of them have a value.
func (p *presence) read(account *memory.Account, levels *hybrid, n int) (values int) {
	p.words = memory.Resize(account, p.words, n/64+2)
	clear(p.words)
	for at := 0; at < n; {
		if levels.at == levels.end {
			if at = p.markShortRuns(levels, at, n); at == n {
				break
			}
		}
		step := min(n-at, levels.available(), maxStepBits)
		present := -uint64(levels.value)
		if levels.packed != nil {
			present = kernel.BitsAt(levels.packed, levels.at)
		}
		mark(p.words, at, step, present)
		levels.at, at = levels.at+step, at+step
	}
	p.nullsBefore = memory.Resize(account, p.nullsBefore, len(p.words))
	nulls := 0
	for i, word := range p.words {
		p.nullsBefore[i] = int32(nulls)
		nulls += bits.OnesCount64(word)
	}
	return n - nulls
}

// markShortRuns passes the commonest runs, as long as they end within n, and returns where it stopped.
func (p *presence) markShortRuns(levels *hybrid, at, n int) int {
	words, rest, next := p.words, levels.rest, 0
	for next+8 <= len(rest) {
		run := kernel.BitsAt(rest, 8*next)
		count := int(run >> 1 & 0x7f)
		if run&0xff81 == 0x0100 && at+count <= n { // A one-byte header, and the value one.
			at, next = at+count, next+2
			continue
		}
		if run&1 == 0 || count > maxStepBits/8 || at+8*count > n {
			break
		}
		mark(words, at, 8*count, run>>8)
		at, next = at+8*count, next+1+count
	}
	levels.rest = rest[next:]
	return at
}

func mark(words []uint64, at, count int, present uint64) {
	nulls, shift := ^present&(1<<(count&63)-1), at&63
	*kernel.At(words, at>>6) |= nulls << shift
	*kernel.At(words, at>>6+1) |= nulls >> 1 >> (63 - shift)
}

// all says of every row whether it is null.
func (p *presence) all(nulls []bool) { kernel.UnpackBits(nulls, memory.Cast[byte](p.words)) }

// pick is all and kernel.Ranks, for the rows at some positions.
func (p *presence) pick(nulls []bool, ranks, positions []int32) {
	nulls, ranks = nulls[:len(positions)], ranks[:len(positions)]
	for i, position := range positions {
		upTo := *kernel.At(p.words, position>>6) << (63 - position&63)
		nulls[i] = upTo>>63 == 1
		ranks[i] = max(position-*kernel.At(p.nullsBefore, position>>6)-int32(bits.OnesCount64(upTo)), 0)
	}
}
