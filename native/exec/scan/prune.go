package scan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// A Condition is a claim about rows that statistics can refute. One of its parts is set. A nil or zero
// Condition holds for every row.
type Condition struct {
	All, Any []*Condition
	Values   *Values
}

// Values says that a column is in one of the Ranges, or is null if that is allowed.
type Values struct {
	Column     int
	Ranges     []Range
	AllowsNull bool
}

// A Range has the values between two bounds. A nil bound is no bound.
type Range struct {
	Low, High                 *parquet.Value
	ExcludesLow, ExcludesHigh bool
}

func keyBounds(column int, keys exec.KeyFilter) *Condition {
	low, high, nullsPass := keys.Bounds()
	if low == math.MinInt64 && high == math.MaxInt64 {
		return nil
	}
	values := &Values{Column: column, AllowsNull: nullsPass}
	if low <= high {
		values.Ranges = []Range{{Low: &parquet.Value{Integer: kernel.Widen(low)}, High: &parquet.Value{Integer: kernel.Widen(high)}}}
	}
	return &Condition{Values: values}
}

func (v *Values) mayBeIn(s *parquet.Statistics, isFloat bool) bool {
	if v.AllowsNull && s.HasNulls {
		return true
	}
	return s.HasValues && slices.ContainsFunc(v.Ranges, func(r Range) bool {
		switch {
		case !s.HasBounds:
			return true
		case r.High != nil && s.Min.Compare(r.High)+kernel.Bit(r.ExcludesHigh) > 0:
			return false
		case r.High == nil && isFloat:
			return true // Bounds leave out NaN, which Spark puts above all numbers.
		default:
			return r.Low == nil || r.Low.Compare(&s.Max)+kernel.Bit(r.ExcludesLow) <= 0
		}
	})
}

// points returns the values, if they are a list and not ranges.
func (v *Values) points() (points []parquet.Value) {
	for _, r := range v.Ranges {
		if r.Low == nil || r.High == nil || r.Low.Compare(r.High) != 0 || v.AllowsNull {
			return nil
		}
		points = append(points, *r.Low)
	}
	return points
}

// A pruner finds the rows of a row group for which a condition may hold.
type pruner struct {
	group   *parquet.RowGroup
	columns []column
	// readsIndexes allows reading bloom filters and page indexes, and not just the footer.
	readsIndexes bool
}

func (p *pruner) rows(c *Condition) []parquet.RowRange {
	rows := []parquet.RowRange{{End: p.group.Rows}}
	switch {
	case c == nil:
	case c.Values != nil:
		stored := p.columns[c.Values.Column].stored
		if stored == nil {
			break
		}
		test := func(s *parquet.Statistics) bool { return c.Values.mayBeIn(s, stored.Type.Kind.IsFloat()) }
		if whole := p.group.Statistics(stored); !test(&whole) {
			return nil
		}
		if !p.readsIndexes {
			break
		}
		if points := c.Values.points(); points != nil && !p.group.MayContain(stored, points) {
			return nil
		}
		return p.group.PagesWhere(stored, test)
	case c.Any != nil:
		rows = nil
		for _, part := range c.Any {
			rows = union(rows, p.rows(part))
		}
	default:
		for i := 0; i < len(c.All) && len(rows) > 0; i++ {
			rows = intersection(rows, p.rows(c.All[i]))
		}
	}
	return rows
}

func union(a, b []parquet.RowRange) (both []parquet.RowRange) {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(x, y parquet.RowRange) int { return cmp.Compare(x.Start, y.Start) })
	for _, r := range all {
		if last := len(both) - 1; last >= 0 && r.Start <= both[last].End {
			both[last].End = max(both[last].End, r.End)
		} else {
			both = append(both, r)
		}
	}
	return both
}

func intersection(a, b []parquet.RowRange) (shared []parquet.RowRange) {
	for len(a) > 0 && len(b) > 0 {
		if r := (parquet.RowRange{Start: max(a[0].Start, b[0].Start), End: min(a[0].End, b[0].End)}); r.Start < r.End {
			shared = append(shared, r)
		}
		if a[0].End < b[0].End {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return shared
}
