package plan

import "sync"

// The most that one generation of a Cache holds.
const (
	generationPlans = 128
	generationBytes = 4 << 20
)

// A Cache lets the tasks of a stage share one compilation. When it is full it drops the plans that were
// not used since it was last full. The zero Cache is empty, and safe for concurrent use.
type Cache struct {
	mu          sync.Mutex
	recent, old map[string]func() (*Plan, error)
	recentBytes int
}

// Compile is the package's Compile, remembered. It keeps serialized, which must not change.
func (c *Cache) Compile(serialized []byte) (*Plan, error) { return c.entry(serialized)() }

func (c *Cache) entry(serialized []byte) func() (*Plan, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if compile := c.recent[string(serialized)]; compile != nil {
		return compile
	}
	compile := c.old[string(serialized)]
	if compile == nil {
		compile = sync.OnceValues(func() (*Plan, error) { return Compile(serialized) })
	}
	if c.recent == nil || len(c.recent) >= generationPlans || c.recentBytes >= generationBytes {
		c.old, c.recent, c.recentBytes = c.recent, map[string]func() (*Plan, error){}, 0
	}
	c.recent[string(serialized)] = compile
	c.recentBytes += len(serialized)
	return compile
}
