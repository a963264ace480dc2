// Package snappy owns the decoding of Snappy blocks, which is most of the cost of a plain Parquet column.
// It imports kernel. The portable decoder is klauspost's.
package snappy

import (
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/snappy"

	"github.com/gluten-go/gluten-go/native/kernel"
)

// ErrCorrupt is a block that is not Snappy, or that does not decode to the expected length.
var ErrCorrupt = errors.New("corrupt Snappy block")

// Decode fills dst from a block of exactly that decoded length. It may read memory.Slack bytes past src,
// and overwrite as many past dst.
func Decode(dst, src []byte) error {
	length, header := binary.Uvarint(src)
	if header <= 0 || header > binary.MaxVarintLen32 || length != uint64(len(dst)) {
		return ErrCorrupt
	}
	if kernel.Active() >= kernel.AVX2 {
		return decodeElements(dst, src[header:])
	}
	if _, err := snappy.DecodeStrict(dst, src); err != nil {
		return ErrCorrupt
	}
	return nil
}
