package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// maxDeltaValues bounds what a few bytes of deltas may expand to.
const maxDeltaValues = 1 << 27

// pageBytes holds what the long strings of a page point into.
type pageBytes struct{ body, expanded []byte }

// A valueDecoder decodes all the values of a page at once, into the engine's form.
type valueDecoder struct {
	pageBytes
	column    *Column
	account   *memory.Account
	converted *vector.Builder
	lengths   [2][]int32
}

func newValueDecoder(account *memory.Account, column *Column) valueDecoder {
	return valueDecoder{column: column, account: account, converted: vector.NewBuilder(account, column.Type)}
}

// decode returns the values in data, of which there are at most limit.
func (d *valueDecoder) decode(encoding format.Encoding, data []byte, limit int) vector.Vector {
	stored, width := d.column.node.Type.V, d.column.storedWidth()
	isInteger := stored == format.Int32 || stored == format.Int64
	switch {
	case len(data) == 0:
		return vector.Vector{Type: d.column.Type, Width: d.column.Type.Kind.Width()}
	case encoding == format.Plain && width > 0:
		return d.column.convertFixed(data[:min(len(data), limit*width)], d.converted)
	case encoding == format.Plain && stored == format.ByteArray:
		d.plainByteArrays(data, limit)
	case encoding == format.DeltaBinaryPacked && isInteger:
		return d.column.convertFixed(d.deltaIntegers(data, limit, width), d.converted)
	case encoding == format.ByteStreamSplit && width > 0:
		return d.column.convertFixed(d.byteStreams(data, width), d.converted)
	case encoding == format.DeltaLengthByteArray && stored == format.ByteArray:
		d.deltaLengthByteArrays(data, limit)
	case encoding == format.DeltaByteArray && (stored == format.ByteArray || stored == format.FixedLenByteArray):
		d.deltaByteArrays(data, limit)
	default:
		damaged("column %s has values of type %s in encoding %d", d.column.node.Name, stored, encoding)
	}
	return d.column.convertViews(d.converted)
}

func (d *valueDecoder) plainByteArrays(data []byte, limit int) {
	views := vector.Start[vector.View](d.converted, min(limit, len(data)/4))
	n := 0
	for at := 0; n < len(views) && at+4 <= len(data); n++ {
		start := at + 4
		if at = start + int(binary.LittleEndian.Uint32(data[at:start])); at > len(data) {
			damaged("a string of column %s ends after its page", d.column.node.Name)
		}
		views[n] = vector.ViewOf(data[start:at])
	}
	d.converted.Len, d.converted.Data = n, d.converted.Data[:n*d.converted.Width]
}

func checkDecoded(err error) {
	if err != nil {
		damaged("decoding a page: %w", err)
	}
}

func (d *valueDecoder) byteStreams(data []byte, width int) []byte {
	if len(data)%width != 0 {
		damaged("a page's %d bytes do not split into %d streams", len(data), width)
	}
	d.expanded = memory.Resize(d.account, d.expanded, len(data))
	var encoding bytestreamsplit.Encoding
	var err error
	switch width {
	case 4:
		_, err = encoding.DecodeInt32(memory.Cast[int32](d.expanded), data)
	case 8:
		_, err = encoding.DecodeInt64(memory.Cast[int64](d.expanded), data)
	default:
		_, err = encoding.DecodeFixedLenByteArray(d.expanded, data, width)
	}
	checkDecoded(err)
	return d.expanded
}

// measureDeltas returns the count and the size of the delta-packed integers at the start of data, and checks
// what the library would trust.
func measureDeltas(data []byte, limit, bits int) (count, size int) {
	number := func() uint64 {
		value, n := binary.Uvarint(data[min(size, len(data)):])
		if n <= 0 {
			damaged("a page ends inside its deltas")
		}
		size += n
		return value
	}
	block, miniblocks, total := number(), number(), number()
	number()
	if block == 0 || block > 1<<16 || miniblocks == 0 || block%(32*min(miniblocks, block)) != 0 ||
		total > uint64(min(limit, maxDeltaValues)) {
		damaged("a page declares %d deltas in blocks of %d, each in %d parts", total, block, miniblocks)
	}
	perMiniblock := int(block / miniblocks)
	for left := int(total) - 1; left > 0; {
		number()
		widths := data[size:min(size+int(miniblocks), len(data))]
		size += int(miniblocks)
		for i := 0; i < len(widths) && left > 0; i++ {
			if int(widths[i]) > bits {
				damaged("deltas of %d bits are packed in %d", bits, widths[i])
			}
			size += perMiniblock / 8 * int(widths[i])
			left -= perMiniblock
		}
	}
	return int(total), min(size, len(data))
}

func (d *valueDecoder) deltaIntegers(data []byte, limit, width int) []byte {
	count, size := measureDeltas(data, limit, 8*width)
	d.expanded = memory.Resize(d.account, d.expanded, count*width)
	clear(d.expanded) // The library skips miniblocks of width zero.
	var err error
	if width == 4 {
		_, err = new(delta.BinaryPackedEncoding).DecodeInt32(memory.Cast[int32](d.expanded), data[:size])
	} else {
		_, err = new(delta.BinaryPackedEncoding).DecodeInt64(memory.Cast[int64](d.expanded), data[:size])
	}
	checkDecoded(err)
	return d.expanded
}

// deltaLengths decodes lengths into the given one of the decoder's buffers.
func (d *valueDecoder) deltaLengths(buffer int, data []byte, limit int) (lengths []int32, total int, rest []byte) {
	count, size := measureDeltas(data, limit, 32)
	lengths = memory.Resize(d.account, d.lengths[buffer], count)
	d.lengths[buffer] = lengths
	clear(lengths)
	_, err := new(delta.BinaryPackedEncoding).DecodeInt32(lengths, data[:size])
	checkDecoded(err)
	for _, length := range lengths {
		total += int(uint32(length))
	}
	return lengths, total, data[size:]
}

func (d *valueDecoder) deltaLengthByteArrays(data []byte, limit int) {
	lengths, total, data := d.deltaLengths(0, data, limit)
	if total > len(data) {
		damaged("a string of column %s ends after its page", d.column.node.Name)
	}
	views := vector.Start[vector.View](d.converted, len(lengths))
	for i, length := range lengths {
		views[i], data = vector.ViewOf(data[:length]), data[length:]
	}
}

func (d *valueDecoder) deltaByteArrays(data []byte, limit int) {
	prefixes, shared, data := d.deltaLengths(0, data, limit)
	suffixes, own, data := d.deltaLengths(1, data, limit)
	if len(prefixes) != len(suffixes) || own > len(data) || shared+own > math.MaxInt32 {
		damaged("the prefixes and suffixes of column %s do not match their page", d.column.node.Name)
	}
	previousLength := int32(0)
	for i, prefix := range prefixes {
		if prefix > previousLength {
			damaged("a string of column %s shares more than the one before it has", d.column.node.Name)
		}
		previousLength = prefix + suffixes[i]
	}
	d.expanded = memory.Resize(d.account, d.expanded, shared+own)
	views := vector.Start[vector.View](d.converted, len(prefixes))
	var previous []byte
	free := d.expanded
	for i, prefix := range prefixes {
		value := free[:prefix+suffixes[i]]
		copy(value, previous[:prefix])
		data = data[copy(value[prefix:], data):]
		views[i], previous, free = vector.ViewOf(value), value, free[len(value):]
	}
}
