package memory

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gluten-go/gluten-go/native/fault"
)

func TestAllocationsNeverOverlapAndAllComeBack(t *testing.T) {
	r, budget := rand.New(rand.NewPCG(1, 0)), &FixedBudget{Limit: 1 << 30}
	pool := NewPool(budget)
	account := pool.NewAccount("test")
	owners := []*Account{account, account.Child()}
	var live [64][]uint32
	for step := range uint32(5000) {
		i := r.IntN(len(live))
		if slices.ContainsFunc(live[i], func(mark uint32) bool { return mark != live[i][0] }) {
			t.Fatalf("step %d: a slice was overwritten", step)
		}
		if r.IntN(2) == 0 {
			Free(owners[i%2], live[i])
			live[i] = nil
		}
		live[i] = Grow(owners[i%2], live[i], 1+r.IntN(1<<r.IntN(16)))
		for j := range live[i] {
			live[i][j] = step
		}
	}
	if account.Used() != pool.Used() || pool.Used() > budget.granted {
		t.Fatalf("the account has %d bytes, the pool %d, and %d are reserved", account.Used(), pool.Used(), budget.granted)
	}
	account.Close()
	if err := pool.Close(); err != nil || budget.granted != 0 {
		t.Fatalf("%d bytes are still reserved: %v", budget.granted, err)
	}
	if idle := ReleaseIdle(1 << 40); idle == 0 || len(processHeap.regions[0].free) != 1 {
		t.Fatalf("%d idle bytes in %d extents", idle, len(processHeap.regions[0].free))
	}
	if ReleaseIdle(0); ReleaseIdle(1<<40) != 0 {
		t.Fatal("idle pages stay resident")
	}
}

func TestOnlyIdleOperatorsSpillForOthers(t *testing.T) {
	pool := NewPool(&FixedBudget{Limit: 64 << 20})
	holder, grower := pool.NewAccount("holder"), pool.NewAccount("grower")
	defer holder.Close()
	defer grower.Close()
	Make[byte](holder, 60<<20)
	var failure *fault.Error
	err := fault.Catch(func() { Make[byte](grower, 40<<20) })
	if grower.Fits(40<<20) || !errors.As(err, &failure) || failure.Code != fault.OutOfMemory || failure.Subject != "grower" {
		t.Fatalf("with nothing to spill, got %v", err)
	}
	holder.AllowSpill(holder.FreeAll)
	if !grower.Fits(40<<20) || holder.Used() != 0 {
		t.Fatalf("the idle operator still holds %d bytes", holder.Used())
	}
}

func TestSparkCanTakeMemoryBack(t *testing.T) {
	budget := &FixedBudget{Limit: 64 << 20}
	pool := NewPool(budget)
	account := pool.NewAccount("test")
	defer account.Close()
	Make[byte](account, 10<<20)
	account.AllowSpill(account.FreeAll)
	if freed := pool.Spill(8 << 20); freed < 8<<20 || budget.granted != 0 {
		t.Fatalf("freed %d bytes, and %d are still reserved", freed, budget.granted)
	}
}

func TestAnOpenAccountIsALeak(t *testing.T) {
	pool := NewPool(&FixedBudget{Limit: 64 << 20})
	Make[byte](pool.NewAccount("forgetful"), 100)
	if err := pool.Close(); err == nil || !strings.Contains(err.Error(), "forgetful") || pool.Used() != 0 {
		t.Fatalf("got %v with %d bytes in use", err, pool.Used())
	}
}

// Spark's hash maps catch an out-of-memory error, also one from a spill that they caused, and go on.
func TestAFailedSpillFailsItsOperator(t *testing.T) {
	pool := NewPool(&FixedBudget{Limit: 64 << 20})
	account := pool.NewAccount("test")
	defer account.Close()
	full, spills := errors.New("the disk is full"), 0
	account.AllowSpill(func() {
		spills++
		fault.Raise(full)
	})
	if err := fault.Catch(func() { pool.Spill(1) }); !errors.Is(err, full) {
		t.Fatalf("the request for memory gave %v", err)
	}
	_ = fault.Catch(func() { pool.Spill(1) })
	if err := fault.Catch(account.ForbidSpill); !errors.Is(err, full) || spills != 1 {
		t.Fatalf("the operator resumed with %v after %d spills", err, spills)
	}
}

// An operator that reads its own spill file allocates while it may be made to spill.
func TestASpillMayAllocateBesideItsOperator(t *testing.T) {
	pool := NewPool(&FixedBudget{Limit: 64 << 20})
	account := pool.NewAccount("test")
	defer account.Close()
	churn := func() {
		for range 20_000 {
			child := account.Child()
			Make[byte](child, 1)
			Free(account, Make[byte](account, 1))
			child.Close()
		}
	}
	account.AllowSpill(churn)
	var spilling sync.WaitGroup
	spilling.Go(func() { pool.Spill(64 << 20) })
	churn()
	if spilling.Wait(); account.Used() != 0 || len(account.children) != 0 {
		t.Fatalf("%d bytes and %d children are left", account.Used(), len(account.children))
	}
}

func TestASmallOperatorIsNotMadeToSpillEveryBatch(t *testing.T) {
	pool := NewPool(&FixedBudget{Limit: 8 << 20})
	table, writer := pool.NewAccount("table"), pool.NewAccount("writer")
	defer table.Close()
	defer writer.Close()
	table.Charge(8 << 20)
	if !writer.Fits(pool.Floor) || writer.Fits(pool.Floor+1) || pool.Ceiling() != 8<<20 {
		t.Fatalf("the floor does not hold under a ceiling of %d", pool.Ceiling())
	}
	Make[byte](writer, 1<<20)
	writer.AllowSpill(writer.FreeAll)
	if Make[byte](table, 1<<20); writer.Used() == 0 {
		t.Fatal("it spilled with the overdraft hardly used")
	}
	if Make[byte](table, 8<<20); writer.Used() > 0 {
		t.Fatal("it did not spill with the overdraft running out")
	}
	if table.FreeAll(); pool.Used() != 0 {
		t.Fatalf("%d bytes are left", pool.Used())
	}
}
