package memory

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/gluten-go/gluten-go/native/fault"
)

const (
	// reservationUnit keeps calls into Spark's memory manager rare.
	reservationUnit = 4 << 20
	// maxOverdraft lets an operator allocate what it needs in order to spill when Spark grants nothing.
	maxOverdraft = 12 << 20
)

// A Budget grants bytes: Spark's task or storage memory. Reserve may block, may call Pool.Spill on the
// calling thread, and may grant less than it was asked for.
type Budget interface {
	Reserve(bytes int64) (granted int64)
	Release(bytes int64)
}

// A Pool holds what one task has reserved, for all its pipelines, and decides who spills.
// It is safe for concurrent use.
type Pool struct {
	budget Budget
	// SpillThreshold, if positive, is the most that an account may hold before Fits refuses.
	SpillThreshold int64

	mu       sync.Mutex // never held during a call to the budget, which may re-enter the pool
	used     int64
	reserved int64
	accounts []*Account
}

// NewPool returns an empty pool that draws on budget.
func NewPool(budget Budget) *Pool { return &Pool{budget: budget} }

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

// makeRoom reserves room for extra bytes, spilling idle operators if it must, and returns what is lacking.
func (p *Pool) makeRoom(extra int64) int64 {
	for {
		lacking := p.shortfall(extra)
		if lacking <= 0 {
			return 0
		}
		granted := p.budget.Reserve(int64(roundUp(int(lacking), reservationUnit)))
		p.mu.Lock()
		p.reserved += granted
		p.mu.Unlock()
		if granted == 0 && p.spillAccounts(lacking) == 0 {
			return max(p.shortfall(extra), 0)
		}
	}
}

func (p *Pool) charge(bytes int64, owner string) {
	if lacking := p.makeRoom(bytes); lacking > maxOverdraft {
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
	if spare > 4*reservationUnit {
		p.releaseSpare(reservationUnit)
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

// spillAccounts makes idle operators spill, the largest first, and returns the bytes that they freed.
func (p *Pool) spillAccounts(wanted int64) (freed int64) {
	p.mu.Lock()
	accounts := slices.Clone(p.accounts)
	p.mu.Unlock()
	slices.SortFunc(accounts, func(a, b *Account) int { return cmp.Compare(b.Used(), a.Used()) })
	for _, account := range accounts {
		if freed >= wanted {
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
		released += p.spillAccounts(wanted - released)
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
