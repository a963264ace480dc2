// Package shared owns the values that the tasks of an executor build once and then all read, such as
// broadcast join tables. It imports memory and fault.
package shared

import (
	"errors"
	"sync"
	"time"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
)

const (
	cancellationPeriod = 100 * time.Millisecond
	// refusalLifetime keeps the tasks of a stage from each trying a build that does not fit.
	refusalLifetime = 2 * time.Second
	accountName     = "broadcast table"
	// overdraft spares each task a copy of a tiny value when storage memory is full.
	overdraft = 2 << 20
)

// A Budget pays for one value, and is closed when the value is freed.
type Budget interface {
	memory.Budget
	Close()
}

// A Request asks for the value under Key. The rest is used only if it is not built yet.
type Request struct {
	Key        string
	OpenBudget func() Budget
	Build      func(*memory.Account) any
	// CheckCancelled is called now and then while another task builds the value.
	CheckCancelled func()
}

// A Registry holds the values. The zero Registry is empty, and safe for concurrent use.
type Registry struct {
	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	settled chan struct{} // closed when the build has ended, well or not
	failed  bool
	value   any // nil if memory was refused
	free    func() int64

	leases   int
	lastUsed time.Time
}

// A Lease keeps a value from being evicted.
type Lease struct {
	registry *Registry
	entry    *entry
}

// Value returns what was built, or nil if it did not fit in its budget.
func (l *Lease) Value() any { return l.entry.value }

// Return ends the lease.
func (l *Lease) Return() {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	l.entry.leases--
	l.entry.lastUsed = time.Now()
}

// Lease builds the value, or waits for the task that does. It raises the failures of its own build; when
// another task's build fails, it tries for itself.
func (r *Registry) Lease(request Request) *Lease {
	for {
		e, isNew := r.enter(request.Key)
		lease := &Lease{r, e}
		if isNew {
			r.build(e, request)
		} else if err := fault.Catch(func() { e.await(request.CheckCancelled) }); err != nil {
			lease.Return()
			fault.Raise(err)
		}
		if !e.failed {
			return lease
		}
	}
}

func (r *Registry) enter(key string) (e *entry, isNew bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries == nil {
		r.entries = map[string]*entry{}
	}
	if isNew = r.entries[key] == nil; isNew {
		r.entries[key] = &entry{settled: make(chan struct{})}
	}
	r.entries[key].leases++
	return r.entries[key], isNew
}

func (e *entry) await(checkCancelled func()) {
	for {
		select {
		case <-e.settled:
			return
		case <-time.After(cancellationPeriod):
			checkCancelled()
		}
	}
}

func (r *Registry) build(e *entry, request Request) {
	defer close(e.settled)
	free := func() int64 { return 0 }
	err := fault.Catch(func() {
		budget := request.OpenBudget()
		pool := memory.NewPool(budget)
		pool.Overdraft = overdraft
		account := pool.NewAccount(accountName)
		free = func() int64 {
			defer budget.Close()
			bytes := account.Used()
			account.Close()
			fault.Check(pool.Close())
			return bytes
		}
		value := request.Build(account)
		pool.Spill(0) // Gives back what was reserved but not used.
		e.value = value
	})
	if e.value != nil {
		e.free = free
		return
	}
	if e.failed = err != nil && !isRefusal(err); e.failed {
		r.mu.Lock()
		delete(r.entries, request.Key)
		r.mu.Unlock()
	}
	free()
	if e.failed {
		fault.Raise(err)
	}
}

// isRefusal tells a value that outgrew its budget from a task that ran out of its own memory, and cannot go on.
func isRefusal(err error) bool {
	coded, isCoded := errors.AsType[*fault.Error](err)
	return isCoded && coded.Code == fault.OutOfMemory && coded.Subject == accountName
}

// EvictIdle frees the values that have had no lease for the given time, and returns their bytes.
func (r *Registry) EvictIdle(idle time.Duration) (freed int64) {
	var frees []func() int64
	r.mu.Lock()
	for key, e := range r.entries {
		switch unused := time.Since(e.lastUsed); {
		case e.leases > 0 || unused < idle:
		case e.free != nil:
			frees = append(frees, e.free)
			delete(r.entries, key)
		case unused >= refusalLifetime:
			delete(r.entries, key)
		}
	}
	r.mu.Unlock()
	for _, free := range frees {
		freed += free()
	}
	return freed
}
