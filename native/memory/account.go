package memory

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/invariants"
)

// Slack is how many bytes past the capacity of any allocation may be read and overwritten, so that loops
// can move whole words and vectors.
const Slack = 64

// An Account owns allocations and frees them together. One operator uses it, and that operator's spill
// may allocate and free on another thread meanwhile.
type Account struct {
	pool   *Pool
	name   string
	parent *Account
	used   atomic.Int64 // includes the children's

	// The pool's lock guards these.
	children []*Account
	blocks   map[uintptr][]byte
	outside  int64 // see Charge
	peak     int64

	spillMu sync.Mutex
	spill   func()
	failure error // of a spill, which may have left its operator's state half written
}

// Child returns an account whose bytes count towards a's but can be freed apart from them.
func (a *Account) Child() *Account {
	child := &Account{pool: a.pool, name: a.name, parent: a}
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	a.children = append(a.children, child)
	return child
}

// Used returns the bytes that the account and its children hold.
func (a *Account) Used() int64 { return a.used.Load() }

// Peak returns the most that Used has been.
func (a *Account) Peak() int64 { return a.peak }

// Fits reserves room for the account to grow by bytes. An operator asks before it takes on more state,
// and spills on a refusal. Allocating without asking raises an out-of-memory error instead.
func (a *Account) Fits(bytes int64) bool {
	if limit := a.pool.SpillThreshold; limit > 0 && a.Used()+bytes > limit {
		return false
	}
	lacking := a.pool.makeRoom(bytes, a.pool.Floor)
	return lacking == 0 || a.Used()+bytes <= a.pool.Floor && lacking <= a.pool.Overdraft/2
}

// Affords reports whether allocating bytes now would succeed. It is for memory that cannot spill.
func (a *Account) Affords(bytes int64) bool { return a.pool.affords(bytes) }

// Charge counts bytes of Go's heap as the account's, until it is freed.
func (a *Account) Charge(bytes int64) {
	a.pool.charge(bytes, a.name)
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	a.outside += bytes
	a.record(bytes)
}

func (a *Account) discharge() {
	a.pool.mu.Lock()
	bytes := a.outside
	a.outside = 0
	a.record(-bytes)
	a.pool.mu.Unlock()
	a.pool.credit(bytes)
}

// Name returns the name of the operator.
func (a *Account) Name() string { return a.name }

// AllowSpill lets any thread call spill until ForbidSpill returns. The function may touch only state that
// its operator leaves alone until then, and must free nothing that a batch in use points to.
func (a *Account) AllowSpill(spill func()) {
	a.spillMu.Lock()
	defer a.spillMu.Unlock()
	a.spill = spill
}

// ForbidSpill waits for a running spill and prevents further ones. It raises the failure of any spill,
// because whoever asked for the memory may have caught that and gone on.
func (a *Account) ForbidSpill() {
	a.EndSpilling()
	fault.Check(a.failure)
}

// EndSpilling is ForbidSpill for an operator that will not run again. It raises nothing.
func (a *Account) EndSpilling() { a.AllowSpill(nil) }

func (a *Account) spillIfIdle() int64 {
	if !a.spillMu.TryLock() {
		return 0
	}
	defer a.spillMu.Unlock()
	if a.spill == nil || a.failure != nil {
		return 0
	}
	before := a.Used()
	a.failure = fault.Catch(a.spill)
	fault.Check(a.failure)
	return max(before-a.Used(), 0)
}

func (a *Account) record(bytes int64) {
	for ; a != nil; a = a.parent {
		a.peak = max(a.peak, a.used.Add(bytes))
	}
}

func (a *Account) allocate(size int) []byte {
	size = roundUp(size+Slack, alignment)
	a.pool.charge(int64(size), a.name)
	block := processHeap.allocate(size)
	a.own(block)
	scramble(block)
	return block[: size-Slack : size-Slack]
}

func (a *Account) own(block []byte) {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	if a.blocks == nil {
		a.blocks = map[uintptr][]byte{}
	}
	a.blocks[address(block)] = block
	a.record(int64(len(block)))
}

func (a *Account) disown(start uintptr) []byte {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	block, owned := a.blocks[start]
	if !owned {
		panic("memory: " + a.name + " freed a block that it does not own")
	}
	delete(a.blocks, start)
	a.record(-int64(len(block)))
	return block
}

func (a *Account) free(start uintptr) {
	block := a.disown(start)
	scramble(block)
	processHeap.release(block)
	a.pool.credit(int64(len(block)))
}

// scramble makes reads of uninitialized or freed memory show in tests.
func scramble(block []byte) {
	if invariants.Enabled {
		block[0] = 0xA5
		for filled := 1; filled < len(block); filled *= 2 {
			copy(block[filled:], block[:filled])
		}
	}
}

// FreeAll frees every allocation, and closes the children. The account stays usable.
// No other thread may be using it.
func (a *Account) FreeAll() {
	for len(a.children) > 0 {
		a.children[len(a.children)-1].Close()
	}
	for start := range a.blocks {
		a.free(start)
	}
	if a.outside > 0 {
		a.discharge()
	}
}

// Close frees everything and ends the account.
func (a *Account) Close() {
	a.EndSpilling()
	a.FreeAll()
	isThis := func(other *Account) bool { return other == a }
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	if a.parent != nil {
		a.parent.children = slices.DeleteFunc(a.parent.children, isThis)
		return
	}
	a.pool.accounts = slices.DeleteFunc(a.pool.accounts, isThis)
}
