package parquet

import (
	"container/list"
	"encoding/binary"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/memory"
)

// These messages stand in for parquet-go's, which cannot tell an absent count or size from zero, and which
// hold much that a cache need not.
type (
	fileMetadata struct {
		Schema       thrift.Slice[format.SchemaElement] `thrift:"2,required"`
		RowGroups    thrift.Slice[rowGroupMetadata]     `thrift:"4,required"`
		Properties   thrift.Slice[property]             `thrift:"5,optional"`
		CreatedBy    string                             `thrift:"6,optional"`
		ColumnOrders thrift.Slice[format.ColumnOrder]   `thrift:"7,optional"`
		Encryption   format.EncryptionAlgorithm         `thrift:"8,optional"`
	}
	property struct {
		Key   string              `thrift:"1,required"`
		Value thrift.Null[string] `thrift:"2,optional"`
	}
	rowGroupMetadata struct {
		Chunks         thrift.Slice[chunk] `thrift:"1,required"`
		Rows           int64               `thrift:"3,required"`
		CompressedSize thrift.Null[int64]  `thrift:"6,optional"`
	}
	chunk struct {
		Metadata          chunkMetadata `thrift:"3,optional"`
		OffsetIndexOffset int64         `thrift:"4,optional"`
		OffsetIndexLength int32         `thrift:"5,optional"`
		ColumnIndexOffset int64         `thrift:"6,optional"`
		ColumnIndexLength int32         `thrift:"7,optional"`
	}
	chunkMetadata struct {
		Codec             format.CompressionCodec                `thrift:"4,required"`
		Values            int64                                  `thrift:"5,required"`
		UncompressedSize  int64                                  `thrift:"6,required"`
		CompressedSize    int64                                  `thrift:"7,required"`
		DataOffset        int64                                  `thrift:"9,required"`
		DictionaryOffset  thrift.Null[int64]                     `thrift:"11,optional"`
		Statistics        chunkStatistics                        `thrift:"12,optional"`
		PageEncodings     thrift.Slice[format.PageEncodingStats] `thrift:"13,optional"`
		BloomFilterOffset int64                                  `thrift:"14,optional"`
	}
	chunkStatistics struct {
		SignedMax []byte             `thrift:"1,optional"`
		SignedMin []byte             `thrift:"2,optional"`
		Nulls     thrift.Null[int64] `thrift:"3,optional"`
		Max       []byte             `thrift:"5,optional"`
		Min       []byte             `thrift:"6,optional"`
	}
)

// start returns the offset of the chunk's first page.
func (m *chunkMetadata) start() int64 {
	if offset := m.DictionaryOffset.V; offset > 0 && (offset < m.DataOffset || m.DataOffset == 0) {
		return offset
	}
	return m.DataOffset
}

// A footer is immutable, and shared by all readers of its file.
type footer struct {
	metadata  fileMetadata
	root      *schemaNode
	encrypted bool
	heapBytes int
}

const (
	trailerSize = 8
	// footerGuess is how much of a file's end is read at once, in the hope that it holds the footer.
	footerGuess = 16 << 10
	// decodedGrowth is about how many bytes of heap a byte of footer takes.
	decodedGrowth = 6
)

// readFooter returns nil if the account cannot afford the footer.
func (f *File) readFooter(account *memory.Account) *footer {
	size := f.identity.Size
	if size < trailerSize+4 {
		damaged("not a Parquet file: it has only %d bytes", size)
	}
	tail := f.readMetadata(size-min(size, footerGuess), min(size, footerGuess))
	tail, trailer := tail[:len(tail)-trailerSize], tail[len(tail)-trailerSize:]
	switch magic := string(trailer[4:]); magic {
	case "PAR1":
	case "PARE":
		return &footer{encrypted: true, heapBytes: footerGuess}
	default:
		damaged("not a Parquet file: it ends with %q", magic)
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	if length > int64(len(tail)) {
		if f.checkRange(size-trailerSize-length, length); !account.Affords((1 + decodedGrowth) * length) {
			return nil
		}
		tail = f.readMetadata(size-trailerSize-length, length)
	}
	result := &footer{heapBytes: len(tail) + decodedGrowth*int(length)}
	mustDecode("the footer", tail[int64(len(tail))-length:], &result.metadata)
	result.encrypted = result.metadata.Encryption.Value != nil
	var leaves int
	result.root, leaves = buildSchema(result.metadata.Schema)
	for _, group := range result.metadata.RowGroups {
		if len(group.Chunks) != leaves || group.Rows < 0 {
			damaged("a row group has %d rows and %d of the %d columns", group.Rows, len(group.Chunks), leaves)
		}
	}
	return result
}

func (f *footer) property(key string) (value string, present bool) {
	for _, p := range f.metadata.Properties {
		if p.Key == key {
			value, present = p.Value.Get()
		}
	}
	return value, present
}

const footerCacheBytes = 32 << 20

// footerCache keeps the footers that were used last.
type footerCache struct {
	mu      sync.Mutex
	entries map[Identity]*list.Element
	recent  list.List // of cachedFooter, the latest first
	bytes   int
}

type cachedFooter struct {
	identity Identity
	footer   *footer
}

var footers = footerCache{entries: map[Identity]*list.Element{}}

func (c *footerCache) get(identity Identity) *footer {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[identity]
	if entry == nil {
		return nil
	}
	c.recent.MoveToFront(entry)
	return entry.Value.(cachedFooter).footer
}

func (c *footerCache) put(identity Identity, f *footer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// With no modification time, a rewritten file could not be told from the old one.
	if identity.Modified == 0 || c.entries[identity] != nil || f.heapBytes > footerCacheBytes {
		return
	}
	c.entries[identity] = c.recent.PushFront(cachedFooter{identity, f})
	for c.bytes += f.heapBytes; c.bytes > footerCacheBytes; {
		oldest := c.recent.Remove(c.recent.Back()).(cachedFooter)
		delete(c.entries, oldest.identity)
		c.bytes -= oldest.footer.heapBytes
	}
}
