package vector

import "unsafe"

// CopyTo copies the string to dst and returns its length. It may overwrite memory.Slack bytes past that.
func (v *View) CopyTo(dst []byte) int {
	n, to := v.Len(), unsafe.Pointer(unsafe.SliceData(dst))
	switch _ = dst[:n]; {
	case n <= MaxInline:
		*(*uint32)(to) = uint32(v.Head >> 32)
		*(*uint64)(unsafe.Add(to, 4)) = v.Tail
	case n <= 32:
		from := *(**[2]View)(unsafe.Pointer(&v.Tail))
		(*[2]View)(to)[0], (*[2]View)(to)[1] = from[0], from[1]
	default:
		copy(dst, v.Bytes())
	}
	return n
}

// RangeFootprint returns about how many bytes a flat copy of the rows from:to takes, strings included.
func (v *Vector) RangeFootprint(from, to int) int64 {
	if v.Base != nil {
		return v.Slice(from, to).Footprint()
	}
	return int64(v.rangeFootprint(from, to))
}
