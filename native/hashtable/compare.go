package hashtable

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// pairs lines up rows of a key column with rows of its stored, flat counterpart.
type pairs struct {
	input          *vector.Vector
	rows, leafRows []int32
	stored         *vector.Vector
	storedRows     []int32
}

// markDifferent sets differs where a pair is not equal. Null equals null.
func markDifferent(differs []bool, p pairs) {
	leaf := p.input.Leaf()
	switch {
	case leaf.Type.Kind.HasViews():
		input, stored := vector.Values[vector.View](leaf), vector.Values[vector.View](p.stored)
		for i, row := range p.leafRows {
			if !kernel.At(input, row).Equal(kernel.At(stored, p.storedRows[i])) && !p.bothNull(i) {
				differs[i] = true
			}
		}
	case leaf.Type.MayBeWide():
		for i, row := range p.leafRows {
			if vector.DecimalAt(leaf, int(row)) != vector.DecimalAt(p.stored, int(p.storedRows[i])) && !p.bothNull(i) {
				differs[i] = true
			}
		}
	case leaf.Width == 1:
		markDifferentValues[int8](differs, &p)
	case leaf.Width == 2:
		markDifferentValues[int16](differs, &p)
	case leaf.Width == 4:
		markDifferentValues[int32](differs, &p)
	default:
		markDifferentValues[int64](differs, &p)
	}
	if p.input.Nulls != nil || p.stored.Nulls != nil {
		for i, row := range p.rows {
			if p.input.IsNull(int(row)) != p.stored.IsNull(int(p.storedRows[i])) {
				differs[i] = true
			}
		}
	}
}

func markDifferentValues[T int8 | int16 | int32 | int64](differs []bool, p *pairs) {
	input, stored := vector.Values[T](p.input.Leaf()), vector.Values[T](p.stored)
	storedRows := p.storedRows[:len(p.leafRows)]
	for i, row := range p.leafRows {
		if *kernel.At(input, row) != *kernel.At(stored, storedRows[i]) && !p.bothNull(i) {
			differs[i] = true
		}
	}
}

func (p *pairs) bothNull(i int) bool {
	return p.input.IsNull(int(p.rows[i])) && p.stored.IsNull(int(p.storedRows[i]))
}
