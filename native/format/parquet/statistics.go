package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Value is one value of a primitive column, in the field that suits its type. It is never NaN.
// Booleans, dates, times and unscaled decimals are integers.
type Value struct {
	Integer kernel.Int128
	Float   float64
	Bytes   []byte
}

// Compare orders two values of one type as Spark does.
func (v *Value) Compare(w *Value) int {
	return cmp.Or(cmp.Compare(v.Integer.Hi, w.Integer.Hi), cmp.Compare(v.Integer.Lo, w.Integer.Lo),
		cmp.Compare(v.Float, w.Float), bytes.Compare(v.Bytes, w.Bytes))
}

// Statistics says what some rows of a column may hold.
type Statistics struct {
	HasNulls, HasValues bool
	// HasBounds says that every value but NaN lies between Min and Max.
	HasBounds bool
	Min, Max  Value
}

// Statistics returns what the footer says of a column.
func (g *RowGroup) Statistics(column *Column) Statistics {
	if column.Type.Kind.IsNested() {
		return Statistics{HasNulls: true, HasValues: true}
	}
	return g.leafStatistics(column)
}

func (g *RowGroup) leafStatistics(leaf *Column) Statistics {
	metadata := &g.chunk(leaf).Metadata
	stored := &metadata.Statistics
	nulls, counted := stored.Nulls.Get()
	s := Statistics{
		HasNulls:  leaf.node.definition > 0 && (!counted || nulls != 0),
		HasValues: !counted || nulls != metadata.Values || stored.Min != nil || stored.SignedMin != nil,
	}
	switch physical := leaf.node.Type.V; {
	case stored.Min != nil && stored.Max != nil && g.hasTypedOrder(leaf):
		s.setBounds(leaf, stored.Min, stored.Max)
	case physical != format.ByteArray && physical != format.FixedLenByteArray &&
		leaf.conversion != fromUint32 && leaf.conversion != fromUint64:
		// The older fields compare as signed, which is wrong for bytes and for unsigned integers.
		s.setBounds(leaf, stored.SignedMin, stored.SignedMax)
	}
	return s
}

func (g *RowGroup) hasTypedOrder(leaf *Column) bool {
	orders := g.file.metadata.ColumnOrders
	return leaf.node.leaf < len(orders) && orders[leaf.node.leaf].Value != nil
}

func (s *Statistics) setBounds(leaf *Column, low, high []byte) {
	var hasMin, hasMax bool
	s.Min, hasMin = leaf.bound(low)
	s.Max, hasMax = leaf.bound(high)
	s.HasBounds = hasMin && hasMax && s.Min.Compare(&s.Max) <= 0
}

func (c *Column) bound(stored []byte) (v Value, valid bool) {
	switch physical := c.node.Type.V; {
	case c.Type.Kind.HasViews():
		return Value{Bytes: stored}, true
	case physical == format.Boolean && len(stored) == 1:
		return Value{Integer: kernel.Widen(int64(stored[0] & 1))}, true
	case physical == format.ByteArray, physical == format.FixedLenByteArray && len(stored) == c.storedWidth():
		return Value{Integer: kernel.BigEndian128(stored)}, len(stored) > 0 && len(stored) <= 16
	case len(stored) == 0 || len(stored) != c.storedWidth() || physical == format.Int96:
		return v, false
	case physical == format.Float:
		v.Float = float64(math.Float32frombits(binary.LittleEndian.Uint32(stored)))
	case physical == format.Double:
		v.Float = math.Float64frombits(binary.LittleEndian.Uint64(stored))
	case c.conversion == fromUint32:
		v.Integer.Lo = uint64(binary.LittleEndian.Uint32(stored))
	case c.conversion == fromUint64:
		v.Integer.Lo = binary.LittleEndian.Uint64(stored)
	case c.conversion == fromMillis:
		micros := millisToMicros(int64(binary.LittleEndian.Uint64(stored)))
		return Value{Integer: kernel.Widen(micros)}, micros != overflowedMillis
	case physical == format.Int32:
		v.Integer = kernel.Widen(int64(int32(binary.LittleEndian.Uint32(stored))))
	default:
		v.Integer = kernel.Widen(int64(binary.LittleEndian.Uint64(stored)))
	}
	return v, !math.IsNaN(v.Float)
}

// PagesWhere returns the rows of those pages of a column whose statistics pass a test, or all rows if the
// file has no page index.
func (g *RowGroup) PagesWhere(column *Column, test func(*Statistics) bool) (rows []RowRange) {
	all := []RowRange{{0, g.Rows}}
	if column.Type.Kind.IsNested() || g.chunk(column).ColumnIndexLength <= 0 || !g.hasTypedOrder(column) {
		return all
	}
	index := &g.pageStatistics
	if chunk := g.chunk(column); chunk != g.indexedChunk {
		g.indexedChunk, *index = chunk, format.ColumnIndex{}
		g.file.guard(func() {
			mustDecode("a column index", g.readIndex(chunk.ColumnIndexOffset, chunk.ColumnIndexLength), index)
		})
	}
	pages := len(index.NullPages)
	if len(index.MinValues) != pages || len(index.MaxValues) != pages {
		return all
	}
	passes := make([]bool, pages)
	var s Statistics
	for i, onlyNulls := range index.NullPages {
		counted := len(index.NullCounts) == pages
		if onlyNulls && (column.node.definition == 0 || counted && index.NullCounts[i] <= 0) {
			return all // A writer with statistics turned off marks every page so.
		}
		s = Statistics{HasNulls: !counted || index.NullCounts[i] != 0, HasValues: !onlyNulls}
		s.setBounds(column, index.MinValues[i], index.MaxValues[i])
		passes[i] = test(&s)
	}
	if kernel.CountTrue(passes) == pages {
		return all
	}
	var locations []format.PageLocation
	g.file.guard(func() { locations = g.offsetIndex(column) })
	if len(locations) != pages {
		return all
	}
	for i, passed := range passes {
		switch page := g.pageRows(locations, i); {
		case !passed:
		case len(rows) > 0 && rows[len(rows)-1].End == page.Start:
			rows[len(rows)-1].End = page.End
		default:
			rows = append(rows, page)
		}
	}
	return rows
}

// MayContain reports whether a column's bloom filter admits any of the values. Without one it is true.
func (g *RowGroup) MayContain(column *Column, values []Value) bool {
	if column.Type.Kind.IsNested() || g.chunk(column).Metadata.BloomFilterOffset <= 0 {
		return true
	}
	found := true
	g.file.guard(func() {
		offset := g.chunk(column).Metadata.BloomFilterOffset
		var header format.BloomFilterHeader
		offset += int64(mustDecode("a bloom filter",
			g.file.readMetadata(offset, min(headerGuess, g.file.identity.Size-offset)), &header))
		_, isPlain := header.Compression.Value.(*format.BloomFilterUncompressed)
		if !isPlain || header.Algorithm.Value == nil || header.Hash.Value == nil ||
			header.NumBytes <= 0 || header.NumBytes%bloom.BlockSize != 0 {
			return
		}
		filter := bloom.MakeSplitBlockFilter(g.file.readMetadata(offset, int64(header.NumBytes)))
		for i := range values {
			if hash, hashable := column.hash(&values[i]); !hashable || filter.Check(hash) {
				return
			}
		}
		found = false
	})
	return found
}

// hash leaves out floats, where equal values may differ in their bits.
func (c *Column) hash(v *Value) (hash uint64, hashable bool) {
	switch physical := c.node.Type.V; {
	case c.Type.Kind == vector.String, c.Type.Kind == vector.Binary:
		return bloom.XXH64{}.Sum64(v.Bytes), true
	case physical == format.Int32:
		return bloom.XXH64{}.Sum64Uint32(uint32(v.Integer.Lo)), true
	case physical == format.Int64 && c.conversion != fromMillis:
		return bloom.XXH64{}.Sum64Uint64(v.Integer.Lo), true
	default:
		return 0, false
	}
}
