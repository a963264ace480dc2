package json

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An Outcome is what reading made of a record. Of two that apply, the greater counts.
type Outcome uint8

// The outcomes.
const (
	Sound Outcome = iota
	// Corrupt is a record that Spark calls malformed. It has the value that Spark's permissive mode gives.
	Corrupt
	// Unsure is a record that only Spark can read. It has some value.
	Unsure
)

// ReadOptions are the settings that a Reader follows.
type ReadOptions struct {
	Times
	// CorruptColumn names the outermost struct's field, if it has one, that takes the text of a corrupt record.
	CorruptColumn string
	// PartialResults says that a nested field of the wrong type is null and spoils no other.
	PartialResults bool
}

// CanRead reports whether a Reader takes a schema.
func (o *ReadOptions) CanRead(schema *Schema) bool {
	if corrupt := schema.Position([]byte(o.CorruptColumn), 0); corrupt >= 0 && schema.Parts[corrupt].Kind != vector.String {
		return false
	}
	return schema.Kind.IsNested() && !schema.Contains(func(s *Schema) bool {
		return s.RepeatsName() || s.Kind == vector.Null || s.Kind == vector.YearMonth || s.Kind == vector.DayTime ||
			s.Kind == vector.Map && s.Children[0].Kind != vector.String || isTime(s.Kind) && o.Zone == nil
	})
}

// A Reader makes vectors of documents, as Spark's JacksonParser makes rows. It works a column at a time: it finds the
// places of a field's values in all documents, and then converts them in one loop.
type Reader struct {
	ReadOptions
	schema  *Schema
	account *memory.Account
	scratch memory.Arena
	buffer  Buffer

	index    *Index
	document Document
	affords  func(bytes int) bool
	outcomes []Outcome
}

// A place is a value of a row's document, or absent.
type place struct{ row, value int32 }

const absent = -1

// NewReader returns a reader of a schema that the options CanRead.
func NewReader(account *memory.Account, schema *Schema, options ReadOptions) *Reader {
	return &Reader{ReadOptions: options, schema: schema, account: account, scratch: memory.NewArena(account)}
}

// Read gives an empty builder a row for each document, whose strings may be parts of the document's text. It tells
// affords of the memory that it takes, and returns nil if that returns false.
func (r *Reader) Read(index *Index, out *vector.Builder, affords func(bytes int) bool) []Outcome {
	r.index, r.affords = index, affords
	r.scratch.Reset()
	r.buffer.Open(r.account)
	r.outcomes = memory.Resize(r.account, r.outcomes, len(index.entries))
	roots := r.places(len(r.outcomes))
	for row := range roots {
		roots[row], r.outcomes[row] = r.root(int32(row))
	}
	if !r.read(r.schema, roots, out, Corrupt) {
		return nil
	}
	corrupt := r.schema.Position([]byte(r.CorruptColumn), 0)
	for row, outcome := range r.outcomes {
		if outcome != Corrupt {
			continue
		}
		if roots[row].value == absent || index.entries[row].status != Valid {
			erase(out, row)
		}
		if corrupt >= 0 {
			vector.Values[vector.View](out.Children[corrupt])[row] = index.texts[row]
			out.Fields[corrupt].WritableNulls()[row] = false
		}
	}
	return r.outcomes
}

// root says where reading a row starts. What precedes a malformed text's fault is read too, because Spark may stumble
// there first.
func (r *Reader) root(row int32) (place, Outcome) {
	d, start, nothing := r.load(row), place{row, 0}, place{row, absent}
	switch {
	case d.Status == Empty:
		return nothing, Sound
	case d.Status == Undecided:
		return nothing, Unsure
	case !holds(r.schema, d, 0):
		return nothing, Corrupt
	case d.Status == Valid:
		return start, Sound
	case d.Status == BrokenInside && (r.schema.Kind != vector.Struct || r.wantsLastMember(d)):
		// Spark catches the fault of a field that it wants, and reads on from wherever Jackson has stopped.
		return nothing, Unsure
	default:
		return start, Corrupt
	}
}

func (r *Reader) wantsLastMember(d *Document) bool {
	last := 1
	for end := d.After(0); d.After(last+1) < end; {
		last = d.After(last + 1)
	}
	name, ok := r.buffer.Characters(d, last)
	return !ok || r.schema.Position(name, 0) >= 0
}

// erase makes a row what Spark makes of a record that it cannot read at all.
func erase(out *vector.Builder, row int) {
	isStruct := out.Type.Kind == vector.Struct
	if out.WritableNulls()[row] = !isStruct; isStruct {
		for _, field := range out.Fields {
			field.WritableNulls()[row] = true
		}
	}
}

// holds reports whether a value can be one of a nested type. An outermost object also serves as an array of one struct.
func holds(schema *Schema, d *Document, value int) bool {
	if schema.Kind != vector.Array {
		return d.Kind(value) == Object
	}
	return d.Kind(value) == Array || value == 0 && d.Kind(value) == Object && schema.Parts[0].Kind == vector.Struct
}

func (r *Reader) load(row int32) *Document {
	r.index.Load(&r.document, int(row))
	return &r.document
}

func (r *Reader) places(n int) []place {
	return memory.Cast[place](r.scratch.Allocate(n * tokenSize))[:n]
}

func (r *Reader) note(row int32, outcome Outcome) { r.outcomes[row] = max(r.outcomes[row], outcome) }

// read gives out a row for each place. A value of the wrong type is null, and its record has the outcome mismatch.
func (r *Reader) read(schema *Schema, places []place, out *vector.Builder, mismatch Outcome) bool {
	if !schema.Kind.IsNested() {
		r.readScalars(places, out, mismatch)
		return true
	}
	out.Extend(len(places))
	for i, at := range places {
		if at.value != absent {
			if d := r.load(at.row); holds(schema, d, int(at.value)) {
				continue
			} else if d.Kind(int(at.value)) != Null {
				r.note(at.row, mismatch)
			}
		}
		places[i].value, out.WritableNulls()[i] = absent, true
	}
	if schema.Kind == vector.Struct {
		return r.readFields(schema, places, out)
	}
	return r.readElements(schema, places, out)
}

func (r *Reader) readFields(schema *Schema, structs []place, out *vector.Builder) bool {
	n, ignored, mismatch := len(structs), -1, Unsure
	if !r.affords(n * vector.FixedBytes(schema.Children)) {
		return false
	}
	if schema == r.schema {
		ignored = schema.Position([]byte(r.CorruptColumn), 0)
	}
	if r.PartialResults {
		mismatch = Corrupt
	}
	fields := r.places(n * len(schema.Parts))
	kernel.Fill(fields, place{value: absent})
	for i, at := range structs {
		if at.value == absent {
			continue
		}
		d, guess := r.load(at.row), 0
		for member, end := int(at.value)+1, d.After(int(at.value)); member < end; member = d.After(member + 1) {
			name, ok := d.Text(member), true
			if d.Kind(member) == Escaped {
				name, ok = r.buffer.Characters(d, member)
			}
			if position := schema.Position(name, guess); ok && position >= 0 && position != ignored {
				field := &fields[position*n+i]
				if field.value != absent {
					r.note(at.row, Unsure)
				}
				*field, guess = place{at.row, int32(member + 1)}, position+1
			}
		}
	}
	for position, part := range schema.Parts {
		if !r.read(part, fields[position*n:][:n], out.Fields[position], mismatch) {
			return false
		}
	}
	return true
}

// readElements reads arrays or maps. After an element of the wrong type, Spark loses its place in the text.
func (r *Reader) readElements(schema *Schema, collections []place, out *vector.Builder) bool {
	total, width := 0, len(schema.Parts)
	for i, at := range collections {
		if at.value != absent {
			if d := r.load(at.row); isLoneStruct(schema, d, at) {
				total++
			} else {
				total += d.Len(int(at.value))
			}
		}
		out.Offsets[i+1] = int32(total)
	}
	if !r.affords(total * vector.FixedBytes(schema.Children)) {
		return false
	}
	parts := r.places(total * width)
	for i, at := range collections {
		if at.value == absent {
			continue
		}
		d, value := r.load(at.row), int(at.value)+1
		if isLoneStruct(schema, d, at) {
			value = 0
		}
		for element := int(out.Offsets[i]); element < int(out.Offsets[i+1]); element++ {
			for part := range width {
				parts[part*total+element], value = place{at.row, int32(value)}, d.After(value)
			}
		}
	}
	for position, part := range schema.Parts {
		if !r.read(part, parts[position*total:][:total], out.Fields[position], Unsure) {
			return false
		}
	}
	return true
}

func isLoneStruct(schema *Schema, d *Document, at place) bool {
	return schema.Kind == vector.Array && d.Kind(int(at.value)) == Object
}
