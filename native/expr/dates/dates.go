// Package dates owns the functions of dates. It imports expr and datetime.
package dates

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
)

// Functions returns the family.
func Functions() []expr.Function {
	const date, days = capability.Date, capability.Integers &^ capability.Int64
	return []expr.Function{
		expr.Define("Year", bindField(func(year, _, _ int32) int32 { return year }), date),
		expr.Define("Quarter", bindField(func(_, month, _ int32) int32 { return (month + 2) / 3 }), date),
		expr.Define("Month", bindField(func(_, month, _ int32) int32 { return month }), date),
		expr.Define("DayOfMonth", bindField(func(_, _, day int32) int32 { return day }), date),
		expr.Define("DateAdd", bindOffset(1), date, days).Deferring("overflows"),
		expr.Define("DateSub", bindOffset(-1), date, days).Deferring("overflows"),
		expr.Define("DateDiff", bindOffset(-1), date, date).Deferring("overflows"),
	}
}

func bindField(field func(year, month, day int32) int32) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		out := expr.Results[int32](c)
		for row, days := range expr.Values[int32](c, 0) {
			out[row] = field(datetime.Civil(days))
		}
	})
}

// bindOffset binds the first argument plus sign times the second, in days.
func bindOffset(sign int64) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		offsets, out := expr.Integers(c, 1), expr.Results[int32](c)
		for row, days := range expr.Values[int32](c, 0) {
			sum := int64(days) + sign*offsets[row]
			if out[row] = int32(sum); sum != int64(out[row]) {
				c.Defer(row)
			}
		}
	})
}
