package parquet

import (
	"encoding/binary"
	"math/bits"
	"sort"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A page is the data page being read. An entry is a pair of levels: a value, a null or an empty list.
type page struct {
	entries, nextEntry       int
	repetitions, definitions hybrid
	// hasNoNulls says that every entry has a value, so that definitions need not be read.
	hasNoNulls bool
	// The values are indices into the dictionary if isIndexed, and otherwise values[nextValue:].
	isIndexed bool
	indices   hybrid
	values    vector.Vector
	nextValue int
}

// chunkPages turns the pages of one column chunk.
type chunkPages struct {
	page
	pager   pager
	column  *Column
	account *memory.Account
	decoder valueDecoder
	// unseen is how many entries the pages after this one have.
	unseen int64
	// locations is the offset index, if it was loaded.
	locations  []format.PageLocation
	started    bool
	hasHeader  bool // whether the pager stands on a data page that was not yet counted
	dictionary *vector.Vector
	// The vector being read may point into retired. Spare buffers are free for the next page.
	retired, spare []pageBytes
}

func (c *chunkPages) init(account *memory.Account, group *RowGroup, column *Column) {
	metadata := &group.chunk(column).Metadata
	start := metadata.start()
	*c = chunkPages{
		column: column, account: account, decoder: newValueDecoder(account, column),
		unseen: metadata.Values, locations: group.locations[column.node.leaf],
		pager: pager{
			file: group.file, account: account, codec: codecs[metadata.Codec], readAhead: group.readAhead,
			next: start, limit: min(start+metadata.CompressedSize, group.file.identity.Size),
		},
	}
}

// start reads the dictionary, if there is one.
func (c *chunkPages) start() {
	if c.started {
		return
	}
	c.started = true
	if c.column.Type.Kind == vector.Bool {
		values := vector.NewBuilder(c.account, c.column.Type)
		copy(vector.Start[bool](values, 2), []bool{false, true})
		c.setDictionary(values.Vector)
		return
	}
	if len(c.locations) > 0 {
		if c.pager.limit = min(c.pager.limit, c.locations[0].Offset); c.pager.next >= c.pager.limit {
			return
		}
	}
	c.pager.advance()
	if c.hasHeader = c.pager.header.Type != format.DictionaryPage; c.hasHeader {
		return
	}
	count := int(c.pager.header.DictionaryPageHeader.V.NumValues)
	decoder, body := newValueDecoder(c.account, c.column), c.pager.decompress(nil)
	values := decoder.decode(format.Plain, body, max(count, 0))
	if decoder.converted.Len > 0 && !c.column.Type.Kind.HasViews() {
		memory.Free(c.account, body)
	}
	if values.Len != count {
		damaged("the dictionary of column %s has %d of its %d entries", c.column.node.Name, values.Len, count)
	}
	if count == 0 { // Null rows need an entry to point to.
		values.Len, values.Data = 1, memory.MakeZeroed[byte](c.account, values.Width)
	}
	c.setDictionary(values)
}

func (c *chunkPages) setDictionary(values vector.Vector) {
	values.Freeze()
	c.dictionary = &values
}

func (c *chunkPages) locate(row int64) int {
	return sort.Search(len(c.locations), func(i int) bool { return c.locations[i].FirstRowIndex > row }) - 1
}

// jumpTo uses the offset index to make the next page the one that holds a row, and returns its first row.
func (c *chunkPages) jumpTo(row int64) int64 {
	location := c.locations[c.locate(row)]
	c.pager.next, c.hasHeader = location.Offset, false
	c.pager.limit = location.Offset + int64(location.CompressedPageSize)
	return location.FirstRowIndex
}

// nextHeader moves to the next data page without reading its body, and returns how many entries it has.
func (c *chunkPages) nextHeader() int {
	for {
		if !c.hasHeader {
			c.pager.advance()
		}
		c.hasHeader = false
		var entries int32
		switch header := &c.pager.header; header.Type {
		case format.DataPage:
			entries = header.DataPageHeader.V.NumValues
		case format.DataPageV2:
			entries = header.DataPageHeaderV2.V.NumValues
		case format.DictionaryPage:
			damaged("column %s has a dictionary after its first page", c.column.node.Name)
		default:
		}
		if entries < 0 || int64(entries) > c.unseen {
			damaged("the pages of column %s have more values than its chunk", c.column.node.Name)
		}
		if c.unseen -= int64(entries); entries > 0 {
			return int(entries)
		}
	}
}

// recycle says that no vector points into the pages before this one any more.
func (c *chunkPages) recycle() {
	c.spare, c.retired = append(c.spare, c.retired...), c.retired[:0]
}

// load decodes the page whose header was read last.
func (c *chunkPages) load(entries int) {
	if c.column.Type.Kind.HasViews() && !c.isIndexed && c.nextValue > 0 {
		c.retired = append(c.retired, c.decoder.pageBytes)
		c.decoder.pageBytes = pageBytes{}
		if last := len(c.spare) - 1; last >= 0 {
			c.decoder.pageBytes, c.spare = c.spare[last], c.spare[:last]
		}
	}
	c.decoder.body = c.pager.decompress(c.decoder.body)
	c.page = page{entries: entries}
	encoding, data := c.splitLevels(c.decoder.body)
	c.hasNoNulls = c.definitions.repeats(c.column.node.definition, entries)

	isBool := c.column.Type.Kind == vector.Bool
	c.isIndexed = true
	switch {
	case len(data) == 0:
		c.isIndexed = false
	case isBool && encoding == format.Plain:
		c.indices = packedBits(data)
	case isBool && encoding == format.RLE:
		runs, _ := splitPrefixed(data)
		c.indices = newHybrid(runs, 1)
	case !isBool && usesDictionary(encoding):
		if c.dictionary == nil {
			damaged("column %s lacks its dictionary", c.column.node.Name)
		}
		c.indices = newHybrid(data[1:], int(data[0]))
	default:
		c.isIndexed = false
		c.values = c.decoder.decode(encoding, data, entries)
	}
}

func usesDictionary(encoding format.Encoding) bool {
	return encoding == format.RLEDictionary || encoding == format.PlainDictionary //nolint:staticcheck // Spark still writes it.
}

func splitPrefixed(data []byte) (part, rest []byte) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		damaged("a page ends inside its levels or runs")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:]
}

// splitLevels starts the page's levels, and returns its values.
func (c *chunkPages) splitLevels(data []byte) (format.Encoding, []byte) {
	v1, v2 := &c.pager.header.DataPageHeader.V, &c.pager.header.DataPageHeaderV2.V
	isV2 := c.pager.header.Type == format.DataPageV2
	levels := func(maxLevel int32, v1Encoding format.Encoding, v2Length int32) hybrid {
		var runs []byte
		switch {
		case isV2:
			runs, data = data[:v2Length], data[v2Length:]
		case maxLevel == 0:
		case v1Encoding == format.RLE:
			runs, data = splitPrefixed(data)
		default:
			damaged("column %s has levels in encoding %d", c.column.node.Name, v1Encoding)
		}
		return newHybrid(runs, bits.Len32(uint32(maxLevel)))
	}
	c.repetitions = levels(c.column.node.repetition, v1.RepetitionLevelEncoding, v2.RepetitionLevelsByteLength)
	c.definitions = levels(c.column.node.definition, v1.DefinitionLevelEncoding, v2.DefinitionLevelsByteLength)
	if isV2 {
		return v2.Encoding, data
	}
	return v1.Encoding, data
}

func (c *chunkPages) skipValues(n int) {
	if c.isIndexed {
		c.indices.skip(n)
	} else {
		c.nextValue += n
	}
}

// nextValues returns the next n values of a page that is not indexed.
func (c *chunkPages) nextValues(n int) vector.Vector {
	values, from := c.values, c.nextValue
	if c.nextValue += n; c.nextValue > values.Len {
		damaged("a page of column %s has fewer values than it declares", c.column.node.Name)
	}
	values.Len, values.Data = n, values.Data[from*values.Width:c.nextValue*values.Width]
	return values
}
