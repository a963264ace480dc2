// Package parquet owns the reading of Parquet files into vectors: footers, statistics, pages and codecs.
// It imports snappy, host, vector, kernel and memory, and takes message types and the rarer encodings from
// parquet-go.
//
// Open a File, Bind each wanted Field to a Column, and read a Column of a RowGroup with a Reader.
// A damaged file raises fault.UnreadableFile. What only Spark's reader reads exactly is ErrUnsupported.
package parquet

import (
	"errors"
	"fmt"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
)

// ErrUnsupported marks a file that may be sound, but whose rows or error only Spark's reader can give.
var ErrUnsupported = errors.New("left to Spark's reader")

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

var errLargeFooter = unsupported("its footer does not fit in off-heap memory")

// Identity tells one version of a file from all others.
type Identity struct {
	Path           string
	Size, Modified int64
}

// A File is an open Parquet file.
type File struct {
	// BytesRead counts the bytes taken from the source.
	BytesRead int64

	identity Identity
	source   host.File
	*footer
}

// Open reads a file's footer, unless it is cached, and charges it to account. Its only error is ErrUnsupported.
func Open(account *memory.Account, source host.File, identity Identity) (*File, error) {
	f := &File{identity: identity, source: source, footer: footers.get(identity)}
	if f.footer == nil {
		if f.guard(func() { f.footer = f.readFooter(account) }); f.footer == nil {
			return nil, errLargeFooter
		}
		footers.put(identity, f.footer)
	}
	if !account.Affords(int64(f.heapBytes)) {
		return nil, errLargeFooter
	}
	account.Charge(int64(f.heapBytes))
	if f.encrypted {
		return nil, unsupported("the file is encrypted")
	}
	return f, nil
}

// damage is what the decoders raise. They do not know the file's name, which guard adds.
type damage struct{ error }

func (d damage) Unwrap() error { return d.error }

func damaged(format string, args ...any) { fault.Raise(damage{fmt.Errorf(format, args...)}) }

// guard runs work that decodes the file. Libraries may panic on bad input, so a panic counts as damage too.
func (f *File) guard(work func()) {
	err := fault.Catch(work)
	if err == nil {
		return
	}
	_, isDamage := errors.AsType[damage](err)
	_, isPanic := errors.AsType[*fault.Panic](err)
	if isDamage || isPanic {
		err = &fault.Error{Code: fault.UnreadableFile, Subject: f.identity.Path, Cause: err}
	}
	fault.Raise(err)
}

func (f *File) checkRange(offset, length int64) {
	if offset < 0 || length < 0 || length > f.identity.Size || offset > f.identity.Size-length {
		damaged("%d bytes at offset %d lie outside the file's %d", length, offset, f.identity.Size)
	}
}

func (f *File) readAt(dst []byte, offset int64) {
	f.checkRange(offset, int64(len(dst)))
	if n, err := f.source.ReadAt(dst, offset); n < len(dst) {
		damaged("reading %d bytes at offset %d: %w", len(dst), offset, err)
	}
	f.BytesRead += int64(len(dst))
}

// maxMetadataBytes bounds a footer, an index or a page header, which are decoded on Go's heap.
const maxMetadataBytes = 256 << 20

func (f *File) readMetadata(offset, length int64) []byte {
	f.checkRange(offset, length)
	if length > maxMetadataBytes {
		damaged("%d bytes of metadata at offset %d", length, offset)
	}
	bytes := make([]byte, length)
	f.readAt(bytes, offset)
	return bytes
}
