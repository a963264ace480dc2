// Package replay owns the dump of a pipeline, and running it again with no JVM. It may import any engine
// package.
//
// A dump is a directory:
//
//	plan.substrait, settings.json
//	port-N.batches        a record per batch read from port N
//	port-N.bytes          the bytes read from it
//	port-N.written        the bytes written to it
//	expression-N.batches  a record per call of Catalyst expression N: its results, and which rows failed
//	file-HASH             a sparse copy of what was read from a Hadoop path, named by the path's SHA-256
//
// A record is a little-endian u64 size and that many bytes of blocks. Records keep the bounds of batches,
// on which the calls of expressions depend.
package replay

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	planName     = "plan.substrait"
	settingsName = "settings.json"
)

func batchesName(port int) string { return fmt.Sprintf("port-%d.batches", port) }

func bytesName(port int) string { return fmt.Sprintf("port-%d.bytes", port) }

func writtenName(port int) string { return fmt.Sprintf("port-%d.written", port) }

func expressionName(number int) string { return fmt.Sprintf("expression-%d.batches", number) }

func fileName(path string) string { return fmt.Sprintf("file-%x", sha256.Sum256([]byte(path))) }

var blockLimits = block.Limits{Rows: vector.MaxRows, Bytes: exec.BatchBytes}

func writeRecord(to io.Writer, scratch *memory.Account, batch *vector.Batch) {
	defer scratch.FreeAll()
	record := make([]byte, 8)
	block.NewEncoder(scratch, batch.Types(), blockLimits, 0).Encode(batch.Columns, 0, batch.Len,
		func(encoded []byte) { record = append(record, encoded...) })
	binary.LittleEndian.PutUint64(record, uint64(len(record)-8))
	_, err := to.Write(record)
	fault.Check(err)
}

// readRecord appends the next record to a table, or returns false at the end.
func readRecord(from io.Reader, scratch *memory.Account, into *vector.Table) bool {
	defer scratch.FreeAll()
	var size int64
	err := binary.Read(from, binary.LittleEndian, &size)
	if errors.Is(err, io.EOF) {
		return false
	}
	fault.Check(err)
	blocks := block.NewReader(scratch, into.Types(), io.LimitReader(from, size), blockLimits, 64<<10)
	for batch := blocks.Next(); batch != nil; batch = blocks.Next() {
		into.Append(batch, nil)
	}
	return true
}
