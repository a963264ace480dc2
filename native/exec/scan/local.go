package scan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/host"
)

// Beside each file that it writes, Hadoop's local file system keeps a hidden one:
//
//	| "crc\0" | bytes per block, u32 | CRC-32 of each block, u32 ... |   all big-endian
//
// Spark verifies whatever it reads against that, unless it is missing or has another header.
const (
	checksumMagic      = "crc\x00"
	checksumHeaderSize = 8
	maxChecksumBlock   = 16 << 20
)

type localFile struct{ *os.File }

func (localFile) Prefetch([]host.Range) {}

// A checkedFile verifies each block that a read touches.
type checkedFile struct {
	localFile
	size, block int64
	checksums   *os.File
	// edge has the bytes that round a read out to whole blocks, and sums their checksums.
	edge, sums []byte
}

func openLocal(path string, verify bool) (host.File, parquet.Identity, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, parquet.Identity{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, parquet.Identity{}, errors.Join(err, file.Close())
	}
	identity := parquet.Identity{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if verify {
		if checksums, block := openChecksums(path); checksums != nil {
			return &checkedFile{localFile: localFile{file}, size: info.Size(), block: block, checksums: checksums}, identity, nil
		}
	}
	return localFile{file}, identity, nil
}

func openChecksums(path string) (checksums *os.File, block int64) {
	checksums, err := os.Open(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".crc"))
	if err != nil {
		return nil, 0
	}
	var header [checksumHeaderSize]byte
	_, err = checksums.ReadAt(header[:], 0)
	block = int64(binary.BigEndian.Uint32(header[4:]))
	if err != nil || string(header[:4]) != checksumMagic || block == 0 || block > maxChecksumBlock {
		_ = checksums.Close() // It was only read.
		return nil, 0
	}
	return checksums, block
}

func (f *checkedFile) Close() error { return errors.Join(f.checksums.Close(), f.File.Close()) }

func (f *checkedFile) ReadAt(dst []byte, offset int64) (int, error) {
	end := offset + int64(len(dst))
	if end > f.size {
		return 0, io.ErrUnexpectedEOF
	}
	first, last := offset/f.block, (end+f.block-1)/f.block
	head, tail := offset-first*f.block, min(last*f.block, f.size)-end
	f.edge = slices.Grow(f.edge[:0], int(head+tail))[:head+tail]
	parts := [][]byte{f.edge[:head], dst, f.edge[head:]}
	if err := readFully(f.File, parts, first*f.block); err != nil {
		return 0, err
	}
	f.sums = slices.Grow(f.sums[:0], int(4*(last-first)))[:4*(last-first)]
	if _, err := f.checksums.ReadAt(f.sums, checksumHeaderSize+4*first); err != nil {
		return 0, fmt.Errorf("checksum error: reading %s: %w", f.checksums.Name(), err)
	}
	if good := f.verify(parts); good < last-first {
		return 0, fmt.Errorf("checksum error at offset %d, by %s", (first+good)*f.block, f.checksums.Name())
	}
	return len(dst), nil
}

// verify returns how many blocks at the start of the joined parts match f.sums.
func (f *checkedFile) verify(parts [][]byte) (good int64) {
	var sum uint32
	var filled int64
	matches := func() bool { return sum == binary.BigEndian.Uint32(f.sums[4*good:]) }
	for _, part := range parts {
		for len(part) > 0 {
			n := min(f.block-filled, int64(len(part)))
			sum, part = crc32.Update(sum, crc32.IEEETable, part[:n]), part[n:]
			if filled += n; filled < f.block {
				continue
			}
			if !matches() {
				return good
			}
			good, sum, filled = good+1, 0, 0
		}
	}
	if filled > 0 && matches() {
		good++
	}
	return good
}

// readFully fills the parts, one after another, with one system call if it can.
func readFully(file *os.File, parts [][]byte, offset int64) error {
	done, _ := unix.Preadv(int(file.Fd()), parts, offset) // An error shows again below, unless it was passing.
	done = max(done, 0)
	for _, part := range parts {
		if filled := min(done, len(part)); filled < len(part) {
			if _, err := file.ReadAt(part[filled:], offset+int64(filled)); err != nil {
				return err
			}
		}
		done, offset = max(done-len(part), 0), offset+int64(len(part))
	}
	return nil
}
