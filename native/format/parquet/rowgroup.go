package parquet

import (
	"cmp"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A RowGroup is one row group of an open file.
type RowGroup struct {
	Rows int64

	file   *File
	chunks []chunk
	// readAhead is how much each column's reader fetches at a time.
	readAhead int
	// locations has the offset indexes that were loaded, by leaf.
	locations map[int][]format.PageLocation
	indexes   indexBytes
	// pageStatistics is the column index that was used last, that of indexedChunk.
	pageStatistics format.ColumnIndex
	indexedChunk   *chunk
}

// A RowRange is the rows Start:End of a row group.
type RowRange struct{ Start, End int64 }

// RowGroups returns the row groups of a split: as in Spark, those whose midpoint lies in it.
func (f *File) RowGroups(start, length int64) (groups []*RowGroup) {
	for _, group := range f.metadata.RowGroups {
		if group.Rows == 0 || len(group.Chunks) == 0 {
			continue
		}
		first := &group.Chunks[0].Metadata
		offset := first.DataOffset
		if first.DictionaryOffset.Valid {
			offset = min(offset, first.DictionaryOffset.V)
		}
		size, known := group.CompressedSize.Get()
		for i := 0; !known && i < len(group.Chunks); i++ {
			size += group.Chunks[i].Metadata.CompressedSize
		}
		if midpoint := offset + size/2; midpoint >= start && midpoint-start < length {
			groups = append(groups, &RowGroup{
				Rows: group.Rows, file: f, chunks: group.Chunks, locations: map[int][]format.PageLocation{}, readAhead: sequentialBytes,
			})
		}
	}
	return groups
}

func (g *RowGroup) chunk(leaf *Column) *chunk { return &g.chunks[leaf.node.leaf] }

// Size returns the bytes of a column's pages before compression.
func (g *RowGroup) Size(column *Column) (size int64) {
	for _, leaf := range column.leaves() {
		size += max(g.chunk(leaf).Metadata.UncompressedSize, 0)
	}
	return size
}

// HasOnlyDictionaryPages reports whether every value of a primitive column is in its dictionary.
func (g *RowGroup) HasOnlyDictionaryPages(column *Column) bool {
	if column.Type.Kind.IsNested() || column.Type.Kind == vector.Bool {
		return false
	}
	hasDictionary := false
	for _, pages := range g.chunk(column).Metadata.PageEncodings {
		if pages.PageType == format.DictionaryPage {
			hasDictionary = true
		} else if !usesDictionary(pages.Encoding) {
			return false
		}
	}
	return hasDictionary
}

// Check returns ErrUnsupported if Spark would not read the column as a Reader does: for its codec, or for
// values that Spark rebases or refuses. Where statistics do not rule those out, it reads the column to see.
func (g *RowGroup) Check(account *memory.Account, column *Column) error {
	for _, leaf := range column.leaves() {
		metadata := &g.chunk(leaf).Metadata
		if _, known := codecs[metadata.Codec]; !known {
			return unsupported("column %s has codec %d", leaf.node.Name, metadata.Codec)
		}
		if leaf.floor == math.MinInt64 {
			continue
		}
		statistics := g.leafStatistics(leaf)
		if !statistics.HasValues || statistics.HasBounds && int64(statistics.Min.Integer.Lo) >= leaf.floor {
			continue
		}
		var least int64
		g.file.guard(func() { least = g.leastValue(account, leaf) })
		if least < leaf.floor {
			return unsupported("column %s has dates of another calendar, or out of range", leaf.node.Name)
		}
	}
	return nil
}

func (g *RowGroup) leastValue(account *memory.Account, leaf *Column) int64 {
	account = account.Child()
	defer account.Close()
	var pages chunkPages
	pages.init(account, g, leaf)
	least := int64(math.MaxInt64)
	visit := func(values *vector.Vector) {
		for i := range values.Len {
			least = min(least, vector.IntegerAt(values, i))
		}
	}
	if pages.start(); pages.dictionary != nil {
		visit(pages.dictionary)
	}
	for pages.unseen > 0 {
		pages.load(pages.nextHeader())
		visit(&pages.values)
	}
	return least
}

// Prepare announces which rows of which columns will be read. Readers made afterwards go straight to the
// pages that hold them.
func (g *RowGroup) Prepare(columns []*Column, rows []RowRange) {
	isWhole := len(rows) == 1 && rows[0] == RowRange{0, g.Rows}
	var ranges []host.Range
	leaves := 0
	for _, column := range columns {
		for _, leaf := range column.leaves() {
			leaves++
			metadata := &g.chunk(leaf).Metadata
			start := metadata.start()
			var locations []format.PageLocation
			g.file.guard(func() {
				g.file.checkRange(start, metadata.CompressedSize)
				// The header of a flat column's page says which rows it has. That of a nested one may not.
				if !isWhole || leaf != column {
					locations = g.offsetIndex(leaf)
				}
			})
			if locations == nil {
				ranges = append(ranges, host.Range{Offset: start, Length: metadata.CompressedSize})
				continue
			}
			if dictionary := locations[0].Offset - start; dictionary > 0 {
				ranges = append(ranges, host.Range{Offset: start, Length: dictionary})
			}
			ranges = g.appendPages(ranges, locations, rows)
		}
	}
	g.readAhead = min(sequentialBytes, groupReadAhead/max(leaves, 1))
	slices.SortFunc(ranges, func(a, b host.Range) int { return cmp.Compare(a.Offset, b.Offset) })
	g.file.source.Prefetch(ranges)
}

func (g *RowGroup) appendPages(ranges []host.Range, locations []format.PageLocation, rows []RowRange) []host.Range {
	for i, location := range locations {
		page := g.pageRows(locations, i)
		for len(rows) > 0 && rows[0].End <= page.Start {
			rows = rows[1:]
		}
		if len(rows) > 0 && rows[0].Start < page.End {
			ranges = append(ranges, host.Range{Offset: location.Offset, Length: int64(location.CompressedPageSize)})
		}
	}
	return ranges
}

func (g *RowGroup) pageRows(locations []format.PageLocation, i int) RowRange {
	if i+1 < len(locations) {
		return RowRange{locations[i].FirstRowIndex, locations[i+1].FirstRowIndex}
	}
	return RowRange{locations[i].FirstRowIndex, g.Rows}
}

// offsetIndex returns where a column's pages are, or nil if the file does not say.
func (g *RowGroup) offsetIndex(leaf *Column) []format.PageLocation {
	locations := g.readOffsetIndex(leaf)
	if locations != nil {
		g.locations[leaf.node.leaf] = locations
	}
	return locations
}

// readOffsetIndex is offsetIndex without making the column's reader go by the result.
func (g *RowGroup) readOffsetIndex(leaf *Column) []format.PageLocation {
	chunk := g.chunk(leaf)
	if locations, loaded := g.locations[leaf.node.leaf]; loaded || chunk.OffsetIndexLength <= 0 {
		return locations
	}
	var index format.OffsetIndex
	mustDecode("an offset index", g.readIndex(chunk.OffsetIndexOffset, chunk.OffsetIndexLength), &index)
	for i, location := range index.PageLocations {
		g.file.checkRange(location.Offset, int64(location.CompressedPageSize))
		if rows := g.pageRows(index.PageLocations, i); rows.Start >= rows.End || i == 0 && rows.Start != 0 {
			return nil // A page that starts no row. The pages can still be read in order.
		}
	}
	if len(index.PageLocations) == 0 {
		return nil
	}
	return index.PageLocations
}

// indexReadAhead makes one read serve the indexes of neighbouring columns, which lie together.
const indexReadAhead = 32 << 10

type indexBytes struct {
	offset int64
	bytes  []byte
}

func (g *RowGroup) readIndex(offset int64, length int32) []byte {
	g.file.checkRange(offset, int64(length))
	held := &g.indexes
	if offset < held.offset || offset+int64(length) > held.offset+int64(len(held.bytes)) {
		*held = indexBytes{offset, g.file.readMetadata(offset, min(int64(length)+indexReadAhead, g.file.identity.Size-offset))}
	}
	return held.bytes[offset-held.offset:][:length]
}
