package parquet

import (
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// Writers end a page at about this size.
	usualPageBytes, usualPageRows = 1 << 20, 20_000
	// dictionaryGrowth is about how much larger a dictionary is decoded than stored.
	dictionaryGrowth = 2
	// Besides its value, an entry takes a dictionary code, and in a nested column its levels.
	codeBytes, levelBytes = 4, 12
	// pagesPerRead is how many pages of strings or elements one read should span at most.
	pagesPerRead = 4
)

// LeastMemory returns about what a Reader of a column holds however few rows it reads: a page, and a dictionary.
func (g *RowGroup) LeastMemory(column *Column) (bytes int64) {
	for _, leaf := range column.leaves() {
		metadata := &g.chunk(leaf).Metadata
		size := min(max(metadata.UncompressedSize, 0), math.MaxInt32)
		bytes += min(size/max(g.Rows/usualPageRows, 1), usualPageBytes)
		bytes += dictionaryGrowth * min(max(metadata.DataOffset-metadata.start(), 0), size)
	}
	return bytes
}

// RowBytes returns about how much a Reader of a column allocates for a row, on average.
func (g *RowGroup) RowBytes(column *Column) (bytes float64) {
	for _, leaf := range column.leaves() {
		bytes += g.decodedSize(leaf, column)
	}
	return bytes / float64(g.Rows)
}

func (g *RowGroup) decodedSize(leaf, column *Column) float64 {
	metadata, entry := &g.chunk(leaf).Metadata, leaf.Type.Kind.Width()+codeBytes
	if leaf != column {
		entry += levelBytes
	}
	bytes := float64(max(metadata.Values, 0)) * float64(entry)
	if leaf.Type.Kind.HasViews() {
		bytes += float64(max(metadata.UncompressedSize, 0))
	}
	return bytes
}

// Stops returns rows, ascending, at which reads should end if they are to stay near limit bytes even where the
// large values of a column lie together. Writers bound their pages in bytes, so the offset index shows where.
func (g *RowGroup) Stops(columns []*Column, limit int) (stops []int64) {
	for _, column := range columns {
		size := float64(g.Size(column))
		if column.Type.Kind.IsNested() {
			size = g.RowBytes(column) * float64(g.Rows)
		}
		if !column.Type.Kind.IsVariable() || size <= float64(pagesPerRead*limit) {
			continue
		}
		for _, leaf := range column.leaves() {
			// Reads of the usual length need no stop.
			usual := int64(min(float64(limit)*float64(g.Rows)/max(g.decodedSize(leaf, column), 1), vector.MaxRows))
			var pages []format.PageLocation
			_ = fault.Catch(func() { pages = g.readOffsetIndex(leaf) }) // The rows can be read without it.
			for i := pagesPerRead; i < len(pages); i += pagesPerRead {
				if end := pages[i].FirstRowIndex; end-pages[i-pagesPerRead].FirstRowIndex < usual/2 {
					stops = append(stops, end)
				}
			}
		}
	}
	slices.Sort(stops)
	return slices.Compact(stops)
}
