package memory

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gluten-go/gluten-go/native/fault"
)

// Margins say how far a pool may stray from what its budget has granted.
type Margins struct {
	// Step is the least that is reserved at a time, which keeps calls into Spark's memory manager rare.
	Step int64
	// Overdraft lets an operator allocate what it needs in order to spill when Spark grants nothing.
	Overdraft int64
	// Floor is what an account may hold out of the first half of the overdraft without being asked to spill.
	// An operator that spilled every batch would take time out of all step with its data.
	Floor int64
}

// A Budget grants bytes: Spark's task or storage memory. Reserve may block, may call Pool.Spill on the
// calling thread, and may grant less than it was asked for.
type Budget interface {
	Reserve(bytes int64) (granted int64)
	Release(bytes int64)
}

// A Pool holds what one task has reserved, for all its pipelines, and decides who spills.
// It is safe for concurrent use.
type Pool struct {
	Margins
	budget Budget
	// SpillThreshold, if positive, is the most that an account may hold before Fits refuses.
	SpillThreshold int64

	mu       sync.Mutex // never held during a call to the budget, which may re-enter the pool
	used     int64
	reserved int64
	accounts []*Account
	ceiling  atomic.Int64
}

// NewPool returns an empty pool that draws on budget.
func NewPool(budget Budget) *Pool {
	return &Pool{budget: budget, Margins: Margins{Step: 4 << 20, Overdraft: 12 << 20, Floor: 2 << 20}}
}

// NewAccount opens the account of one operator. Out-of-memory errors show the name.
func (p *Pool) NewAccount(name string) *Account {
	account := &Account{pool: p, name: name}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.accounts = append(p.accounts, account)
	return account
}

// Used returns the bytes allocated from the pool.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// shortfall returns how much more must be reserved before extra bytes can be allocated.
func (p *Pool) shortfall(extra int64) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used + extra - p.reserved
}

// Ceiling returns the most that the budget has been willing to grant, or 0 if it has never refused.
func (p *Pool) Ceiling() int64 { return p.ceiling.Load() }

// makeRoom reserves room for extra bytes, spilling idle operators of at least a size if it must, and returns
// what is lacking.
func (p *Pool) makeRoom(extra, smallest int64) int64 {
	for {
		lacking := p.shortfall(extra)
		if lacking <= 0 {
			return 0
		}
		if p.reserve(lacking) == 0 && p.spillAccounts(lacking, smallest) == 0 {
			return max(p.shortfall(extra), 0)
		}
	}
}

func (p *Pool) reserve(bytes int64) (granted int64) {
	granted = p.budget.Reserve(int64(roundUp(int(bytes), int(p.Step))))
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.reserved += granted; granted == 0 || p.Ceiling() > 0 {
		p.ceiling.Store(max(p.Ceiling(), p.reserved, 1))
	}
	return granted
}

// affords reports whether bytes can be allocated, out of the overdraft if need be.
func (p *Pool) affords(bytes int64) bool {
	return p.makeRoom(bytes, p.Floor) <= p.Overdraft/2 || p.makeRoom(bytes, 0) <= p.Overdraft
}

func (p *Pool) charge(bytes int64, owner string) {
	if !p.affords(bytes) {
		fault.Raise(&fault.Error{Code: fault.OutOfMemory, Subject: owner,
			Cause: fmt.Errorf("needs %d more bytes while its task holds %d", bytes, p.Used())})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used += bytes
}

func (p *Pool) credit(bytes int64) {
	p.mu.Lock()
	p.used -= bytes
	spare := p.reserved - p.used
	p.mu.Unlock()
	if spare > 4*p.Step {
		p.releaseSpare(p.Step)
	}
}

func (p *Pool) releaseSpare(keep int64) int64 {
	p.mu.Lock()
	spare := max(p.reserved-p.used-keep, 0)
	p.reserved -= spare
	p.mu.Unlock()
	if spare > 0 {
		p.budget.Release(spare)
	}
	return spare
}

// spillAccounts makes idle operators of at least a size spill, the largest first, and returns the bytes that
// they freed.
func (p *Pool) spillAccounts(wanted, smallest int64) (freed int64) {
	p.mu.Lock()
	accounts := slices.Clone(p.accounts)
	p.mu.Unlock()
	slices.SortFunc(accounts, func(a, b *Account) int { return cmp.Compare(b.Used(), a.Used()) })
	for _, account := range accounts {
		if freed >= wanted || account.Used() < smallest {
			break
		}
		freed += account.spillIfIdle()
	}
	return freed
}

// Spill answers Spark's request for memory, from any thread, and returns the bytes given back.
func (p *Pool) Spill(wanted int64) int64 {
	released := p.releaseSpare(0)
	if released < wanted {
		released += p.spillAccounts(wanted-released, 0)
		p.releaseSpare(0)
	}
	return released
}

// Close frees everything and gives the reservation back. An account still open is a leak, and an error.
func (p *Pool) Close() error {
	p.mu.Lock()
	open := slices.Clone(p.accounts)
	p.mu.Unlock()
	var leaks []string
	for _, account := range open {
		leaks = append(leaks, fmt.Sprintf("%s (%d bytes)", account.name, account.Used()))
		account.Close()
	}
	p.releaseSpare(0)
	if len(leaks) > 0 {
		return fmt.Errorf("native memory leaked by %v", leaks)
	}
	return nil
}
