package datetime_test

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/gluten-go/gluten-go/native/datetime"
)

// pacificRules starts with the changes of 2007, since when the yearly rules have held.
const pacificRules = "America/Los_Angeles;-28800;1173607200 -25200 20559600 -28800;3 8 7 36000 -25200 11 1 7 32400 -28800"

func TestYearlyRulesAgreeWithGo(t *testing.T) {
	zone, random := datetime.ZoneOf(pacificRules), rand.New(rand.NewPCG(1, 2))
	location, err := time.LoadLocation("America/Los_Angeles")
	if err != nil {
		t.Fatal(err)
	}
	for range 5000 {
		// The days on which the clocks may change.
		first := [...][2]int{{3, 8}, {11, 1}}[random.IntN(2)]
		at := time.Date(2007+random.IntN(2000), time.Month(first[0]), first[1]+random.IntN(7), 8, 30*random.IntN(6), -random.IntN(2), 0, time.UTC)
		_, offset := at.In(location).Zone()
		if got := zone.Offset(at.Unix()); got != int64(offset) {
			t.Fatalf("the offset at %s is %d, want %d", at, got, offset)
		}
		local := at.Unix() + int64(offset)
		if earlier := zone.Instant(local); earlier > at.Unix() || earlier+zone.Offset(earlier) != local || zone.InstantKeeping(local, int64(offset)) != at.Unix() {
			t.Fatalf("%s comes back as %d", at, earlier)
		}
	}
}

func FuzzZoneOf(f *testing.F) {
	f.Add(pacificRules, int64(1<<62))
	f.Add("Z;0;;", int64(-1))
	f.Add("x;5;-100 0 1 64800;2 -1 1 -9 3", int64(0))
	f.Fuzz(func(t *testing.T, rules string, micros int64) {
		if zone := datetime.ZoneOf(rules); zone != nil {
			seconds, _ := datetime.Seconds(micros)
			zone.Midnight(zone.Date(micros))
			if shift := zone.Instant(seconds+zone.Offset(seconds)) - seconds; max(shift, -shift) > 36*3600 {
				t.Fatalf("the round trip moves %d seconds", shift)
			}
		}
	})
}
