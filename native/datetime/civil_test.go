package datetime_test

import (
	"math"
	"testing"
	"time"

	"github.com/gluten-go/gluten-go/native/datetime"
)

func TestCalendarAgreesWithGo(t *testing.T) {
	check := func(days int32) {
		want := time.Unix(int64(days)*86_400, 0).UTC()
		year, month, day := datetime.Civil(days)
		if int(year) != want.Year() || time.Month(month) != want.Month() || int(day) != want.Day() {
			t.Fatalf("day %d is %d-%d-%d, want %s", days, year, month, day, want)
		}
		if back := datetime.Days(year, month, day); back != days {
			t.Fatalf("day %d comes back as %d", days, back)
		}
		weekYear, week := datetime.Week(days)
		wantWeekYear, wantWeek := want.ISOWeek()
		if int(weekYear) != wantWeekYear || int(week) != wantWeek || int(datetime.DayOfYear(days)) != want.YearDay() ||
			time.Weekday((datetime.Weekday(days)+1)%7) != want.Weekday() || datetime.Year(days) != year {
			t.Fatalf("day %d has the wrong week or place in its year", days)
		}
		if isLast := want.AddDate(0, 0, 1).Day() == 1; isLast != (day == datetime.MonthLength(year, month)) {
			t.Fatalf("the month of %s has the wrong length", want)
		}
	}
	for days := range int32(150_000) {
		check(days - 75_000)
		check(math.MinInt32 + days)
		check(math.MaxInt32 - days)
	}
}
