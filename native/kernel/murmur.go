package kernel

import (
	"encoding/binary"
	"math/bits"
)

// These are Spark's Murmur3_x86_32, in which a hash is the seed of the next value's.

func murmurMix(hash, word uint32) uint32 {
	return bits.RotateLeft32(hash^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
}

func murmurFinish(hash, length uint32) int32 {
	hash ^= length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}

// MurmurInt32 is Spark's hashInt.
func MurmurInt32(seed, value int32) int32 {
	return murmurFinish(murmurMix(uint32(seed), uint32(value)), 4)
}

// MurmurInt64 is Spark's hashLong.
func MurmurInt64(seed int32, value int64) int32 {
	return murmurFinish(murmurMix(murmurMix(uint32(seed), uint32(value)), uint32(value>>32)), 8)
}

// MurmurBytes is Spark's hashUnsafeBytes, which unlike the standard mixes each last byte as a signed word.
func MurmurBytes(seed int32, b []byte) int32 {
	hash, length := uint32(seed), uint32(len(b))
	for ; len(b) >= 4; b = b[4:] {
		hash = murmurMix(hash, binary.LittleEndian.Uint32(b))
	}
	for _, last := range b {
		hash = murmurMix(hash, uint32(int8(last)))
	}
	return murmurFinish(hash, length)
}

// MurmurInt32s sets hashes[i] = MurmurInt32(hashes[i], values[i]).
func MurmurInt32s(hashes, values []int32) {
	values = values[:len(hashes)]
	for i := murmurVectors(hashes, values); i < len(hashes); i++ {
		hashes[i] = MurmurInt32(hashes[i], values[i])
	}
}

// MurmurInt64s sets hashes[i] = MurmurInt64(hashes[i], values[i]).
func MurmurInt64s(hashes []int32, values []int64) {
	values = values[:len(hashes)]
	for i := murmurVectors(hashes, values); i < len(hashes); i++ {
		hashes[i] = MurmurInt64(hashes[i], values[i])
	}
}

// PositiveModulo replaces each value with its remainder from 0 to divisor-1, with no division.
func PositiveModulo(values []int32, divisor int32) {
	d := uint64(divisor)
	// The fraction of value/divisor, in 64 bits, times the divisor is exact for values of 33 bits (Lemire
	// et al., "Faster remainder by direct computation"). A multiple of the divisor makes them positive.
	reciprocal := ^uint64(0)/d + 1
	lift := (1<<31 + d - 1) / d * d * reciprocal
	for i, value := range values {
		remainder, _ := bits.Mul64(uint64(value)*reciprocal+lift, d)
		values[i] = int32(remainder)
	}
}
