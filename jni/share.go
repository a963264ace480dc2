package main

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/shared"
)

// builderPatience is how long a task waits for a shared value whose builder Spark has blocked for lack of
// memory. The waiting tasks may be the ones that hold it, so waiting on would be a deadlock.
const builderPatience = 500 * time.Millisecond

var (
	sharedValues shared.Registry
	builders     sync.Map // the *task that is building each key

	errBuilderBlocked = errors.New("the task that builds a broadcast table is waiting for memory")
)

func (h *jvmHost) Share(port int, key string, build func(*memory.Account) any) any {
	key = fmt.Sprint(h.java.broadcastKey.call(int64(port)), " ", key)
	var lease *shared.Lease
	err := fault.Catch(func() {
		lease = sharedValues.Lease(shared.Request{
			Key:        key,
			OpenBudget: func() shared.Budget { return newBudget(h.task.storage.clone()) },
			Build: func(account *memory.Account) any {
				builders.Store(key, h.task)
				defer builders.Delete(key)
				return build(account)
			},
			CheckCancelled: func() {
				h.state.CheckCancelled()
				if builder, found := builders.Load(key); found && builder.(*task).execution.blockedFor() > builderPatience {
					fault.Raise(errBuilderBlocked)
				}
			},
		})
	})
	if errors.Is(err, errBuilderBlocked) {
		return nil
	}
	fault.Check(err)
	h.leases = append(h.leases, lease)
	return lease.Value()
}
