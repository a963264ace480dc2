package memory

// A FIFO holds a moving stretch of a long sequence, whose elements keep their positions.
type FIFO[T any] struct {
	// Values are the elements from position First on.
	Values []T
	First  int
}

// End returns the position of the next element.
func (f *FIFO[T]) End() int { return f.First + len(f.Values) }

// Extend adds n elements for the caller to write. It may drop those before position keep.
func (f *FIFO[T]) Extend(account *Account, n, keep int) []T {
	if dead := keep - f.First; 2*dead >= len(f.Values) {
		f.Values, f.First = f.Values[:copy(f.Values, f.Values[dead:])], keep
	}
	f.Values = Grow(account, f.Values, len(f.Values)+n)
	return f.Values[len(f.Values)-n:]
}

// Range returns the elements at the positions from:to.
func (f *FIFO[T]) Range(from, to int) []T { return f.Values[from-f.First : to-f.First] }

// At returns the element at a position.
func (f *FIFO[T]) At(position int) T { return f.Values[position-f.First] }
