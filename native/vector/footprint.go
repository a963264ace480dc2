package vector

import "github.com/gluten-go/gluten-go/native/kernel"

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

// addRangeFootprints is rangeFootprint for up to measuredRows ranges, a child at a time.
func (v *Vector) addRangeFootprints(bytes []int, starts, ends []int32) {
	if width := v.Width + 4*kernel.Bit(v.Offsets != nil); width > 0 {
		for i, start := range starts {
			bytes[i] += width * int(ends[i]-start)
		}
	}
	if v.Type.Kind.HasViews() {
		views, bodies := Values[View](v), 0
		for i, start := range starts {
			// A dictionary may repeat a long array.
			if i == 0 || start != starts[i-1] || ends[i] != ends[i-1] {
				bodies = bodyBytes(views[start:ends[i]])
			}
			bytes[i] += bodies
		}
	}
	if v.Offsets != nil {
		var first, last [measuredRows]int32
		kernel.Gather(first[:], v.Offsets, starts)
		kernel.Gather(last[:], v.Offsets, ends)
		starts, ends = first[:len(starts)], last[:len(starts)]
	}
	for _, child := range v.Children {
		child.addRangeFootprints(bytes, starts, ends)
	}
}

// RangeFootprint returns about how many bytes a flat copy of the rows from:to takes, strings included.
func (v *Vector) RangeFootprint(from, to int) int64 {
	if v.Base == nil {
		return int64(v.rangeFootprint(from, to))
	}
	rows := Vector{Type: v.Type, Len: to - from, Base: v.Base, Indices: v.Indices[from:to]}
	return rows.Footprint()
}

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
		var starts, ends [measuredRows]int32
		for from := 0; from < len(bytes); from += measuredRows {
			chunk := bytes[from:min(from+measuredRows, len(bytes))]
			for i := range chunk {
				at := int32(v.LeafRow(from + i))
				starts[i], ends[i] = at, at+1
			}
			leaf.addRangeFootprints(chunk, starts[:len(chunk)], ends[:len(chunk)])
		}
	default:
		for row := range bytes {
			bytes[row] += leaf.Width
		}
	}
}
