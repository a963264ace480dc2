// Package variant owns the binary form of Spark's variant type. It imports format/json and format/number.
//
// A variant is two byte strings. The metadata lists the names of its objects' members, and the value numbers them.
// All numbers are little-endian, and a header's low two bits say what follows:
//
//	metadata   | header: version 1, width | count | count+1 offsets | the names |
//	primitive  | header: type             | bytes, after a length for strings and binaries |
//	string     | header: length to 63     | bytes |
//	object     | header: widths           | count | a name's number each, in the names' order | count+1 offsets | values |
//	array      | header: widths           | count | count+1 offsets | values |
//
// The bytes come from users' files. Whatever is malformed, or may be, is reported as undecided and left to Spark.
package variant

import (
	"bytes"
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/kernel"
)

const (
	// maxSize is below Spark's limit for a value or its metadata.
	maxSize  = 8 << 20
	maxDepth = 500
	version  = 1
)

// The low bits of a header.
const (
	primitiveTag = iota
	shortStringTag
	objectTag
	arrayTag
)

// The types of primitives.
const (
	nullType = iota
	trueType
	falseType
	int8Type
	int16Type
	int32Type
	int64Type
	doubleType
	decimal4Type
	decimal8Type
	decimal16Type
	dateType
	timestampType
	localType
	floatType
	binaryType
	stringType
)

// A Kind is the kind of a value.
type Kind uint8

// The kinds.
const (
	// Undecided is a value that is malformed, or a UUID.
	Undecided Kind = iota
	Null
	True
	False
	Integer
	Double
	Float
	Decimal
	Date
	Timestamp
	TimestampNTZ
	Binary
	String
	Object
	Array
)

// primitives has the kind of each type, and the size of its bytes or of its length.
var primitives = [64]struct {
	kind Kind
	size uint8
}{
	nullType: {Null, 0}, trueType: {True, 0}, falseType: {False, 0},
	int8Type: {Integer, 1}, int16Type: {Integer, 2}, int32Type: {Integer, 4}, int64Type: {Integer, 8},
	doubleType: {Double, 8}, floatType: {Float, 4},
	decimal4Type: {Decimal, 1 + 4}, decimal8Type: {Decimal, 1 + 8}, decimal16Type: {Decimal, 1 + 16},
	dateType: {Date, 4}, timestampType: {Timestamp, 8}, localType: {TimestampNTZ, 8},
	binaryType: {Binary, 4}, stringType: {String, 4},
}

// A Variant reads one variant at a time. Its values are known by their positions, and the outermost is at 0.
type Variant struct {
	// IsUTF8 says that the JVM's default charset is UTF-8. Spark decodes a variant's strings and names by that.
	IsUTF8 bool

	value, names, nameOffsets []byte
	nameCount, width          int
}

// Open moves on to a variant, or returns false if that is undecided.
func (v *Variant) Open(value, metadata []byte) bool {
	if len(metadata) < 3 || metadata[0]&15 != version || max(len(value), len(metadata)) > maxSize {
		return false
	}
	v.value, v.width = value, int(metadata[0]>>6)+1
	if 1+v.width > len(metadata) {
		return false
	}
	v.nameCount = unsigned(metadata, 1, v.width)
	start := 1 + (v.nameCount+2)*v.width
	if start > len(metadata) {
		return false
	}
	v.nameOffsets, v.names = metadata[1+v.width:start], metadata[start:]
	return true
}

func unsigned(data []byte, at, width int) int {
	value := int(data[at])
	for i := 1; i < width; i++ {
		value |= int(data[at+i]) << (8 * i & 63)
	}
	return value
}

// IsText reports whether Spark decodes bytes as what they spell in UTF-8.
func (v *Variant) IsText(text []byte) bool {
	if v.IsUTF8 {
		return utf8.Valid(text)
	}
	return isASCII(text)
}

func isASCII(text []byte) bool {
	var seen byte
	for _, c := range text {
		seen |= c
	}
	return seen < utf8.RuneSelf
}

// At returns the kind of a value and, unless that is an object or array, its bytes.
func (v *Variant) At(position int) (Kind, Bytes) {
	if position >= len(v.value) {
		return Undecided, nil
	}
	header, rest := v.value[position], v.value[position+1:]
	kind, size := String, int(header>>2)
	switch header & 3 {
	case objectTag:
		return Object, nil
	case arrayTag:
		return Array, nil
	case primitiveTag:
		kind, size = primitives[header>>2].kind, int(primitives[header>>2].size)
		if kind >= Binary && size <= len(rest) {
			size, rest = int(binary.LittleEndian.Uint32(rest)), rest[size:]
		}
	}
	if size > len(rest) {
		return Undecided, nil
	}
	return kind, rest[:size]
}

// Bytes are those of a value that is no object or array.
type Bytes []byte

// Integer returns the value of an integer, a date or a timestamp.
func (b Bytes) Integer() int64 {
	switch len(b) {
	case 1:
		return int64(int8(b[0]))
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(b)))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(b)))
	default:
		return int64(binary.LittleEndian.Uint64(b))
	}
}

// Float returns the value of a double or a float.
func (b Bytes) Float() float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(b))
}

// decimalTypes has the precision and size of each type of decimal, from decimal4Type on.
var decimalTypes = [...]struct{ precision, size int }{{9, 4}, {18, 8}, {38, 16}}

// Decimal returns the value of a decimal, or false if that is malformed.
func (b Bytes) Decimal() (unscaled kernel.Int128, scale int, ok bool) {
	if unscaled, scale = kernel.Widen(b[1:].Integer()), int(b[0]); len(b) == 1+16 {
		unscaled.Hi = b[1+8:].Integer()
	}
	precision := decimalTypes[len(b)/8].precision
	return unscaled, scale, scale <= precision && decimal.Fits(unscaled, precision)
}

// Contents are the members of an object or the elements of an array.
type Contents struct {
	Len                  int
	ids, offsets, values int
	idWidth, offsetWidth int
}

// Contents returns those of an object or array, or false if that is malformed.
func (v *Variant) Contents(position int) (c Contents, ok bool) {
	header := int(v.value[position])
	c.offsetWidth = header>>2&3 + 1
	isLarge := header >> 4 & 1
	if header&3 == objectTag {
		c.idWidth, isLarge = header>>4&3+1, header>>6&1
	}
	if c.ids = position + 2 + 3*isLarge; c.ids > len(v.value) {
		return Contents{}, false
	}
	c.Len = unsigned(v.value, position+1, 1+3*isLarge)
	c.offsets = c.ids + c.Len*c.idWidth
	if c.values = c.offsets + (c.Len+1)*c.offsetWidth; c.values > len(v.value) {
		return Contents{}, false
	}
	return c, true
}

// Position returns that of a member's value or an element. It fits an int32.
func (v *Variant) Position(c *Contents, i int) int {
	return min(c.values+unsigned(v.value, c.offsets+i*c.offsetWidth, c.offsetWidth), len(v.value))
}

// Name returns that of a member, which need not be text, or false if it is malformed.
func (v *Variant) Name(c *Contents, i int) ([]byte, bool) {
	id := unsigned(v.value, c.ids+i*c.idWidth, c.idWidth)
	if id >= v.nameCount {
		return nil, false
	}
	start, end := unsigned(v.nameOffsets, id*v.width, v.width), unsigned(v.nameOffsets, (id+1)*v.width, v.width)
	if start > end || end > len(v.names) {
		return nil, false
	}
	return v.names[start:end], true
}

// search returns the number of an object's member, or -1. It looks at the names that Spark looks at, since a user's
// variant may not have them in order.
func (v *Variant) search(c *Contents, wanted []byte) (i int, decided bool) {
	const bisectedLen = 32
	if c.Len < bisectedLen {
		for i := range c.Len {
			if name, ok := v.Name(c, i); !ok || string(name) == string(wanted) {
				return i, ok
			}
		}
		return -1, true
	}
	// Java orders other names by their UTF-16.
	if !isASCII(wanted) {
		return -1, false
	}
	for low, high := 0, c.Len-1; low <= high; {
		middle := (low + high) / 2
		name, ok := v.Name(c, middle)
		switch order := bytes.Compare(name, wanted); {
		case !ok || order == 0:
			return middle, ok
		case order < 0:
			low = middle + 1
		default:
			high = middle - 1
		}
	}
	return -1, true
}
