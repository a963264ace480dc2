package dates

import (
	"sync"

	"github.com/gluten-go/gluten-go/native/expr"
)

// From 1902 to 2097 every fourth year is a leap year, so dates and weekdays repeat every 28 years.
const (
	cycleDays     = 28*365 + 7
	firstCycleDay = -24_837 // 1902-01-01
	cycles        = 7
)

// A dateFunction gives a field of a date, or a date near it, and so grows by the same step in every cycle.
// Looking it up is several times faster than computing it.
type dateFunction struct {
	compute func(days int32) int32
	table   func() *[cycleDays + 1]int32
}

func tabulate(compute func(days int32) int32) *dateFunction {
	return &dateFunction{compute, sync.OnceValue(func() *[cycleDays + 1]int32 {
		var table [cycleDays + 1]int32
		for day := range table {
			table[day] = compute(firstCycleDay + int32(day))
		}
		return &table
	})}
}

// apply returns out, which may be dates.
func (f *dateFunction) apply(out, dates []int32) []int32 {
	table := f.table()
	step := table[cycleDays] - table[0]
	for row, days := range dates[:len(out)] {
		if day := uint32(days - firstCycleDay); day < cycles*cycleDays {
			out[row] = table[day%cycleDays] + step*int32(day/cycleDays)
		} else {
			out[row] = f.compute(days)
		}
	}
	return out
}

func (f *dateFunction) kernel(c *expr.Call) {
	f.apply(expr.Results[int32](c), expr.Values[int32](c, 0))
}

// ofDate defines a dateFunction.
func ofDate(name string, compute func(days int32) int32) expr.Function {
	return expr.Define(name, expr.Always(tabulate(compute).kernel), date)
}
