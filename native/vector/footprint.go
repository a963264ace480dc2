package vector

// Footprint returns about how many bytes a flat copy of the batch takes, strings included.
func (b *Batch) Footprint() (bytes int64) {
	for _, column := range b.Columns {
		bytes += column.Footprint()
	}
	return bytes
}

// Footprint returns about how many bytes a flat copy of the vector takes, strings included.
func (v *Vector) Footprint() int64 {
	leaf := v.Leaf()
	switch {
	case v.Base == nil:
		return int64(len(v.Nulls) + v.rangeFootprint(0, v.Len))
	case v.Type.Kind.HasViews():
		views, bodies := Values[View](leaf), 0
		for _, index := range v.Indices {
			bodies += views[index].bodyLen()
		}
		return int64(len(v.Nulls) + v.Len*leaf.Width + bodies)
	case v.Type.Kind.IsNested():
		bytes := len(v.Nulls)
		for _, index := range v.Indices {
			bytes += leaf.rangeFootprint(int(index), int(index)+1)
		}
		return int64(bytes)
	default:
		return int64(len(v.Nulls) + v.Len*leaf.Width)
	}
}

func (v *Vector) rangeFootprint(from, to int) int {
	bytes := (to - from) * v.Width
	if v.Type.Kind.HasViews() {
		return bytes + bodyBytes(Values[View](v)[from:to])
	}
	if v.Offsets != nil {
		bytes += 4 * (to - from)
		from, to = int(v.Offsets[from]), int(v.Offsets[to])
	}
	for _, child := range v.Children {
		bytes += child.rangeFootprint(from, to)
	}
	return bytes
}
