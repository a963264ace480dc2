// Package memory owns the engine's bulk memory: a process-wide heap over mmap, each task's pool of bytes
// reserved from Spark, and the arbitration of spills. It imports only fault and invariants.
//
// Memory from this package is invisible to the garbage collector, so it must never hold a Go pointer.
package memory

import (
	"math/bits"
	"slices"
	"sort"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gluten-go/gluten-go/native/fault"
)

const (
	alignment    = 64
	hugePageSize = 2 << 20
	regionSize   = 512 << 20
)

type extent struct{ start, end int }

func (e extent) size() int { return e.end - e.start }

// A region is one mapping. Handing out its lowest free extent keeps the working set on pages that are
// already resident, which matters because a first touch costs 25 times a reuse.
type region struct {
	bytes    []byte
	free     []extent // sorted, and never adjacent
	resident []bool   // per huge page
	// No free extent of 1<<i bytes or more starts before searchFrom[i]. Thousands of columns leave as many holes.
	searchFrom [bits.UintSize]int
}

type heap struct {
	mu      sync.Mutex
	regions []*region
}

var processHeap heap

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

func mapRegion(size int) *region {
	size = roundUp(max(size, regionSize), hugePageSize)
	mapping, err := unix.Mmap(-1, 0, size+hugePageSize, unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		fault.Raise(&fault.Error{Code: fault.OutOfMemory, Subject: "mmap", Cause: err})
	}
	skip := int(-address(mapping) % hugePageSize)
	bytes := mapping[skip : skip+size]
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // Only advice: a kernel may have no huge pages.
	return &region{bytes: bytes, free: []extent{{0, size}}, resident: make([]bool, size/hugePageSize)}
}

func (h *heap) allocate(size int) []byte {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.regions {
		if i := r.lowestFit(size); i < len(r.free) {
			return r.take(i, size)
		}
	}
	r := mapRegion(size)
	h.regions = append(h.regions, r)
	return r.take(0, size)
}

// lowestFit returns the first free extent that has room, or len(r.free).
func (r *region) lowestFit(size int) int {
	class := bits.Len(uint(size)) - 1
	i := sort.Search(len(r.free), func(i int) bool { return r.free[i].start >= r.searchFrom[class] })
	for ; i < len(r.free) && r.free[i].size() < 1<<class; i++ {
		r.searchFrom[class] = r.free[i].end
	}
	for i < len(r.free) && r.free[i].size() < size {
		i++
	}
	return i
}

func (r *region) take(i, size int) []byte {
	start := r.free[i].start
	end := start + size
	if r.free[i].start = end; end == r.free[i].end {
		r.free = slices.Delete(r.free, i, i+1)
	}
	for page := start / hugePageSize; page*hugePageSize < end; page++ {
		r.resident[page] = true
	}
	return r.bytes[start:end:end]
}

func (h *heap) release(block []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.regions {
		if offset := address(block) - address(r.bytes); offset < uintptr(len(r.bytes)) {
			r.give(extent{int(offset), int(offset) + len(block)})
			return
		}
	}
}

func (r *region) give(e extent) {
	from := sort.Search(len(r.free), func(i int) bool { return r.free[i].start > e.start })
	to := from
	if from > 0 && r.free[from-1].end == e.start {
		from--
		e.start = r.free[from].start
	}
	if to < len(r.free) && r.free[to].start == e.end {
		e.end = r.free[to].end
		to++
	}
	r.free = slices.Replace(r.free, from, to, e)
	for class := range bits.Len(uint(e.size())) {
		r.searchFrom[class] = min(r.searchFrom[class], e.start)
	}
}

// ReleaseIdle returns free pages to the operating system until at most keep bytes of them stay
// resident, and reports how many do.
func ReleaseIdle(keep int64) (idle int64) {
	h := &processHeap
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.regions {
		for _, e := range r.free {
			for page := roundUp(e.start, hugePageSize) / hugePageSize; page < e.end/hugePageSize; page++ {
				switch {
				case !r.resident[page]:
				case idle+hugePageSize <= keep:
					idle += hugePageSize
				default:
					fault.Check(unix.Madvise(r.bytes[page*hugePageSize:][:hugePageSize], unix.MADV_DONTNEED))
					r.resident[page] = false
				}
			}
		}
	}
	return idle
}
