// Package host owns the interfaces through which the engine reaches the JVM. It imports memory and vector.
//
// The JVM gives each pipeline a numbered list of ports, and the plan names the port of each input and
// output. Every method runs on the thread that called into the engine. A Java exception comes back as an
// error, or is raised, and must reach the caller of the pipeline unchanged or wrapped with %w.
package host

import (
	"io"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Host is the JVM, as one pipeline sees it.
type Host interface {
	// ReadBatch appends the port's next batch to the empty table, or returns false at the end.
	ReadBatch(port int, into *vector.Table) bool
	// Reader returns the port's bytes. Read fills as much as it can in one call.
	Reader(port int) io.Reader
	// Write hands the port the next bytes of a partition. Partitions come in ascending order.
	Write(port, partition int, bytes []byte)
	// OpenFile opens a path through the Hadoop file systems of the port.
	OpenFile(port int, path string) File
	// Evaluate runs one of the plan's Catalyst expressions on the first rows of args, and appends the results to
	// the empty builder. It takes all rows, unless they or their results are large. A row that throws is null,
	// with the exception in the builder's Failures.
	Evaluate(expression int, args *vector.Batch, into *vector.Builder)
	// CreateSpillFile returns an empty file in Spark's local directories.
	CreateSpillFile() SpillFile
	// Share returns what the executor has built under key from the port's broadcast, calling build once if
	// there is none. The value stays valid until the pipeline closes, and goes with the account that build
	// was given. If storage memory is refused, Share returns nil and the port can be read again.
	Share(port int, key string, build func(*memory.Account) any) any
}

// File is a file opened through Hadoop.
type File interface {
	io.ReaderAt
	io.Closer
	// Prefetch announces the ranges that will be read next, in order, so that they can be read ahead.
	Prefetch(ranges []Range)
}

// Range is a part of a file.
type Range struct{ Offset, Length int64 }

// SpillFile is written once, and then read from its start any number of times. It may be encrypted, so it
// cannot seek. The task's end removes it if Remove has not.
type SpillFile interface {
	io.Writer
	// Open ends the writing.
	Open() io.ReadCloser
	Remove()
}
