package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gluten-go/gluten-go/native/format/snappy"
	"github.com/gluten-go/gluten-go/native/memory"
)

type codec struct {
	// decode fills dst exactly. Both slices are followed by memory.Slack.
	decode func(dst, src []byte) error
	// maxRatio is the most that the format can expand its input, and so bounds what a page may claim.
	maxRatio int
}

var codecs = map[format.CompressionCodec]codec{
	format.Uncompressed: {decodeNothing, 1},
	format.Snappy:       {snappy.Decode, 22},
	format.Gzip:         {decodeGzip, 1032},
	format.Zstd:         {decodeZstd, 1 << 15},
	format.Lz4Raw:       {decodeLZ4, 255},
	format.Lz4:          {decodeHadoopLZ4, 255},
}

var errDecodedSize = errors.New("it does not have the size that its header declares")

func checkSize(got, want int, err error) error {
	if err == nil && got != want {
		return errDecodedSize
	}
	return err
}

func decodeNothing(dst, src []byte) error { return checkSize(copy(dst, src), len(dst), nil) }

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func decodeGzip(dst, src []byte) error {
	reader := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(reader)
	if err := reader.Reset(bytes.NewReader(src)); err != nil {
		return err
	}
	if _, err := io.ReadFull(reader, dst); err != nil {
		return err
	}
	// The checksum is verified only on reaching the end.
	extra, err := io.CopyN(io.Discard, reader, 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return checkSize(int(extra), 0, err)
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func decodeZstd(dst, src []byte) error {
	decoder, err := zstdDecoder()
	if err != nil {
		return err
	}
	// Spare capacity lets the library use its faster loop.
	decoded, err := decoder.DecodeAll(src, dst[:0:min(cap(dst), len(dst)+memory.Slack)])
	if err == nil && len(decoded) == len(dst) && &decoded[0] != &dst[0] {
		copy(dst, decoded)
	}
	return checkSize(len(decoded), len(dst), err)
}

func decodeLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	return checkSize(n, len(dst), err)
}

// decodeHadoopLZ4 reads frames of a decoded length and then blocks, each after its own length.
func decodeHadoopLZ4(dst, src []byte) error {
	length := func(limit int) (int, error) {
		if len(src) < 4 || int(binary.BigEndian.Uint32(src)) > limit {
			return 0, errDecodedSize
		}
		n := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		return n, nil
	}
	for len(dst) > 0 {
		frame, err := length(len(dst))
		if err != nil {
			return err
		}
		for frame > 0 {
			size, err := length(len(src) - 4)
			if err != nil {
				return err
			}
			n, err := lz4.UncompressBlock(src[:size], dst[:frame])
			if err != nil {
				return err
			}
			dst, src, frame = dst[n:], src[size:], frame-n
		}
	}
	return nil
}
