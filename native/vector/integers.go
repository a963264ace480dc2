package vector

import "github.com/gluten-go/gluten-go/native/kernel"

// IntegerAt returns one value of a flat vector whose type IsInteger.
func IntegerAt(v *Vector, row int) int64 {
	switch v.Width {
	case 1:
		return int64(Values[int8](v)[row])
	case 2:
		return int64(Values[int16](v)[row])
	case 4:
		return int64(Values[int32](v)[row])
	default:
		return Values[int64](v)[row]
	}
}

// Integers returns the values of a vector whose type IsInteger, in any encoding: the vector's own where
// they are flat int64s, and otherwise a copy in scratch, which must have room for them. Floats give their bits.
func Integers(v *Vector, scratch []int64) []int64 {
	leaf := v.Leaf()
	if leaf == v && v.Width == 8 {
		return Values[int64](v)
	}
	scratch = scratch[:v.Len]
	switch leaf.Width {
	case 1:
		extend(scratch, Values[int8](leaf), v.Indices)
	case 2:
		extend(scratch, Values[int16](leaf), v.Indices)
	case 4:
		extend(scratch, Values[int32](leaf), v.Indices)
	default:
		kernel.Gather(scratch, Values[int64](leaf), v.Indices)
	}
	return scratch
}

func extend[T int8 | int16 | int32](dst []int64, src []T, rows []int32) {
	if rows == nil {
		kernel.Convert(dst, src)
		return
	}
	for i, row := range rows[:len(dst)] {
		dst[i] = int64(*kernel.At(src, row))
	}
}

// DecimalAt returns one unscaled value of a flat decimal vector of either width.
func DecimalAt(v *Vector, row int) kernel.Int128 {
	if v.Width == 16 {
		return Values[kernel.Int128](v)[row]
	}
	return kernel.Widen(Values[int64](v)[row])
}

// AppendIntegers adds values to a vector whose type IsInteger, cutting them to its width.
func (b *Builder) AppendIntegers(values []int64) {
	first := b.Len
	b.Extend(len(values))
	switch b.Width {
	case 1:
		kernel.Convert(Values[int8](&b.Vector)[first:], values)
	case 2:
		kernel.Convert(Values[int16](&b.Vector)[first:], values)
	case 4:
		kernel.Convert(Values[int32](&b.Vector)[first:], values)
	default:
		copy(Values[int64](&b.Vector)[first:], values)
	}
}
