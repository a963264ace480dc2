package cast

import (
	"strconv"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// plainPlaces is the most zeros after the point with which Java prints a decimal with no exponent.
	plainPlaces = 6
	// Earlier dates depend on the calendar of Spark's formatter, and later ones get a sign.
	firstPlainYear, lastPlainYear = 1583, 9999
	dateLayout                    = "yyyy-MM-dd"
)

// spellEach computes a string for each value. spell appends to a buffer, or returns nil to defer the row.
func spellEach[T any](c *expr.Call, values []T, spell func(buffer []byte, value T) []byte) {
	out, buffer := expr.Results[vector.View](c), make([]byte, 0, 64)
	for row, value := range values {
		text := spell(buffer, value)
		if out[row] = vector.CopyView(&c.Out.Strings, text); text == nil {
			c.Defer(row)
		}
	}
}

func boolToText(c *expr.Call) { spellEach(c, expr.Values[bool](c, 0), strconv.AppendBool) }

func integerToText(c *expr.Call) {
	spellEach(c, expr.Integers(c, 0), func(buffer []byte, value int64) []byte { return strconv.AppendInt(buffer, value, 10) })
}

func bindDecimalToText(site *expr.Site) expr.Kernel {
	scale := site.Args[0].Type.Scale
	site.NeverDefers = scale <= plainPlaces
	return func(c *expr.Call) {
		spellEach(c, expr.WideDecimals(c, 0), func(text []byte, value kernel.Int128) []byte {
			var room [decimal.MaxPrecision + 2]byte
			digits := decimal.AppendDigits(room[:0], value)
			whole := len(digits) - scale
			if value.Hi < 0 {
				text = append(text, '-')
			}
			switch {
			case scale == 0:
				return append(text, digits...)
			case whole > 0:
				return append(append(append(text, digits[:whole]...), '.'), digits[whole:]...)
			case -whole < plainPlaces:
				return append(append(text, "0.00000"[:2-whole]...), digits...)
			default:
				return nil
			}
		})
	}
}

func dateToText(c *expr.Call) {
	spellEach(c, expr.Values[int32](c, 0), func(text []byte, days int32) []byte {
		year, month, day := datetime.Civil(days)
		if year < firstPlainYear || year > lastPlainYear {
			return nil
		}
		text = appendTwoDigits(appendTwoDigits(text, year/100), year%100)
		return appendTwoDigits(append(appendTwoDigits(append(text, '-'), month), '-'), day)
	})
}

func appendTwoDigits(text []byte, n int32) []byte {
	return append(text, '0'+byte(n/10), '0'+byte(n%10))
}

// parseDigits reads 1 to 18 digits and nothing else.
func parseDigits(text []byte) (value int64, ok bool) {
	if len(text) == 0 || len(text) > 18 {
		return 0, false
	}
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		value = 10*value + int64(c-'0')
	}
	return value, true
}

func textToInteger(c *expr.Call) {
	views, out := expr.Values[vector.View](c, 0), expr.Scratch[int64](c)
	for row := range views {
		text, sign := views[row].Bytes(), int64(1)
		if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
			text, sign = text[1:], 1-2*int64(kernel.Bit(text[0] == '-'))
		}
		magnitude, ok := parseDigits(text)
		if out[row] = sign * magnitude; !ok || !c.Type.Kind.Holds(out[row]) {
			c.Defer(row)
		}
	}
	c.Out.AppendIntegers(out)
}

func textToDate(c *expr.Call) {
	views, out := expr.Values[vector.View](c, 0), expr.Results[int32](c)
	for row := range views {
		var ok bool
		if out[row], ok = parseDate(views[row].Bytes()); !ok {
			c.Defer(row)
		}
	}
}

func parseDate(text []byte) (days int32, ok bool) {
	if len(text) != len(dateLayout) || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	year, hasYear := parseDigits(text[:4])
	month, _ := parseDigits(text[5:7])
	day, _ := parseDigits(text[8:])
	days = datetime.Days(int32(year), int32(month), int32(day))
	_, actualMonth, actualDay := datetime.Civil(days)
	return days, hasYear && int64(actualMonth) == month && int64(actualDay) == day
}
