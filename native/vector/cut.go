package vector

// measuredRows is the most rows that are measured at a time.
const measuredRows = 256

// Freeze gives a flat vector that will not change an identity, and notes its widest row.
func (v *Vector) Freeze() {
	v.ID, v.Widest = NewID(), v.Width
	switch kind := v.Type.Kind; {
	case kind.HasViews():
		for _, view := range Values[View](v) {
			v.Widest = max(v.Widest, v.Width+view.Len())
		}
	case kind.IsNested():
		for row := range v.Len {
			v.Widest = max(v.Widest, v.rangeFootprint(row, row+1))
		}
	}
}

// RowsWithin returns how many of the first rows of columns have a footprint within limit, and at least one.
// It looks at no row where the types, or the widest rows of the dictionaries, show that all do.
func RowsWithin(columns []*Vector, rows, limit int) int {
	if rows <= 1 || areSurelyWithin(columns, rows, limit) {
		return rows
	}
	var variable []*Vector
	fixed := 0
	for _, column := range columns {
		if column.Type.Kind.IsVariable() {
			variable = append(variable, column)
		} else {
			fixed += column.Leaf().Width
		}
	}
	var buffer [measuredRows]int
	// The steps start small because measuring a huge row is slow, and then few are wanted.
	for from := 0; from < rows; {
		sizes := buffer[:min(from+1, measuredRows, rows-from)]
		clear(sizes)
		for _, column := range variable {
			column.Slice(from, from+len(sizes)).AddRowFootprints(sizes)
		}
		for _, size := range sizes {
			if limit -= fixed + size; limit < 0 {
				return max(from, 1)
			}
			from++
		}
	}
	return rows
}

func areSurelyWithin(columns []*Vector, rows, limit int) bool {
	for _, column := range columns {
		switch leaf := column.Leaf(); {
		case !column.Type.Kind.IsVariable():
			limit -= rows * leaf.Width
		case leaf.Widest > 0 && rows*leaf.Widest <= limit/4:
			limit -= rows * leaf.Widest
		case column.Base != nil && column.Type.Kind.IsNested():
			return false // Its footprint may take any time to measure.
		default:
			limit -= int(column.RangeFootprint(0, rows))
		}
		if limit < 0 {
			return false
		}
	}
	return true
}
