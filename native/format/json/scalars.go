package json

import (
	"bytes"
	"encoding/base64"
	"math"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A conversion is what became of one value.
type conversion uint8

const (
	converted conversion = iota
	mismatched
	undecided
)

func convertedIf(ok bool, otherwise conversion) conversion {
	if ok {
		return converted
	}
	return otherwise
}

// Double returns the value of a number, as Jackson does.
func (d *Document) Double(value int) (float64, bool) {
	x, status := number.ParseDouble(d.canonical(value))
	return x, status == number.Valid
}

// A column is where the values at some places go.
type column struct {
	*Reader
	places   []place
	out      *vector.Builder
	mismatch Outcome
}

func (r *Reader) readScalars(places []place, out *vector.Builder, mismatch Outcome) {
	c := column{r, places, out, mismatch}
	switch out.Type.Kind {
	case vector.Bool:
		fill(c, func(d *Document, value int) (bool, conversion) {
			return d.Kind(value) == True, convertedIf(d.Kind(value) <= True, mismatched)
		})
	case vector.Int8:
		// Jackson takes unsigned bytes too.
		fill(c, integersBetween[int8](math.MinInt8, math.MaxUint8))
	case vector.Int16:
		fill(c, integersBetween[int16](math.MinInt16, math.MaxInt16))
	case vector.Int32:
		fill(c, integersBetween[int32](math.MinInt32, math.MaxInt32))
	case vector.Int64:
		fill(c, integersBetween[int64](math.MinInt64, math.MaxInt64))
	case vector.Float32:
		fill(c, floatsBy(number.ParseFloat))
	case vector.Float64:
		fill(c, floatsBy(number.ParseDouble))
	case vector.Decimal:
		c.fillDecimals()
	case vector.String:
		fill(c, func(d *Document, value int) (vector.View, conversion) {
			view, ok := r.buffer.View(&out.Strings, d, value)
			return view, convertedIf(ok, undecided)
		})
	case vector.Binary:
		fill(c, c.toBinary)
	case vector.Date:
		fillTimes[int32](c)
	default:
		fillTimes[int64](c)
	}
}

// fill converts each value that is not null.
func fill[T any](c column, convert func(d *Document, value int) (T, conversion)) {
	values := vector.Start[T](c.out, len(c.places))
	for i, at := range c.places {
		if at.value != absent {
			if d := c.load(at.row); d.Kind(int(at.value)) != Null {
				var result conversion
				switch values[i], result = convert(d, int(at.value)); result {
				case converted:
					continue
				case mismatched:
					c.note(at.row, c.mismatch)
				default:
					c.note(at.row, Unsure)
				}
			}
		}
		var zero T
		values[i], c.out.WritableNulls()[i] = zero, true
	}
}

func integersBetween[T int8 | int16 | int32 | int64](least, greatest int64) func(*Document, int) (T, conversion) {
	return func(d *Document, value int) (T, conversion) {
		if d.Kind(value) != Integer {
			return 0, mismatched
		}
		x, ok := number.ParseInteger(d.Text(value), false)
		return T(x), convertedIf(ok && least <= x && x <= greatest, mismatched)
	}
}

var floatWords = map[string]float64{
	"NaN": number.NaN(), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "+INF": math.Inf(1),
	"-Infinity": math.Inf(-1), "-INF": math.Inf(-1),
}

func floatsBy[T float32 | float64](parse func([]byte) (T, number.Status)) func(*Document, int) (T, conversion) {
	return func(d *Document, value int) (T, conversion) {
		switch d.Kind(value) {
		case Integer, Fraction:
			x, status := parse(d.canonical(value))
			return x, convertedIf(status == number.Valid, undecided)
		case String:
			x, ok := floatWords[string(d.Text(value))]
			return T(x), convertedIf(ok, mismatched)
		case Escaped:
			return 0, undecided
		default:
			return 0, mismatched
		}
	}
}

func (c column) fillDecimals() {
	if c.out.Type.MayBeWide() {
		fill(c, c.toDecimal)
		return
	}
	fill(c, func(d *Document, value int) (int64, conversion) {
		x, result := c.toDecimal(d, value)
		return int64(x.Lo), result
	})
}

func (c column) toDecimal(d *Document, value int) (kernel.Int128, conversion) {
	kind := d.Kind(value)
	if kind < Integer || kind > Escaped {
		return kernel.Int128{}, mismatched
	}
	text := d.Text(value)
	x, status := number.ParseDecimal(text, c.out.Type.Precision, c.out.Type.Scale)
	switch {
	case status == number.Valid:
		return x, converted
	case status == number.Undecided, kind == Escaped, bytes.IndexByte(text, ',') >= 0: // Spark drops commas.
		return x, undecided
	default:
		return x, mismatched
	}
}

var strictBase64 = base64.StdEncoding.Strict()

func (c column) toBinary(d *Document, value int) (vector.View, conversion) {
	if kind := d.Kind(value); kind == Escaped {
		return vector.View{}, undecided
	} else if kind != String {
		return vector.View{}, mismatched
	}
	text := d.Text(value)
	data := c.out.Strings.Allocate(len(text))
	n, err := strictBase64.Decode(data, text)
	return vector.ViewOf(data[:n]), convertedIf(err == nil, undecided)
}

func fillTimes[T int32 | int64](c column) {
	kind := c.out.Type.Kind
	parser := c.Parsers[kind]
	fill(c, func(d *Document, value int) (T, conversion) {
		switch token := d.Kind(value); {
		case token == Integer && kind == vector.Timestamp:
			seconds, ok := number.ParseInteger(d.Text(value), false)
			return T(seconds * datetime.MicrosPerSecond), convertedIf(ok, mismatched)
		case token != String && token != Escaped, len(d.Text(value)) == 0:
			return 0, mismatched
		}
		text, ok := c.buffer.Characters(d, value)
		if !ok {
			return 0, undecided
		}
		x, result := c.parse(kind, parser, text)
		return T(x), result
	})
}
