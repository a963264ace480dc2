package maths

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// mostFormatted is room for the 309 digits of the greatest double, each with a comma, and all places.
const mostFormatted = 700

// A layout is a pattern of java.text.DecimalFormat that has only digits, commas and a point.
type layout struct {
	leastDigits, leastPlaces, mostPlaces int
	// group is the number of digits between commas, or 0.
	group int
}

var simplePattern = regexp.MustCompile(`^([#,]{0,38}[0,]{0,38})(?:\.(0{0,19})(#{0,19}))?$`)

func layoutOf(value any) (l layout, ok bool) {
	if places, isCount := value.(int64); isCount {
		return layout{1, int(places), int(places), 3}, 0 <= places && places <= decimal.MaxPrecision
	}
	pattern, isGiven := value.(string)
	parts := simplePattern.FindStringSubmatch(pattern)
	if !isGiven || parts == nil || parts[1] == "" || strings.HasSuffix(parts[1], ",") || strings.HasSuffix(pattern, ".") {
		return l, false
	}
	l = layout{leastDigits: strings.Count(parts[1], "0"), leastPlaces: len(parts[2]), mostPlaces: len(parts[2]) + len(parts[3])}
	if l.mostPlaces > 0 && !strings.Contains(pattern, "0") {
		l.leastDigits = 1
	}
	if comma := strings.LastIndexByte(parts[1], ','); comma >= 0 {
		l.group = len(parts[1]) - 1 - comma
	}
	return l, true
}

// append writes digits * 10^exponent, which has at most the layout's places.
func (l *layout) append(dst []byte, negative bool, digits kernel.Int128, exponent int) []byte {
	if negative {
		dst = append(dst, '-')
	}
	var buffer [128]byte
	whole, fraction := splitDigits(buffer[:0], digits, exponent, l.leastDigits)
	fraction = bytes.TrimRight(fraction, "0")
	if len(whole) == 0 && len(fraction) == 0 && l.leastPlaces == 0 {
		return append(dst, '0')
	}
	untilComma := len(whole)
	if l.group > 0 && untilComma > 0 {
		untilComma = (untilComma-1)%l.group + 1
	}
	for _, digit := range whole {
		if untilComma == 0 {
			dst, untilComma = append(dst, ','), l.group
		}
		dst, untilComma = append(dst, digit), untilComma-1
	}
	if len(fraction) > 0 || l.leastPlaces > 0 {
		dst = appendZeros(append(append(dst, '.'), fraction...), l.leastPlaces-len(fraction))
	}
	return dst
}

func appendZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}

// splitDigits returns, in room, the digits of |x| * 10^exponent before and after the point. Zeros lead only to make
// leastDigits.
func splitDigits(room []byte, x kernel.Int128, exponent, leastDigits int) (whole, fraction []byte) {
	places := max(-exponent, 0)
	text := appendZeros(room, leastDigits+places)
	if x != (kernel.Int128{}) {
		padding := len(text)
		text = appendZeros(decimal.AppendDigits(text, x), exponent)
		text = text[min(padding, len(text)-padding):]
	}
	return text[:len(text)-places], text[len(text)-places:]
}

func bindFormatNumber(site *expr.Site) expr.Kernel {
	l, ok := layoutOf(site.Args[1].Value)
	if !ok {
		return nil
	}
	if site.Args[0].Type.Kind.IsFloat() {
		return func(c *expr.Call) { arithmetic.Spell(c, arithmetic.Doubles(c, 0), mostFormatted, l.appendDouble) }
	}
	site.NeverDefers = true
	scale := site.Args[0].Type.Scale
	places := min(scale, l.mostPlaces)
	return func(c *expr.Call) {
		arithmetic.Spell(c, expr.WideDecimals(c, 0), mostFormatted, func(room []byte, value kernel.Int128) []byte {
			rounded, _ := decimal.Round(value, places-scale, decimal.MaxPrecision, decimal.HalfEven)
			return l.append(room, value.Hi < 0, rounded, -places)
		})
	}
}

// appendDouble rounds the digits that Java prints, but lets the exact value decide a tie.
func (l *layout) appendDouble(dst []byte, x float64) []byte {
	digits, exponent, ok := decimal.Printed(x, 64)
	if !ok {
		return nil
	}
	rounded := kernel.Int128{Lo: digits}
	if dropped := -exponent - l.mostPlaces; dropped > 0 {
		rounding := decimal.HalfUp
		if isTie := dropped == 1 && digits%10 == 5; isTie {
			if digits == 5 && exponent < -3 {
				return nil // Java misreads the zero that it prints after a lone digit.
			}
			var buffer [64]byte
			if exact := strconv.AppendFloat(buffer[:0], x, 'f', l.mostPlaces, 64); uint64(exact[len(exact)-1]-'0') == digits/10%10 {
				rounding = decimal.Down
			}
		}
		rounded, _ = decimal.Round(rounded, -dropped, decimal.MaxPrecision, rounding)
		exponent += dropped
	}
	return l.append(dst, math.Signbit(x), rounded, exponent)
}
