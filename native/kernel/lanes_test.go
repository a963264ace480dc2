package kernel_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// atEveryLevelAndLength runs a check on lengths around those of the vectors.
func atEveryLevelAndLength(t *testing.T, check func(t *testing.T, r *rand.Rand, n int)) {
	defer kernel.Limit(kernel.AVX512)
	for _, level := range kernel.Levels() {
		kernel.Limit(level)
		t.Run(level.String(), func(t *testing.T) {
			r := vectortest.NewRand(t)
			for n := range 200 {
				check(t, r, n)
			}
		})
	}
}

func generated[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func coinFlips(r *rand.Rand, n int) []bool {
	return generated(n, func() bool { return r.IntN(2) == 0 })
}

func edgyIntegers[T kernel.Number](r *rand.Rand, n int) []T {
	edges := []int64{math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, -1, 0, 1}
	return generated(n, func() T {
		if r.IntN(2) == 0 {
			return T(edges[r.IntN(len(edges))])
		}
		return T(int64(r.Uint64()) >> r.IntN(64))
	})
}

func requireEach[T comparable](t *testing.T, name string, got []T, want func(i int) T) {
	t.Helper()
	for i := range got {
		if got[i] != want(i) {
			t.Fatalf("%s: element %d of %d is %v, want %v", name, i, len(got), got[i], want(i))
		}
	}
}

func TestMaskAlgebra(t *testing.T) {
	atEveryLevelAndLength(t, func(t *testing.T, r *rand.Rand, n int) {
		got, a, b := make([]bool, n), coinFlips(r, n), coinFlips(r, n)
		kernel.Or(got, a, b)
		requireEach(t, "Or", got, func(i int) bool { return a[i] || b[i] })
		kernel.And(got, a, b)
		requireEach(t, "And", got, func(i int) bool { return a[i] && b[i] })
		kernel.AndNot(got, a, b)
		requireEach(t, "AndNot", got, func(i int) bool { return a[i] && !b[i] })
		kernel.Not(got, a)
		requireEach(t, "Not", got, func(i int) bool { return !a[i] })

		table := coinFlips(r, 1+r.IntN(300))
		indices := generated(n, func() int32 { return r.Int32N(int32(len(table))) })
		kernel.Lookup(got, table, indices)
		requireEach(t, "Lookup", got, func(i int) bool { return table[indices[i]] })
	})
}

func TestPositions(t *testing.T) {
	atEveryLevelAndLength(t, func(t *testing.T, r *rand.Rand, n int) {
		density, want := r.Float64()*1.2, n%2 == 0
		mask := generated(n, func() bool { return r.Float64() < density })
		var expected []int32
		for i, value := range mask {
			if value == want {
				expected = append(expected, int32(i))
			}
		}
		room := make([]int32, n+16)
		if got := kernel.Positions(room[:n], mask, want); !slices.Equal(got, expected) || slices.Max(room[n:]) != 0 {
			t.Fatalf("got %v in %v, want %v", got, room, expected)
		}
	})
}

func checkComparisons[T int32 | int64](t *testing.T, r *rand.Rand, n int) {
	got, a, b, want := make([]bool, n), edgyIntegers[T](r, n), edgyIntegers[T](r, n), r.IntN(2) == 0
	bounds := edgyIntegers[T](r, 2)
	slices.Sort(bounds)
	kernel.InRange(got, a, bounds[0], bounds[1], want)
	requireEach(t, "InRange", got, func(i int) bool { return (bounds[0] <= a[i] && a[i] <= bounds[1]) == want })
	kernel.Less(got, a, b, want)
	requireEach(t, "Less", got, func(i int) bool { return (a[i] < b[i]) == want })
	kernel.Equal(got, a, b, want)
	requireEach(t, "Equal", got, func(i int) bool { return (a[i] == b[i]) == want })
}

func TestComparisons(t *testing.T) {
	atEveryLevelAndLength(t, checkComparisons[int32])
	atEveryLevelAndLength(t, checkComparisons[int64])
}

func checkArithmetic[T kernel.Number](t *testing.T, r *rand.Rand, n int) {
	got, a, b := make([]T, n), edgyIntegers[T](r, n), edgyIntegers[T](r, n)
	kernel.Add(got, a, b)
	requireEach(t, "Add", got, func(i int) T { return a[i] + b[i] })
	kernel.Subtract(got, a, b)
	requireEach(t, "Subtract", got, func(i int) T { return a[i] - b[i] })
	kernel.Multiply(got, a, b)
	requireEach(t, "Multiply", got, func(i int) T { return a[i] * b[i] })
}

func TestArithmetic(t *testing.T) {
	atEveryLevelAndLength(t, checkArithmetic[int16])
	atEveryLevelAndLength(t, checkArithmetic[int32])
	atEveryLevelAndLength(t, checkArithmetic[int64])
	atEveryLevelAndLength(t, checkArithmetic[float64])
}

func checkSignificantBits[T int8 | int32 | int64](t *testing.T, r *rand.Rand, n int) {
	values, shift, want := edgyIntegers[T](r, n), r.IntN(64), 0
	for i := range values {
		values[i] >>= shift
		for rest := values[i] >> want; rest != 0 && rest != -1; rest >>= 1 {
			want++
		}
	}
	if got := kernel.SignificantBits(values); got != want {
		t.Fatalf("%v: got %d bits, want %d", values, got, want)
	}
}

func TestSignificantBits(t *testing.T) {
	atEveryLevelAndLength(t, checkSignificantBits[int8])
	atEveryLevelAndLength(t, checkSignificantBits[int32])
	atEveryLevelAndLength(t, checkSignificantBits[int64])
}

func TestIndex(t *testing.T) {
	atEveryLevelAndLength(t, func(t *testing.T, r *rand.Rand, n int) {
		for rarity := 2; rarity < 40; rarity++ {
			letter := func() byte { return "ab"[kernel.Bit(r.IntN(rarity) == 0)] }
			text, word := generated(n+64, letter)[:n], generated(r.IntN(rarity), letter)
			if got, want := kernel.Index(text, word), bytes.Index(text, word); got != want {
				t.Fatalf("%q in %q: got %d, want %d", word, text, got, want)
			}
		}
	})
}

func BenchmarkLanes(b *testing.B) {
	const n = 4096
	r := rand.New(rand.NewPCG(1, 0))
	mask, flips, rows := make([]bool, n), coinFlips(r, n), make([]int32, n)
	narrow, wide, products := edgyIntegers[int32](r, n), edgyIntegers[int64](r, n), make([]int64, n)
	indices := generated(n, func() int32 { return r.Int32N(50) })
	text := generated(48*n+64, func() byte { return byte('a' + r.IntN(26)) })
	defer kernel.Limit(kernel.AVX512)
	for _, loop := range []struct {
		name string
		run  func()
	}{
		{"And", func() { kernel.And(mask, flips, flips) }},
		{"Positions", func() { kernel.Positions(rows, flips, true) }},
		{"Lookup", func() { kernel.Lookup(mask, flips[:50], indices) }},
		{"InRange32", func() { kernel.InRange(mask, narrow, -5, 1000, true) }},
		{"InRange64", func() { kernel.InRange(mask, wide, -5, 1000, true) }},
		{"Less32", func() { kernel.Less(mask, narrow, indices, true) }},
		{"Equal64", func() { kernel.Equal(mask, wide, products, true) }},
		{"Add64", func() { kernel.Add(products, wide, wide) }},
		{"Multiply64", func() { kernel.Multiply(products, wide, wide) }},
		{"SignificantBits64", func() { kernel.SignificantBits(wide) }},
		{"Index", func() {
			for i := range n {
				kernel.Index(text[48*i:48*i+48], []byte("needle"))
			}
		}},
	} {
		for _, level := range kernel.Levels() {
			b.Run(loop.name+"/"+level.String(), func(b *testing.B) {
				kernel.Limit(level)
				for b.Loop() {
					loop.run()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/row")
			})
		}
	}
}
