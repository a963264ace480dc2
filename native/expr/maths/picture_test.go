package maths

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/format/number"
)

func FuzzPicture(f *testing.F) {
	f.Add("S$999,099.99", "-$1,234.5")
	f.Add("MI9G9D99PR", "<1,2>")
	f.Add(".9", "1")
	f.Fuzz(func(t *testing.T, format, text string) {
		p := pictureOf(format)
		if p == nil {
			return
		}
		value, status := p.read([]byte(text))
		if status == number.Valid && !decimal.Fits(value, p.digits+p.places) {
			t.Fatalf("%v has more digits than the format", value)
		}
		if written := p.write(nil, value, p.places); len(written) > len(format)+1 {
			t.Fatalf("%q is wider than the format", written)
		}
	})
}
