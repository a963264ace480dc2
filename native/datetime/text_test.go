package datetime_test

import (
	"math"
	"testing"
	"time"

	"github.com/gluten-go/gluten-go/native/datetime"
)

func FuzzCastsReadWhatGoReads(f *testing.F) {
	for _, text := range []string{"2024-02-29", "1900-02-29", "2024-02-29T01:02:03.45+05:30", " -0044-3-15 1:2:3 UT+1:2", "T1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		days, dateOutcome := datetime.ParseDate([]byte(text))
		if want, err := time.Parse(time.DateOnly, text); err == nil && (dateOutcome != datetime.Valid || int64(days)*86_400 != want.Unix()) {
			t.Fatalf("got day %d, want %s", days, want)
		}
		micros, outcome := datetime.ParseTimestamp([]byte(text), datetime.UTC)
		if want, err := time.Parse(time.RFC3339, text); err == nil && outcome == datetime.Valid && micros != want.UnixMicro() {
			t.Fatalf("got %d, want %s", micros, want)
		}
		if outcome == datetime.Valid && dateOutcome != datetime.Valid {
			t.Fatal("a timestamp does not start with a date")
		}
	})
}

func FuzzTextsComeBack(f *testing.F) {
	for _, value := range []int64{0, -1, 1_700_000_000_120_000, math.MaxInt64, math.MinInt64} {
		f.Add(value, "1 02:03:04.5")
	}
	const pattern = "d MMMM yyyy h:mm:ss.SSSSSS a[ XXXXX]"
	formatter, parser := datetime.NewFormatter(pattern), datetime.NewParser(pattern)
	zone, span := datetime.FixedZone(-12_345), datetime.IntervalTypeOf("interval day to second")
	f.Fuzz(func(t *testing.T, value int64, other string) {
		text := datetime.AppendTimestamp(nil, value, &zone)
		if back, _ := datetime.ParseTimestamp(text, &zone); back != value || len(text) > datetime.MaxTimestampLen {
			t.Fatalf("%s comes back as %d", text, back)
		}
		text = datetime.AppendDate(nil, int32(value))
		if back, _ := datetime.ParseDate(text); back != int32(value) || len(text) > datetime.MaxDateLen {
			t.Fatalf("%s comes back as %d", text, back)
		}
		text = formatter.Append(nil, value/2, &zone)
		reading, _ := parser.Parse(text)
		if back, _ := reading.In(datetime.UTC); back != value/2 {
			t.Fatalf("%s comes back as %d", text, back)
		}
		if parsed, outcome := span.Parse([]byte(other)); outcome == datetime.Valid && value%2 == 0 {
			value = parsed
		}
		text = span.Append(nil, value)
		if back, _ := span.Parse(text); back != value && value != math.MinInt64 || len(text) > datetime.MaxIntervalLen {
			t.Fatalf("%s comes back as %d", text, back)
		}
	})
}

func FuzzPatterns(f *testing.F) {
	f.Add("yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]", "2024-02-29T01:02:03.4Z", int64(1<<50))
	f.Add("yyyyMMddHHmmss", "20240229010203", int64(math.MinInt64))
	f.Add("EEEE QQQQ D VV ''", "", int64(-1))
	f.Fuzz(func(t *testing.T, pattern, text string, micros int64) {
		texts, zone := [][]byte{[]byte(text)}, datetime.ZoneOf(pacificRules)
		if formatter := datetime.NewFormatter(pattern); formatter != nil {
			if texts = append(texts, formatter.Append(nil, micros, zone)); len(texts[1]) > formatter.MaxLen(zone) {
				t.Fatalf("%q is longer than its bound", texts[1])
			}
		}
		// An empty optional section changes no meaning, but rules out the fixed layout.
		fast, general := datetime.NewParser(pattern), datetime.NewParser("[]"+pattern)
		for _, text := range texts {
			if fast == nil || general == nil {
				return
			}
			got, outcome := fast.Parse(text)
			if want, wantOutcome := general.Parse(text); outcome != wantOutcome || outcome == datetime.Valid && got != want {
				t.Fatalf("%q gives %v and %v, want %v and %v", text, got, outcome, want, wantOutcome)
			}
		}
	})
}
