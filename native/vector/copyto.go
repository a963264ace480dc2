package vector

import "unsafe"

// CopyTo copies the string to dst[at:] and returns where it ends. It may overwrite memory.Slack bytes past
// that. The offset is apart from dst because an empty slice of its end would point to its start.
func (v *View) CopyTo(dst []byte, at int) (end int) {
	n, to := v.Len(), unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), at)
	switch _ = dst[:at+n]; {
	case n <= MaxInline:
		*(*uint32)(to) = uint32(v.Head >> 32)
		*(*uint64)(unsafe.Add(to, 4)) = v.Tail
	case n <= 32:
		from := *(**[2]View)(unsafe.Pointer(&v.Tail))
		(*[2]View)(to)[0], (*[2]View)(to)[1] = from[0], from[1]
	default:
		copy(dst[at:], v.Bytes())
	}
	return at + n
}

// RangeFootprint returns about how many bytes a flat copy of the rows from:to takes, strings included.
func (v *Vector) RangeFootprint(from, to int) int64 {
	if v.Base != nil {
		return v.Slice(from, to).Footprint()
	}
	return int64(v.rangeFootprint(from, to))
}
