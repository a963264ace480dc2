package memory

import "sync"

// FixedBudget is a Budget of a set size, for running with no Spark.
type FixedBudget struct {
	Limit int64

	mu      sync.Mutex
	granted int64
}

// Reserve implements Budget.
func (b *FixedBudget) Reserve(bytes int64) int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	bytes = min(bytes, b.Limit-b.granted)
	b.granted += bytes
	return bytes
}

// Release implements Budget.
func (b *FixedBudget) Release(bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.granted -= bytes
}
