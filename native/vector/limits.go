package vector

// Holds reports whether a kind that is stored as integers is wide enough for a value.
func (k Kind) Holds(value int64) bool {
	unused := 64 - 8*k.Width()
	return value<<unused>>unused == value
}
