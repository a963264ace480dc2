package vector

// AddRowFootprints adds to each entry of bytes about how many a flat copy of that row takes.
func (v *Vector) AddRowFootprints(bytes []int) {
	leaf := v.Leaf()
	switch {
	case v.Type.Kind.HasViews():
		views := Values[View](leaf)
		for row := range bytes {
			bytes[row] += leaf.Width + views[v.LeafRow(row)].bodyLen()
		}
	case v.Type.Kind.IsNested():
		last, size := -1, 0
		for row := range bytes {
			if at := v.LeafRow(row); at != last {
				last, size = at, leaf.rangeFootprint(at, at+1)
			}
			bytes[row] += size
		}
	default:
		for row := range bytes {
			bytes[row] += leaf.Width
		}
	}
}
