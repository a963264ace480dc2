package kernel_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
)

func TestByteSets(t *testing.T) {
	atEveryLevelAndLength(t, func(t *testing.T, r *rand.Rand, n int) {
		var sets [3]kernel.ByteSet
		var members [3][256]bool
		for i := range sets {
			sparseness := 1 << r.IntN(7)
			for b := range 256 {
				if members[i][b] = r.IntN(sparseness) == 0 != (n%2 == 0); members[i][b] {
					sets[i].Add(byte(b), byte(b))
				}
			}
		}
		padded, from := generated(n+64, func() byte { return byte(r.Uint32()) }), 0
		first := func(holds func(at int) bool) int {
			at := from
			for at < n && !holds(at) {
				at++
			}
			return at
		}
		var single, triple kernel.Cursor
		for text := padded[:n]; from <= n; from += r.IntN(40) {
			got := []int{single.Span(&sets[0], text, from), single.Find(&sets[0], text, from), triple.FindTriple(&sets, text, from)}
			want := []int{
				first(func(at int) bool { return !members[0][padded[at]] }),
				first(func(at int) bool { return members[0][padded[at]] }),
				first(func(at int) bool {
					return members[0][padded[at]] && members[1][padded[at+1]] && members[2][padded[at+2]]
				}),
			}
			if !slices.Equal(got, want) {
				t.Fatalf("from %d of %d bytes: got %v, want %v", from, n, got, want)
			}
		}
	})
}

func TestAllASCIISeesEveryByteAndNoOther(t *testing.T) {
	for n := range 40 {
		for high := range 48 {
			padded := bytes.Repeat([]byte{'a'}, 64)
			if padded[high] = 0x80; kernel.AllASCII(padded[:n]) != (high >= n) {
				t.Fatalf("wrong about %d bytes with a top bit at %d", n, high)
			}
		}
	}
}
