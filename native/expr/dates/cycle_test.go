package dates

import (
	"maps"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/datetime"
)

func TestTablesAgreeWithTheirFunctions(t *testing.T) {
	dates := make([]int32, (cycles+2)*cycleDays)
	for i := range dates {
		dates[i] = firstCycleDay - cycleDays + int32(i)
	}
	weeks := tabulate(func(days int32) int32 { year, week := datetime.Week(days); return 100*year + week })
	for i, f := range append(slices.Collect(maps.Values(periodStarts)), weeks, tabulate(lastDay), tabulate(datetime.DayOfYear), nextDays[6]) {
		for row, got := range f.apply(make([]int32, len(dates)), dates) {
			if want := f.compute(dates[row]); got != want {
				t.Fatalf("function %d of day %d is %d, want %d", i, dates[row], got, want)
			}
		}
	}
}
