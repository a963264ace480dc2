package variant

import (
	"bytes"
	"math"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/format/variant"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A conversion is what became of one value.
type conversion uint8

const (
	converted conversion = iota
	invalid
	undecided
)

func convertedIf(ok bool, otherwise conversion) conversion {
	if ok {
		return converted
	}
	return otherwise
}

// A scalar is a value that is no null, object or array.
type scalar struct {
	variant.Bytes
	kind variant.Kind
}

// castScalars is cast for a type that is not nested.
func (c *caster) castScalars(places []place, out *vector.Builder) bool {
	switch t := out.Type; t.Kind {
	case vector.Bool:
		fill(c, places, out, toBool)
	case vector.Int8:
		fill(c, places, out, toInteger[int8])
	case vector.Int16:
		fill(c, places, out, toInteger[int16])
	case vector.Int32:
		fill(c, places, out, toInteger[int32])
	case vector.Int64:
		fill(c, places, out, toInteger[int64])
	case vector.Float32:
		fill(c, places, out, func(s scalar) (float32, conversion) { return toFloat(s, 32, number.ParseFloat) })
	case vector.Float64:
		fill(c, places, out, func(s scalar) (float64, conversion) { return toFloat(s, 64, number.ParseDouble) })
	case vector.Decimal:
		if t.MayBeWide() {
			fill(c, places, out, func(s scalar) (kernel.Int128, conversion) { return toDecimal(s, t) })
			break
		}
		fill(c, places, out, func(s scalar) (int64, conversion) {
			x, result := toDecimal(s, t)
			return int64(x.Lo), result
		})
	case vector.Date:
		fill(c, places, out, toDate)
	case vector.Timestamp:
		fill(c, places, out, c.toTimestamp)
	case vector.TimestampNTZ:
		fill(c, places, out, toLocal)
	case vector.Binary:
		fill(c, places, out, c.toBinary)
	default:
		return c.fillStrings(places, out)
	}
	return true
}

// fill converts each value that is not null.
func fill[T any](c *caster, places []place, out *vector.Builder, convert func(scalar) (T, conversion)) {
	values := vector.Start[T](out, len(places))
	for i, p := range places {
		if kind, data := c.at(p); kind != variant.Null {
			result := invalid
			if kind < variant.Object {
				if values[i], result = convert(scalar{data, kind}); result == converted {
					continue
				}
			}
			c.reject(p, result)
		}
		var zero T
		values[i], out.WritableNulls()[i] = zero, true
	}
}

func (c *caster) fillStrings(places []place, out *vector.Builder) bool {
	views := vector.Start[vector.View](out, len(places))
	clear(views)
	for i, p := range places {
		kind, data := c.at(p)
		ok := true
		switch kind {
		case variant.Null:
			out.WritableNulls()[i] = true
		case variant.String:
			views[i], ok = vector.ViewOf(data), c.IsText(data)
		default:
			if ok = c.spell(kind, data, int(p.position)); !c.call.Affords(len(c.buffer.Bytes)) {
				return false
			}
			views[i] = vector.CopyView(&out.Strings, c.buffer.Bytes)
		}
		if !ok {
			c.reject(p, undecided)
		}
	}
	return true
}

// spell makes the buffer a value's JSON, and reports whether a cast to a string gives the same.
func (c *caster) spell(kind variant.Kind, data variant.Bytes, position int) bool {
	if c.buffer.Reset(); kind == variant.Binary || !c.AppendJSON(&c.buffer, position) {
		return false
	}
	switch kind {
	case variant.Decimal:
		// Java would give this one an exponent.
		return !bytes.HasPrefix(bytes.TrimPrefix(c.buffer.Bytes, []byte("-")), []byte("0.000000"))
	case variant.Double, variant.Float:
		return math.Abs(data.Float()) <= math.MaxFloat64
	default:
		return true
	}
}

func toBool(s scalar) (bool, conversion) {
	if s.kind == variant.Integer {
		return s.Integer() != 0, converted
	}
	return s.kind == variant.True, convertedIf(s.kind == variant.True || s.kind == variant.False, undecided)
}

func toInteger[T int8 | int16 | int32 | int64](s scalar) (T, conversion) {
	var x int64
	switch s.kind {
	case variant.Integer:
		x = s.Integer()
	case variant.True, variant.False:
		x = int64(kernel.Bit(s.kind == variant.True))
	case variant.Decimal:
		// Spark may go through a double.
		const exactDigits = 15
		unscaled, scale, ok := s.Decimal()
		if !ok || !decimal.Fits(unscaled, exactDigits) || scale > vector.MaxNarrowPrecision {
			return 0, undecided
		}
		x = int64(unscaled.Lo) / int64(decimal.PowerOfTen(scale).Lo)
	case variant.String:
		var ok bool
		if x, ok = number.ParseInteger(s.Bytes, false); !ok {
			return 0, judgeNumber(s.Bytes)
		}
	default:
		return 0, undecided
	}
	return T(x), convertedIf(int64(T(x)) == x, invalid)
}

// judgeNumber judges a text that is no plain number. A cast trims it first, and knows some words.
func judgeNumber(text []byte) conversion {
	if len(text) == 0 {
		return invalid
	}
	first, word := text[0]|0x20, text[:min(3, len(text))]
	if first < 'a' || first > 'z' || bytes.EqualFold(word, []byte("inf")) || bytes.EqualFold(word, []byte("nan")) {
		return undecided
	}
	return invalid
}

func toFloat[T float32 | float64](s scalar, size int, parse func([]byte) (T, number.Status)) (T, conversion) {
	switch s.kind {
	case variant.Integer:
		return T(s.Integer()), converted
	case variant.Double, variant.Float:
		return T(s.Float()), converted
	case variant.Decimal:
		if unscaled, scale, ok := s.Decimal(); ok {
			return T(decimal.ToFloat(unscaled, scale, size)), converted
		}
	case variant.String:
		x, status := parse(s.Bytes)
		return x, convertedIf(status == number.Valid, judgeNumber(s.Bytes))
	}
	return 0, undecided
}

func toDecimal(s scalar, t *vector.Type) (unscaled kernel.Int128, result conversion) {
	scale, ok := 0, true
	switch s.kind {
	case variant.Integer:
		unscaled = kernel.Widen(s.Integer())
	case variant.Decimal:
		unscaled, scale, ok = s.Decimal()
	case variant.String:
		x, status := number.ParseDecimal(s.Bytes, t.Precision, t.Scale)
		return x, convertedIf(status == number.Valid, judgeNumber(s.Bytes))
	default:
		ok = false
	}
	if !ok {
		return unscaled, undecided
	}
	unscaled, ok = decimal.Rescale(unscaled, t.Scale-scale, t.Precision)
	return unscaled, convertedIf(ok, invalid)
}

var timeConversions = [...]conversion{datetime.Valid: converted, datetime.Invalid: invalid, datetime.Undecided: undecided}

func toDate(s scalar) (int32, conversion) {
	switch s.kind {
	case variant.Date:
		return int32(s.Integer()), converted
	case variant.String:
		days, outcome := datetime.ParseDate(s.Bytes)
		return days, timeConversions[outcome]
	default:
		return 0, undecided
	}
}

func (c *caster) toTimestamp(s scalar) (int64, conversion) {
	switch s.kind {
	case variant.Timestamp:
		return s.Integer(), converted
	case variant.Integer:
		micros, ok := datetime.Product(s.Integer(), datetime.MicrosPerSecond)
		return micros, convertedIf(ok, invalid)
	case variant.String:
		micros, outcome := datetime.ParseTimestamp(s.Bytes, c.zone)
		return micros, timeConversions[outcome]
	default:
		return 0, undecided
	}
}

func toLocal(s scalar) (int64, conversion) {
	switch s.kind {
	case variant.TimestampNTZ:
		return s.Integer(), converted
	case variant.String:
		micros, outcome := datetime.ParseLocal(s.Bytes, true)
		return micros, timeConversions[outcome]
	default:
		return 0, undecided
	}
}

func (c *caster) toBinary(s scalar) (vector.View, conversion) {
	return vector.ViewOf(s.Bytes), convertedIf(s.kind == variant.Binary || s.kind == variant.String && c.IsText(s.Bytes), undecided)
}
