package shared

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
)

type storage struct {
	memory.FixedBudget
	open, builds atomic.Int32
}

func (s *storage) Close() { s.open.Add(-1) }

func (s *storage) request(bytes int) Request {
	return Request{
		Key:        "table",
		OpenBudget: func() Budget { s.open.Add(1); return s },
		Build: func(account *memory.Account) any {
			s.builds.Add(1)
			return memory.Make[byte](account, bytes)
		},
		CheckCancelled: func() {},
	}
}

func (s *storage) requireAllReturned(t *testing.T) {
	t.Helper()
	if free := s.Reserve(s.Limit); free != s.Limit || s.open.Load() != 0 {
		t.Fatalf("%d of %d bytes are free, and %d budgets open", free, s.Limit, s.open.Load())
	}
}

func newStorage() *storage { return &storage{FixedBudget: memory.FixedBudget{Limit: 8 << 20}} }

func TestBuildsOnceAndEvictsOnlyWhenIdle(t *testing.T) {
	var registry Registry
	s := newStorage()
	leases := make([]*Lease, 8)
	var tasks sync.WaitGroup
	for i := range leases {
		tasks.Go(func() { leases[i] = registry.Lease(s.request(1000)) })
	}
	tasks.Wait()
	for _, lease := range leases {
		if lease.Value() == nil || registry.EvictIdle(0) != 0 {
			t.Fatal("a leased value is missing")
		}
		lease.Return()
	}
	if s.builds.Load() != 1 || registry.EvictIdle(time.Hour) != 0 || registry.EvictIdle(0) < 1000 {
		t.Fatalf("built %d times, or evicted at the wrong time", s.builds.Load())
	}
	s.requireAllReturned(t)
}

func TestRefusalIsNilAndRemembered(t *testing.T) {
	var registry Registry
	s := newStorage()
	for range 2 {
		lease := registry.Lease(s.request(64 << 20))
		if lease.Value() != nil || s.builds.Load() != 1 {
			t.Fatalf("got a value, or built %d times", s.builds.Load())
		}
		lease.Return()
		registry.EvictIdle(0)
	}
	s.requireAllReturned(t)
}

func TestWaiterCanBeCancelledAndFailedBuildIsRetried(t *testing.T) {
	var registry Registry
	s, broken, cancelled := newStorage(), errors.New("broken"), errors.New("cancelled")
	failing, waiting := s.request(1), s.request(1)
	waiting.CheckCancelled = func() { fault.Raise(cancelled) }
	failing.Build = func(*memory.Account) any {
		if err := fault.Catch(func() { registry.Lease(waiting) }); !errors.Is(err, cancelled) {
			t.Errorf("the waiter got %v", err)
		}
		fault.Raise(broken)
		return nil
	}
	if err := fault.Catch(func() { registry.Lease(failing) }); !errors.Is(err, broken) {
		t.Fatalf("the builder got %v", err)
	}
	lease := registry.Lease(s.request(1))
	if lease.Value() == nil {
		t.Fatal("the retry built nothing")
	}
	lease.Return()
	registry.EvictIdle(0)
	s.requireAllReturned(t)
}
