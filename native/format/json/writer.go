package json

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// WriteOptions are the settings that a Writer follows.
type WriteOptions struct {
	// Zone is nil if only Spark can write dates and timestamps. Otherwise Formatters has one for each of those kinds.
	Zone       *datetime.Zone
	Formatters map[vector.Kind]*datetime.Formatter
	// OmitNulls leaves out a struct's null fields.
	OmitNulls bool
}

// CanWrite reports whether a Writer takes a schema.
func (o *WriteOptions) CanWrite(schema *Schema) bool {
	keys := []vector.Kind{vector.String, vector.Int8, vector.Int16, vector.Int32, vector.Int64}
	return !schema.Contains(func(s *Schema) bool {
		return s.Kind == vector.YearMonth || s.Kind == vector.DayTime || isTime(s.Kind) && o.Zone == nil ||
			s.Kind == vector.Map && !slices.Contains(keys, s.Children[0].Kind)
	})
}

// A Writer makes JSON of rows, as Spark's JacksonGenerator does.
type Writer struct {
	buffer    Buffer
	omitNulls bool
	root      source
}

// A source is a vector to be written.
type source struct {
	*vector.Vector
	kind  vector.Kind
	parts []source
	// label is a comma, a field's name in quotes, and a colon.
	label     string
	formatter *datetime.Formatter
	zone      *datetime.Zone
	// room is enough for a value of fixed width.
	room int
}

// NewWriter returns a writer of a schema that the options CanWrite.
func NewWriter(account *memory.Account, schema *Schema, options WriteOptions) *Writer {
	w := &Writer{buffer: Buffer{account: account}, omitNulls: options.OmitNulls}
	w.root = w.newSource(schema, &options)
	return w
}

func (w *Writer) newSource(schema *Schema, options *WriteOptions) source {
	w.buffer.Reset()
	w.buffer.Quote([]byte(schema.Name))
	s := source{kind: schema.Kind, label: "," + string(w.buffer.Bytes) + ":", room: number.MaxText}
	if isTime(s.kind) {
		if s.formatter, s.zone = options.Formatters[s.kind], datetime.UTC; s.kind == vector.Timestamp {
			s.zone = options.Zone
		}
		s.room += s.formatter.MaxLen(s.zone)
	}
	for _, part := range schema.Parts {
		s.parts = append(s.parts, w.newSource(part, options))
	}
	return s
}

// Open moves on to a flat vector.
func (w *Writer) Open(v *vector.Vector) {
	w.buffer.Open(w.buffer.account)
	w.root.bind(v)
}

func (s *source) bind(v *vector.Vector) {
	s.Vector = v
	for i := range s.parts {
		s.parts[i].bind(v.Children[i])
	}
}

// Text returns a row's JSON, valid until the next call, or false if only Spark can write it.
func (w *Writer) Text(row int) (text []byte, ok bool) {
	w.buffer.Reset()
	ok = w.write(&w.root, row) && utf8.Valid(w.buffer.Bytes)
	return w.buffer.Bytes, ok
}

func (w *Writer) write(s *source, row int) bool {
	b := &w.buffer
	if s.IsNull(row) {
		b.AppendWord("null")
		return true
	}
	switch b.Reserve(s.room); s.kind {
	case vector.Struct:
		return w.writeFields(s, row)
	case vector.Array, vector.Map:
		return w.writeElements(s, row)
	case vector.String:
		b.Quote(vector.Values[vector.View](s.Vector)[row].Bytes())
	case vector.Binary:
		b.QuoteBinary(vector.Values[vector.View](s.Vector)[row].Bytes())
	case vector.Bool:
		b.Bytes = strconv.AppendBool(b.Bytes, vector.Values[bool](s.Vector)[row])
	case vector.Float32:
		return b.AppendFloat(float64(vector.Values[float32](s.Vector)[row]), 32)
	case vector.Float64:
		return b.AppendFloat(vector.Values[float64](s.Vector)[row], 64)
	case vector.Decimal:
		b.Bytes = number.AppendDecimal(b.Bytes, s.decimal(row), s.Type.Scale)
	case vector.Date:
		b.Bytes = append(s.formatter.AppendDate(append(b.Bytes, '"'), vector.Values[int32](s.Vector)[row]), '"')
	case vector.Timestamp, vector.TimestampNTZ:
		b.Bytes = append(s.formatter.Append(append(b.Bytes, '"'), vector.Values[int64](s.Vector)[row], s.zone), '"')
	default:
		b.Bytes = number.AppendInteger(b.Bytes, vector.IntegerAt(s.Vector, row))
	}
	return true
}

func (s *source) decimal(row int) kernel.Int128 {
	if s.Width == 16 {
		return vector.Values[kernel.Int128](s.Vector)[row]
	}
	return kernel.Widen(vector.Values[int64](s.Vector)[row])
}

func (w *Writer) writeFields(s *source, row int) bool {
	w.buffer.Put('{')
	comma := 1
	for i := range s.parts {
		if field := &s.parts[i]; !w.omitNulls || !field.IsNull(row) {
			if w.buffer.AppendWord(field.label[comma:]); !w.write(field, row) {
				return false
			}
			comma = 0
		}
	}
	w.buffer.Put('}')
	return true
}

func (w *Writer) writeElements(s *source, row int) bool {
	b, first, values := &w.buffer, int(s.Offsets[row]), &s.parts[len(s.parts)-1]
	b.Put("[{"[s.kind-vector.Array])
	for element := first; element < int(s.Offsets[row+1]); element++ {
		if element > first {
			b.Put(',')
		}
		if s.kind == vector.Map {
			w.writeKey(&s.parts[0], element)
		}
		if !w.write(values, element) {
			return false
		}
	}
	b.Put("]}"[s.kind-vector.Array])
	return true
}

func (w *Writer) writeKey(keys *source, element int) {
	if keys.kind == vector.String {
		w.write(keys, element)
	} else {
		w.buffer.Put('"')
		w.write(keys, element)
		w.buffer.Put('"')
	}
	w.buffer.Put(':')
}
