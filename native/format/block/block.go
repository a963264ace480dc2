// Package block owns the engine's one serialized form of rows, for shuffles, spills and broadcasts.
// It imports vector, kernel, memory and fault.
//
// A stream is blocks end to end, so streams can be concatenated. A block has no schema: its reader knows
// the types. Fixed-width numbers are little-endian, and varints are encoding/binary's.
//
//	block     | size u32 | footprint u32 | rows u16 | check u16 | checksum u32 | a column per type |
//
// The size counts the bytes after the header. The footprint is what a flat copy of the rows takes, and bounds
// what a reader allocates. The checksum is the CRC32C of the columns, and the check the low half of the
// CRC32C of the ten bytes before it.
//
//	column    | 0 | values |    | 1 | a bit per row, set for nulls | values |    | 2 |  (all null)
//
//	values    boolean         | a bit per row |
//	          number or time  | integers |                       (a float's are its bits)
//	          decimal(>18)    | 0 | integers |    | 1 | integers: low words | integers: high words |
//	          string, binary  | 0 | strings |     | entries varint | strings | integers: each row's entry |
//	          array, map      | integers: lengths | a column per child |
//	          struct          | a column per field |
//
//	integers  | bit width u8 | minimum, a signed varint | distances from it, bit-packed |    | 255 | bytes |
//	strings   | integers: lengths | bytes |
//	bytes     | 0 | as they are |    | size varint | an lz4 block |
//
// A column of no rows takes no bytes.
package block

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

const headerSize = 16

// The first byte of a column.
const (
	noNulls = iota
	someNulls
	onlyNulls
)

// unpacked takes the place of a bit width.
const unpacked = 255

// Limits caps the rows of a block or a batch, and their footprint. One row may exceed Bytes.
type Limits struct{ Rows, Bytes int }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type header struct {
	size, footprint, rows int
	checksum              uint32
}

func (h header) put(b []byte) {
	binary.LittleEndian.PutUint32(b, uint32(h.size))
	binary.LittleEndian.PutUint32(b[4:], uint32(h.footprint))
	binary.LittleEndian.PutUint16(b[8:], uint16(h.rows))
	binary.LittleEndian.PutUint16(b[10:], uint16(crc32.Checksum(b[:10], castagnoli)))
	binary.LittleEndian.PutUint32(b[12:], h.checksum)
}

func parseHeader(b []byte) header {
	h := header{
		size:      int(binary.LittleEndian.Uint32(b)),
		footprint: int(binary.LittleEndian.Uint32(b[4:])),
		rows:      int(binary.LittleEndian.Uint16(b[8:])),
		checksum:  binary.LittleEndian.Uint32(b[12:]),
	}
	if binary.LittleEndian.Uint16(b[10:]) != uint16(crc32.Checksum(b[:10], castagnoli)) || h.rows == 0 || h.rows > vector.MaxRows {
		corrupt("its header is damaged")
	}
	return h
}

// Verify raises fault.CorruptBlock unless the bytes are one block, as it was written.
func Verify(block []byte) {
	if len(block) < headerSize {
		corrupt("its header is cut short")
	}
	parseHeader(block).verify(block[headerSize:])
}

func (h header) verify(body []byte) {
	if len(body) != h.size || crc32.Checksum(body, castagnoli) != h.checksum {
		corrupt("its checksum does not match")
	}
}

// rowFootprint is what a row of a column adds to a block's footprint, apart from children and strings.
func rowFootprint(t *vector.Type) int {
	if t.Kind.IsNested() {
		return 4
	}
	return t.Kind.Width()
}

func corrupt(format string, args ...any) {
	fault.Raise(&fault.Error{Code: fault.CorruptBlock, Subject: "a block of rows", Cause: fmt.Errorf(format, args...)})
}
