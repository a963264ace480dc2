package main

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
)

// A budget is an io.glutengo.memory.Budget.
type budget struct {
	java             object
	reserve, release method
	askedAt          atomic.Pointer[time.Time] // nil unless a call of Reserve is running
}

func newBudget(java object) *budget {
	return &budget{java: java, reserve: java.method("reserve", 1), release: java.method("release", 1)}
}

func (b *budget) Reserve(bytes int64) int64 {
	b.askedAt.Store(new(time.Now()))
	defer b.askedAt.Store(nil)
	return b.reserve.call(bytes)
}

// blockedFor returns how long the running call of Reserve has taken, or 0.
func (b *budget) blockedFor() time.Duration {
	if since := b.askedAt.Load(); since != nil {
		return time.Since(*since)
	}
	return 0
}

func (b *budget) Release(bytes int64) { b.release.call(bytes) }

// Close lets go of the Java object.
func (b *budget) Close() { b.java.release() }

// A task is what the pipelines of one Spark task share.
type task struct {
	execution *budget
	storage   object
	pool      *memory.Pool
	// open is read-locked by requests to spill, which any thread may make, and locked for good by close.
	open sync.RWMutex
}

func newTask(execution, storage object) *task {
	t := &task{execution: newBudget(execution), storage: storage}
	t.pool = memory.NewPool(t.execution)
	return t
}

func (t *task) spill(wanted int64) (freed int64) {
	if !t.open.TryRLock() {
		return 0
	}
	defer t.open.RUnlock()
	return t.pool.Spill(wanted)
}

// close raises if memory leaked.
func (t *task) close() {
	t.open.Lock()
	defer releaseDroppedThrowables()
	defer t.storage.release()
	defer t.execution.Close()
	fault.Check(t.pool.Close())
}
