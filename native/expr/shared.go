package expr

// Shared returns what the kernels that take one argument work out about it together, such as where its parts are.
// Unless isCurrent, that is T's zero value or is of earlier rows, and the caller must bring it up to date. An argument
// serves one T at a time.
func Shared[T any](c *Call, i int) (shared *T, isCurrent bool) {
	sl := c.scope.slot(c.Args[i])
	shared, isCurrent = sl.shared.(*T)
	if !isCurrent {
		shared = new(T)
	}
	isCurrent = isCurrent && sl.sharedEpoch == c.scope.epoch
	sl.shared, sl.sharedEpoch = shared, c.scope.epoch
	return shared, isCurrent
}
