package parquet

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/memory"
)

const (
	// headerGuess covers a page header, unless that holds long statistics.
	headerGuess    = 128
	maxHeaderBytes = 16 << 20
	// Pages that are read in a row are fetched at least sequentialBytes at a time, but all the columns of a
	// row group read no more than groupReadAhead ahead.
	sequentialBytes = 64 << 10
	groupReadAhead  = 2 << 20
)

// A pager steps through the pages of a column chunk. It reads a page's body only on request.
type pager struct {
	file    *File
	account *memory.Account
	codec   codec
	header  format.PageHeader
	decoder messageDecoder
	// body and next are the offsets of the current page's body and of the page after it.
	body, next int64
	// limit is where reading ahead stops. Some old writers end a chunk after its declared size.
	limit       int64
	readAhead   int
	sequential  bool // whether the body of the page before was read
	bodyWasRead bool
	buffer      []byte
	buffered    int64 // the offset of buffer
}

// fetch returns the file's bytes from offset on: at least n, and up to ahead more if it must read.
func (p *pager) fetch(offset int64, n, ahead int) []byte {
	var held []byte
	if skip := offset - p.buffered; skip >= 0 && skip < int64(len(p.buffer)) {
		held = p.buffer[skip:]
	}
	if len(held) >= n {
		return held
	}
	p.file.checkRange(offset, int64(n))
	n = max(n, int(min(int64(n+ahead), p.limit-offset)))
	p.buffer = memory.Grow(p.account, p.buffer[:copy(p.buffer, held)], n)
	p.buffered = offset
	p.file.readAt(p.buffer[len(held):], offset+int64(len(held)))
	return p.buffer
}

// advance reads the next page's header.
func (p *pager) advance() {
	p.file.checkRange(p.next, 1)
	most := int(min(p.file.identity.Size-p.next, maxHeaderBytes))
	want := min(headerGuess, most)
	if p.next < p.limit {
		want = min(want, int(p.limit-p.next))
	}
	for {
		data := p.fetch(p.next, want, 0)
		p.header = format.PageHeader{}
		size, err := p.decoder.decode(data, &p.header)
		if err == nil {
			p.body = p.next + int64(size)
			break
		}
		if len(data) >= most {
			damaged("decoding the page header at offset %d: %w", p.next, err)
		}
		want = min(8*len(data), most)
	}
	p.file.checkRange(p.body, int64(p.header.CompressedPageSize))
	p.next = p.body + int64(p.header.CompressedPageSize)
	p.sequential, p.bodyWasRead = p.bodyWasRead, false
}

// decompress returns the current page's body, in buffer if it fits.
func (p *pager) decompress(buffer []byte) []byte {
	stored, size := int(p.header.CompressedPageSize), int(p.header.UncompressedPageSize)
	ahead := headerGuess
	if p.sequential {
		ahead = max(ahead, p.readAhead-stored)
	}
	src := p.fetch(p.body, stored, ahead)[:stored]
	p.bodyWasRead = true

	levels, codec := 0, p.codec
	if v2 := &p.header.DataPageHeaderV2.V; p.header.Type == format.DataPageV2 {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if v2.RepetitionLevelsByteLength < 0 || v2.DefinitionLevelsByteLength < 0 || levels > stored {
			damaged("the page at offset %d has levels longer than itself", p.body)
		}
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			codec = codecs[format.Uncompressed]
		}
	}
	if size < levels || size > stored*codec.maxRatio {
		damaged("the page at offset %d claims to expand from %d to %d bytes", p.body, stored, size)
	}
	buffer = memory.Resize(p.account, buffer, size+memory.Slack)[:size]
	copy(buffer, src[:levels])
	if size > levels {
		if err := codec.decode(buffer[levels:], src[levels:]); err != nil {
			damaged("decompressing the page at offset %d: %w", p.body, err)
		}
	}
	if stored > max(p.readAhead, headerGuess) {
		p.dropRead()
	}
	return buffer
}

// dropRead frees the stored form of the current page, so that the columns take turns with that memory.
func (p *pager) dropRead() {
	ahead := p.buffer[p.next-p.buffered:]
	kept := memory.Make[byte](p.account, len(ahead))
	copy(kept, ahead)
	memory.Free(p.account, p.buffer)
	p.buffer, p.buffered = kept, p.next
}
