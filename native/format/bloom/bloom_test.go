package bloom

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The plugin's tests compare the bytes with Spark's.

func empty(version, words uint32) []byte {
	serialized := binary.BigEndian.AppendUint32(nil, version)
	serialized = binary.BigEndian.AppendUint32(serialized, 5)
	if version == 2 {
		serialized = binary.BigEndian.AppendUint32(serialized, 77)
	}
	return append(binary.BigEndian.AppendUint32(serialized, words), make([]byte, 8*words)...)
}

func mustOpen(t *testing.T, serialized []byte) *Filter {
	f, err := Open(serialized)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestMergedFiltersHoldTheirItemsAndFewOthers(t *testing.T) {
	for _, version := range []uint32{1, 2} {
		items, other := make([]int64, 4000), empty(version, 333)
		for i := range items {
			items[i] = int64(i) * 1_000_000_007
		}
		f := mustOpen(t, empty(version, 333))
		wasEmpty := f.IsEmpty()
		f.PutIntegers(items[:1000])
		mustOpen(t, other).PutIntegers(items[1000:2000])
		if err := f.Merge(other); err != nil || !wasEmpty || f.IsEmpty() || f.Merge(empty(version, 332)) == nil {
			t.Fatalf("version %d merged wrongly: %v", version, err)
		}
		found := make([]bool, len(items))
		f.MightContain(found, items)
		strangers := slices.DeleteFunc(slices.Clone(found[2000:]), func(hit bool) bool { return !hit })
		if slices.Contains(found[:2000], false) || len(strangers) > 50 {
			t.Errorf("version %d lost an item, or holds %d others", version, len(strangers))
		}
	}
}

func TestLocateTakesTheRemainder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		f := mustOpen(t, empty(2, 1+r.Uint32N(3000)))
		size := int64(8 * len(f.bits))
		for _, position := range []int64{0, size - 1, size, math.MaxInt64, math.MaxInt64 / size * size, r.Int64()} {
			if index, bit := f.locate(^position); int64((index^7)<<3|bit) != position%size {
				t.Fatalf("%d of %d bits is at %d.%d", position, size, index, bit)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(empty(1, 1))
	f.Add(empty(2, 2))
	f.Add(empty(2, 2)[:20])
	f.Fuzz(func(t *testing.T, serialized []byte) {
		if filter, err := Open(slices.Clone(serialized)); err == nil && filter.probes < 100 {
			found := []bool{false}
			filter.PutIntegers([]int64{7})
			if filter.MightContain(found, []int64{7}); !found[0] {
				t.Fatal("the item is lost")
			}
		}
	})
}
