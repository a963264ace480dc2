package shuffle

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/spill"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
)

// A run is blocks in the order of their partitions, in memory or in a file, each after a label:
//
//	| partition u32 | size u32 | their exclusive or, inverted | block |
//
// A block's own checksum would not notice that it had strayed to another partition.
const labelSize = 12

const (
	smallestChunk  = 16 << 10
	largestChunk   = 1 << 20
	fileBufferSize = 32 << 10
	// exhausted is the partition of a cursor at its end.
	exhausted = math.MaxInt32
)

// A sink takes blocks in ascending order of partition. Each is valid only during the call.
type sink func(partition int, block []byte)

// A cursor walks a run. take returns the current block, valid until the next take of any cursor.
type cursor interface {
	partition() int
	take() []byte
}

// merge hands on the blocks of all runs by partition, and within one in the order of the runs.
func merge(env *exec.Env, runs []cursor, to sink) {
	heads := make([]int, len(runs))
	for i, run := range runs {
		heads[i] = run.partition()
	}
	for partition := 0; partition != exhausted; {
		env.CheckCancelled()
		next := exhausted
		for i, run := range runs {
			for ; heads[i] == partition; heads[i] = run.partition() {
				to(partition, run.take())
			}
			next = min(next, heads[i])
		}
		partition = next
	}
}

func putLabel(b []byte, partition, size int) {
	binary.LittleEndian.PutUint32(b, uint32(partition))
	binary.LittleEndian.PutUint32(b[4:], uint32(size))
	binary.LittleEndian.PutUint32(b[8:], ^uint32(partition^size))
}

func parseLabel(b []byte) (partition, size int) {
	partition, size = int(binary.LittleEndian.Uint32(b)), int(binary.LittleEndian.Uint32(b[4:]))
	if binary.LittleEndian.Uint32(b[8:]) != ^uint32(partition^size) {
		spill.Damaged(errors.New("a block's label does not match"))
	}
	return partition, size
}

// memoryRuns holds runs end to end in shared chunks, so that its Go objects do not grow with the blocks.
type memoryRuns struct {
	account *memory.Account
	runs    []*memoryRun
	free    []byte // the rest of the last chunk
}

type memoryRun struct{ pieces [][]byte }

func (m *memoryRuns) chunkSize() int {
	return min(max(int(m.account.Used())/4, smallestChunk), largestChunk)
}

// add starts a run and returns its sink.
func (m *memoryRuns) add() sink {
	run := &memoryRun{}
	m.runs = append(m.runs, run)
	return func(partition int, block []byte) {
		size, fresh := labelSize+len(block), len(run.pieces) == 0
		if size > len(m.free) {
			m.free, fresh = memory.Make[byte](m.account, max(size, m.chunkSize())), true
		}
		if fresh {
			run.pieces = append(run.pieces, m.free[:0])
		}
		putLabel(m.free, partition, len(block))
		copy(m.free[labelSize:], block)
		piece := &run.pieces[len(run.pieces)-1]
		*piece, m.free = (*piece)[:len(*piece)+size], m.free[size:]
	}
}

func (m *memoryRuns) cursors() (cursors []cursor) {
	for _, run := range m.runs {
		cursors = append(cursors, run)
	}
	return cursors
}

func (m *memoryRuns) reset() {
	m.account.FreeAll()
	m.runs, m.free = nil, nil
}

func (r *memoryRun) partition() int {
	if len(r.pieces) == 0 {
		return exhausted
	}
	partition, _ := parseLabel(r.pieces[0])
	return partition
}

func (r *memoryRun) take() []byte {
	piece := r.pieces[0]
	_, size := parseLabel(piece)
	if r.pieces[0] = piece[labelSize+size:]; len(r.pieces[0]) == 0 {
		r.pieces = r.pieces[1:]
	}
	return piece[labelSize:][:size]
}

// A fileRun is a spilled run. Its level counts the merges behind it.
type fileRun struct {
	file   host.SpillFile
	blocks int
	level  int
}

// writeFileRun stores what fill hands to its sink.
func writeFileRun(env *exec.Env, level int, fill func(sink)) fileRun {
	run := fileRun{file: env.Host.CreateSpillFile(), level: level}
	out := bufio.NewWriterSize(run.file, fileBufferSize)
	var label [labelSize]byte
	fill(func(partition int, block []byte) {
		putLabel(label[:], partition, len(block))
		_, _ = out.Write(label[:]) // The writer keeps its first error.
		_, err := out.Write(block)
		fault.Check(err)
		run.blocks++
		env.Node[exec.SpilledBytes] += int64(labelSize + len(block))
	})
	fault.Check(out.Flush())
	return run
}

// mergeFiles merges files and then later runs, and removes the files.
func mergeFiles(env *exec.Env, files []fileRun, later []cursor, to sink) {
	scratch := &blockScratch{account: env.Memory.Child()}
	defer scratch.account.Close()
	scratch.account.Charge(int64(len(files)) * fileBufferSize)
	var cursors []cursor
	for _, run := range files {
		stream := run.file.Open()
		defer run.file.Remove()
		defer stream.Close()
		cursors = append(cursors, &fileCursor{in: bufio.NewReaderSize(stream, fileBufferSize), left: run.blocks, scratch: scratch})
	}
	spill.Reading(func() { merge(env, append(cursors, later...), to) })
}

type blockScratch struct {
	account *memory.Account
	bytes   []byte
}

type fileCursor struct {
	in      *bufio.Reader
	left    int
	scratch *blockScratch
}

func (c *fileCursor) label() (partition, size int) {
	label, err := c.in.Peek(labelSize)
	checkSpillRead(err)
	return parseLabel(label)
}

func (c *fileCursor) partition() int {
	if c.left == 0 {
		return exhausted
	}
	partition, _ := c.label()
	return partition
}

func (c *fileCursor) take() []byte {
	_, size := c.label()
	c.left--
	c.scratch.bytes = memory.Resize(c.scratch.account, c.scratch.bytes, labelSize+size)
	_, err := io.ReadFull(c.in, c.scratch.bytes)
	checkSpillRead(err)
	block.Verify(c.scratch.bytes[labelSize:])
	return c.scratch.bytes[labelSize:]
}

func checkSpillRead(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		spill.Damaged(errors.New("it ends before its last block"))
	}
	fault.Check(err)
}
