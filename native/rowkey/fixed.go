package rowkey

import (
	"encoding/binary"
	"math"

	"github.com/gluten-go/gluten-go/native/vector"
)

const signBit = 1 << 63

// OrderedFloat64 returns an integer that orders as Spark orders x: both zeros are equal, and so are all
// NaNs, which are greatest.
func OrderedFloat64(x float64) int64 {
	const infinity = 0x7FF0 << 48
	if math.IsNaN(x) {
		return infinity + 1
	}
	bits := int64(math.Float64bits(x))
	sign := bits >> 63
	return (bits&math.MaxInt64 ^ sign) - sign
}

// OrderedFloat32 is OrderedFloat64 in 32 bits.
func OrderedFloat32(x float32) int32 {
	const infinity = 0x7F80_0000
	bits := int32(math.Float32bits(x))
	magnitude, sign := bits&math.MaxInt32, bits>>31
	if magnitude > infinity {
		return infinity + 1
	}
	return (magnitude ^ sign) - sign
}

type fixedEncoder struct {
	style
	width int
}

func (e *fixedEncoder) measure(_ *vector.Vector, _ []int32, _ []bool, sizes []int) {
	size := 1 + e.width
	for i := range sizes {
		sizes[i] += size
	}
}

func (e *fixedEncoder) write(leaf *vector.Vector, rows []int32, nulls []bool, keys []byte, cursors []int) {
	switch e.width {
	case 16:
		e.writeWide(leaf, rows, keys, cursors)
	case 8:
		e.write64(leaf, rows, keys, cursors)
	case 4:
		e.write32(leaf, rows, keys, cursors)
	case 2:
		values, flip := vector.Values[uint16](leaf), uint16(e.flip)^1<<15
		for i, row := range rows {
			binary.BigEndian.PutUint16(e.claim(keys, &cursors[i]), values[row]^flip)
		}
	default:
		values, flip := vector.Values[uint8](leaf), uint8(e.flip)^1<<7
		for i, row := range rows {
			e.claim(keys, &cursors[i])[0] = values[row] ^ flip
		}
	}
	for i, null := range nulls {
		if null {
			key := keys[cursors[i]-e.width-1 : cursors[i]]
			clear(key)
			key[0] = e.markers[1]
		}
	}
}

// claim writes a value's marker, and returns where the value goes.
func (e *fixedEncoder) claim(keys []byte, cursor *int) []byte {
	at := *cursor
	*cursor += 1 + e.width
	keys[at] = e.markers[0]
	return keys[at+1:]
}

func (e *fixedEncoder) write32(leaf *vector.Vector, rows []int32, keys []byte, cursors []int) {
	values, flip, isFloat := vector.Values[uint32](leaf), uint32(e.flip)^1<<31, leaf.Type.Kind.IsFloat()
	for i, row := range rows {
		value := values[row]
		if isFloat {
			value = uint32(OrderedFloat32(math.Float32frombits(value)))
		}
		binary.BigEndian.PutUint32(e.claim(keys, &cursors[i]), value^flip)
	}
}

func (e *fixedEncoder) write64(leaf *vector.Vector, rows []int32, keys []byte, cursors []int) {
	values, flip, isFloat := vector.Values[uint64](leaf), e.flip^signBit, leaf.Type.Kind.IsFloat()
	for i, row := range rows {
		value := values[row]
		if isFloat {
			value = uint64(OrderedFloat64(math.Float64frombits(value)))
		}
		binary.BigEndian.PutUint64(e.claim(keys, &cursors[i]), value^flip)
	}
}

func (e *fixedEncoder) writeWide(leaf *vector.Vector, rows []int32, keys []byte, cursors []int) {
	for i, row := range rows {
		value, key := vector.DecimalAt(leaf, int(row)), e.claim(keys, &cursors[i])
		binary.BigEndian.PutUint64(key, uint64(value.Hi)^e.flip^signBit)
		binary.BigEndian.PutUint64(key[8:], value.Lo^e.flip)
	}
}
