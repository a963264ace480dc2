package block

import (
	"errors"
	"io"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// readAhead is how far the buffer may grow past the block that needs it.
	readAhead = 256 << 10
	// A buffer of more than keptBytes was for a huge row, and shrinks again.
	keptBytes = 8 << 20
)

// A Reader yields the rows of a stream as batches, merging small blocks. It raises fault.CorruptBlock on damage.
type Reader struct {
	// BytesRead counts what the source has given.
	BytesRead int64

	source  io.Reader
	limits  Limits
	decoder decoder
	table   *vector.Table
	emitted int
	buffer  []byte
	unread  []byte // the end of buffer's contents
	ended   bool
}

// NewReader returns a reader that asks its source for up to bufferSize bytes at a time, or for a whole block.
func NewReader(account *memory.Account, types []*vector.Type, source io.Reader, limits Limits, bufferSize int) *Reader {
	return &Reader{
		source: source, limits: limits, decoder: decoder{account: account},
		table: vector.NewTable(account, types), buffer: memory.Make[byte](account, max(bufferSize, headerSize)),
	}
}

// Next returns a batch that is valid until the next call, or nil at the end.
func (r *Reader) Next() *vector.Batch {
	if r.emitted == r.table.Len {
		r.table.Reset()
		r.emitted = 0
		if r.decodeBlocks(); r.table.Len == 0 {
			return nil
		}
	}
	return r.emit()
}

func (r *Reader) emit() *vector.Batch {
	from := r.emitted
	r.emitted = min(from+r.limits.Rows, r.table.Len)
	return r.table.Slice(from, r.emitted)
}

func (r *Reader) decodeBlocks() {
	for footprint := 0; r.table.Len < r.limits.Rows && r.fill(headerSize); {
		h := parseHeader(r.unread)
		footprint += h.footprint
		if r.table.Len > 0 && (r.table.Len+h.rows > r.limits.Rows || footprint > r.limits.Bytes) {
			return
		}
		r.appendBlock(r.table, h)
	}
}

func (r *Reader) appendBlock(table *vector.Table, h header) {
	r.fill(headerSize + h.size)
	r.decoder.appendBlock(table, h, r.unread[headerSize:][:h.size])
	r.unread = r.unread[headerSize+h.size:]
	if len(r.buffer) > keptBytes {
		smaller := memory.Make[byte](r.decoder.account, max(len(r.unread), readAhead))
		r.unread = smaller[:copy(smaller, r.unread)]
		memory.Free(r.decoder.account, r.buffer)
		r.buffer = smaller
	}
}

// fill makes n bytes unread, or returns false if the stream ends with none. The buffer grows only as
// bytes arrive, so a false size cannot make it large.
func (r *Reader) fill(n int) bool {
	if len(r.unread) >= n {
		return true
	}
	have := copy(r.buffer, r.unread)
	for have < n && !r.ended {
		if have == len(r.buffer) {
			r.buffer = memory.Reallocate(r.decoder.account, r.buffer, min(2*have, n+readAhead))
		}
		count, err := r.source.Read(r.buffer[have:])
		if r.ended = errors.Is(err, io.EOF); !r.ended {
			fault.Check(err)
		}
		have += count
		r.BytesRead += int64(count)
	}
	if r.unread = r.buffer[:have]; have > 0 && have < n {
		corrupt("the stream ends %d bytes short", n-have)
	}
	return have > 0
}
