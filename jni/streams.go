package main

import (
	"io"
	"slices"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
)

// A resource is something that Java opened for the engine, and closes with the pipeline at the latest.
type resource struct {
	java   *upcalls
	handle int64
}

func (r resource) Close() error {
	_, err := r.java.closeResource.try(r.handle)
	return err
}

func writeAll(write method, bytes []byte, target ...int64) (written int, err error) {
	for part := range slices.Chunk(bytes, maxBufferBytes) {
		if _, err := write.tryWith(part, target...); err != nil {
			return written, err
		}
		written += len(part)
	}
	return written, nil
}

type stream struct{ resource }

func (s stream) Read(into []byte) (int, error) {
	if len(into) == 0 {
		return 0, nil
	}
	n, err := s.java.read.tryWith(into, s.handle)
	if n < 0 {
		return 0, io.EOF
	}
	return int(n), err
}

type file struct{ resource }

func (f file) ReadAt(into []byte, offset int64) (read int, err error) {
	for part := range slices.Chunk(into, maxBufferBytes) {
		n, err := f.java.readFile.tryWith(part, f.handle, offset+int64(read))
		read += max(int(n), 0)
		if err != nil {
			return read, err
		}
		if int(n) < len(part) {
			return read, io.EOF
		}
	}
	return read, nil
}

func (f file) Prefetch(ranges []host.Range) {
	_, err := f.java.prefetch.tryWith(memory.Cast[byte](ranges), f.handle)
	fault.Check(err)
}

type spillFile struct{ resource }

func (f spillFile) Write(bytes []byte) (int, error) {
	return writeAll(f.java.writeSpillFile, bytes, f.handle)
}

func (f spillFile) Open() io.ReadCloser {
	return stream{resource{f.java, f.java.openSpillFile.call(f.handle)}}
}

func (f spillFile) Remove() { fault.Check(f.Close()) }
