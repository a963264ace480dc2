package kernel

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// These are XXH64, with shortcuts for the little-endian bytes of an integer.

const (
	xxPrime1 = 0x9E3779B185EBCA87
	xxPrime2 = 0xC2B2AE3D27D4EB4F
	xxPrime3 = 0x165667B19E3779F9
	xxPrime4 = 0x85EBCA77C2B2AE63
	xxPrime5 = 0x27D4EB2F165667C5
)

func xxAvalanche(hash uint64) int64 {
	hash = (hash ^ hash>>33) * xxPrime2
	hash = (hash ^ hash>>29) * xxPrime3
	return int64(hash ^ hash>>32)
}

// XXHashInt32 hashes four bytes.
func XXHashInt32(seed int64, value int32) int64 {
	return xxAvalanche(bits.RotateLeft64((uint64(seed)+xxPrime5+4)^uint64(uint32(value))*xxPrime1, 23)*xxPrime2 + xxPrime3)
}

// XXHashInt64 hashes eight bytes.
func XXHashInt64(seed, value int64) int64 {
	lane := bits.RotateLeft64(uint64(value)*xxPrime2, 31) * xxPrime1
	return xxAvalanche(bits.RotateLeft64((uint64(seed)+xxPrime5+8)^lane, 27)*xxPrime1 + xxPrime4)
}

// XXHashBytes hashes any number of bytes.
func XXHashBytes(seed int64, b []byte) int64 {
	var digest xxhash.Digest
	digest.ResetWithSeed(uint64(seed))
	_, _ = digest.Write(b) // It never fails.
	return int64(digest.Sum64())
}

// XXHashInt32s sets hashes[i] = XXHashInt32(hashes[i], values[i]).
func XXHashInt32s(hashes []int64, values []int32) {
	for i, value := range values[:len(hashes)] {
		hashes[i] = XXHashInt32(hashes[i], value)
	}
}

// XXHashInt64s sets hashes[i] = XXHashInt64(hashes[i], values[i]).
func XXHashInt64s(hashes, values []int64) {
	for i, value := range values[:len(hashes)] {
		hashes[i] = XXHashInt64(hashes[i], value)
	}
}
