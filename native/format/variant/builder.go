package variant

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Builder makes a vector of variants with the very bytes that Spark's VariantBuilder gives them. A method that
// returns false has met something that only Spark can decide, such as a repeated name.
type Builder struct {
	value, scratch json.Buffer
	names          dictionary
	// members is a stack of what the open objects and arrays hold.
	members []member

	out *vector.Builder
	// metadata is that of the last row, and metadataLen its number of names, or -1.
	metadata    vector.View
	metadataLen int
}

type member struct {
	prefix     uint64
	id, offset uint32
}

// Open gives an empty struct of a value and its metadata some rows, for the builder to set.
func (b *Builder) Open(account *memory.Account, out *vector.Builder, rows int) {
	b.value.Open(account)
	b.scratch.Open(account)
	b.names.text.Open(account)
	b.names.account, b.names.entries, b.names.slots = account, b.names.entries[:0], b.names.slots[:0]
	b.out, b.metadataLen = out, -1
	out.Extend(rows)
	for _, field := range out.Fields {
		clear(vector.Start[vector.View](field, rows))
	}
}

// Parse makes a row the value of a valid document, and returns how many bytes that took.
func (b *Builder) Parse(row int, d *json.Document) (size int, ok bool) {
	b.start()
	if !b.parse(d, 0) {
		return 0, false
	}
	return b.keep(row)
}

// Copy is Parse for a value of a variant. The copy has only the names that it uses.
func (b *Builder) Copy(row int, v *Variant, position int) (size int, ok bool) {
	b.start()
	if !b.copy(v, position, 0) {
		return 0, false
	}
	return b.keep(row)
}

func (b *Builder) start() {
	b.value.Reset()
	b.members, b.names.used = b.members[:0], 0
}

func (b *Builder) keep(row int) (size int, ok bool) {
	values, metadata := b.out.Fields[0], b.out.Fields[1]
	if max(len(b.value.Bytes), b.names.size()+3*b.names.used) >= maxSize {
		return 0, false
	}
	if b.names.changed || b.names.used != b.metadataLen {
		b.scratch.Reset()
		b.names.appendMetadata(&b.scratch)
		b.metadata, b.metadataLen, b.names.changed = vector.CopyView(&metadata.Strings, b.scratch.Bytes), b.names.used, false
	}
	vector.Values[vector.View](&values.Vector)[row] = vector.CopyView(&values.Strings, b.value.Bytes)
	vector.Values[vector.View](&metadata.Vector)[row] = b.metadata
	return len(b.value.Bytes) + b.metadata.Len(), true
}

func (b *Builder) parse(d *json.Document, value int) bool {
	switch kind := d.Kind(value); kind {
	case json.Null:
		b.value.Put(nullType << 2)
	case json.True:
		b.value.Put(trueType << 2)
	case json.False:
		b.value.Put(falseType << 2)
	case json.Integer, json.Fraction:
		return b.parseNumber(d, value)
	case json.String, json.Escaped:
		text, ok := b.scratch.Characters(d, value)
		b.putString(text)
		return ok
	default:
		start, first := len(b.value.Bytes), len(b.members)
		for at, end := value+1, d.After(value); at < end; at = d.After(at) {
			if kind == json.Array {
				b.push(member{}, start)
			} else if name, ok := b.scratch.Characters(d, at); ok && b.pushName(name, start) {
				at++
			} else {
				return false
			}
			if !b.parse(d, at) {
				return false
			}
		}
		return b.close(kind == json.Object, start, first)
	}
	return true
}

func (b *Builder) copy(v *Variant, position, depth int) bool {
	kind, data := v.At(position)
	if kind == Undecided {
		return false
	} else if kind < Object {
		end := position + 1 + len(data)
		if kind >= Binary && v.value[position]&3 == primitiveTag {
			end += 4
		}
		b.value.Append(v.value[position:end])
		return true
	}
	contents, ok := v.Contents(position)
	if !ok || depth == maxDepth {
		return false
	}
	start, first := len(b.value.Bytes), len(b.members)
	for i := range contents.Len {
		if kind == Array {
			b.push(member{}, start)
		} else if name, ok := v.Name(&contents, i); !ok || !v.IsText(name) || !b.pushName(name, start) {
			return false
		}
		// Offsets that share a value can make a small variant's copy huge.
		if !b.copy(v, v.Position(&contents, i), depth+1) || len(b.value.Bytes)+b.names.size() > maxSize {
			return false
		}
	}
	return b.close(kind == Object, start, first)
}

// putPrimitive appends a header and the low bytes of a word.
func (b *Builder) putPrimitive(primitive byte, word uint64, size int) {
	b.value.Reserve(1 + 8)
	b.value.Bytes = binary.LittleEndian.AppendUint64(append(b.value.Bytes, primitive<<2), word)[:len(b.value.Bytes)+1+size]
}

func (b *Builder) putString(text []byte) {
	if len(text) < 64 {
		b.value.Put(byte(len(text)<<2 | shortStringTag))
	} else {
		b.putPrimitive(stringType, uint64(len(text)), 4)
	}
	b.value.Append(text)
}

// parseNumber takes the first of integer, decimal and double that holds a number as it is spelled.
func (b *Builder) parseNumber(d *json.Document, value int) bool {
	text := d.Text(value)
	if d.Kind(value) == json.Integer {
		if x, ok := number.ParseInteger(text, false); ok {
			// The types of 1, 2, 4 and 8 bytes follow each other.
			step := bits.Len(uint(bits.Len64(uint64(x^x>>63)) / 8))
			b.putPrimitive(byte(int8Type+step), uint64(x), 1<<step)
			return true
		}
	}
	if b.putDecimal(text) {
		return true
	}
	x, ok := d.Double(value)
	b.putPrimitive(doubleType, math.Float64bits(x), 8)
	return ok
}

func (b *Builder) putDecimal(text []byte) bool {
	scale := 0
	for at, c := range text {
		if c == '.' {
			scale = len(text) - 1 - at
		} else if c > '9' {
			return false
		}
	}
	if scale > decimal.MaxPrecision {
		return false
	}
	unscaled, status := number.ParseDecimal(text, decimal.MaxPrecision, scale)
	for i, t := range decimalTypes {
		if status == number.Valid && scale <= t.precision && decimal.Fits(unscaled, t.precision) {
			b.value.Reserve(2 + 16)
			whole := binary.LittleEndian.AppendUint64(append(b.value.Bytes, byte(decimal4Type+i)<<2, byte(scale)), unscaled.Lo)
			b.value.Bytes = binary.LittleEndian.AppendUint64(whole, uint64(unscaled.Hi))[:len(b.value.Bytes)+2+t.size]
			return true
		}
	}
	return false
}

// push notes that the next value belongs to the object or array whose values begin at start.
func (b *Builder) push(m member, start int) {
	n := len(b.members)
	if n == cap(b.members) {
		b.members = memory.Grow(b.names.account, b.members, n+64)[:n]
	}
	m.offset = uint32(len(b.value.Bytes) - start)
	b.members = append(b.members, m)
}

func (b *Builder) pushName(name []byte, start int) bool {
	id, ok := b.names.number(name)
	if ok {
		b.push(member{prefix: b.names.entries[id].prefix, id: uint32(id)}, start)
	}
	return ok
}

// close puts a header before the values from start on, which are those of the members from first on.
func (b *Builder) close(isObject bool, start, first int) bool {
	members, size := b.members[first:], len(b.value.Bytes)-start
	b.members = b.members[:first]
	isLarge, idWidth, offsetWidth := min(len(members)>>8, 1), 0, widthOf(size)
	header := isLarge<<4 | (offsetWidth-1)<<2 | arrayTag
	if isObject {
		b.sort(members)
		ids := 0
		for i, m := range members {
			if ids |= int(m.id); i > 0 && m.id == members[i-1].id {
				return false
			}
		}
		idWidth = widthOf(ids)
		header = isLarge<<6 | (idWidth-1)<<4 | (offsetWidth-1)<<2 | objectTag
	}
	headerSize := 2 + 3*isLarge + len(members)*(idWidth+offsetWidth) + offsetWidth
	b.value.Reserve(headerSize)
	b.value.Bytes = b.value.Bytes[:start+headerSize+size]
	rest := b.value.Bytes[start:]
	copy(rest[headerSize:], rest)
	rest = put(put(rest, header, 1), len(members), 1+3*isLarge)
	if isObject {
		for _, m := range members {
			rest = put(rest, int(m.id), idWidth)
		}
	}
	for _, m := range members {
		rest = put(rest, int(m.offset), offsetWidth)
	}
	put(rest, size, offsetWidth)
	return true
}

func (b *Builder) sort(members []member) {
	const few = 24
	if len(members) > few {
		slices.SortFunc(members, b.compare)
		return
	}
	for i, m := range members {
		for ; i > 0 && (members[i-1].prefix > m.prefix || members[i-1].prefix == m.prefix && b.compare(members[i-1], m) > 0); i-- {
			members[i] = members[i-1]
		}
		members[i] = m
	}
}

func (b *Builder) compare(x, y member) int {
	if x.prefix != y.prefix {
		return cmp.Compare(x.prefix, y.prefix)
	}
	return bytes.Compare(b.names.name(int(x.id)), b.names.name(int(y.id)))
}

// widthOf returns how many bytes a number needs.
func widthOf(n int) int { return (bits.Len(uint(n|1)) + 7) / 8 }

// put writes a number, and returns what follows it.
func put(dst []byte, n, width int) []byte {
	dst[0] = byte(n)
	for i := 1; i < width; i++ {
		dst[i] = byte(n >> (8 * i & 63))
	}
	return dst[width:]
}
