// Package digests owns the checksums and message digests of bytes. It imports expr.
package digests

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash/crc32"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Functions returns the family.
func Functions() []expr.Function {
	return []expr.Function{
		expr.Define("Md5", bindDigest(appendMD5), capability.Binary),
		expr.Define("Sha1", bindDigest(appendSHA1), capability.Binary),
		expr.Define("Sha2", expr.Always(sha2), capability.Binary, capability.Int32),
		expr.Define("Crc32", expr.Always(checksum), capability.Binary),
	}
}

// A digest appends the hexadecimal digest of a message, which takes at most maxDigits.
type digest func(room, message []byte) []byte

const maxDigits = 2 * sha512.Size

func appendMD5(room, message []byte) []byte {
	sum := md5.Sum(message)
	return kernel.AppendHex(room, sum[:], 'a')
}

func appendSHA1(room, message []byte) []byte {
	sum := sha1.Sum(message)
	return kernel.AppendHex(room, sum[:], 'a')
}

// appendSHA2 appends nothing for a number of bits that has no digest.
func appendSHA2(room, message []byte, bits int32) []byte {
	switch bits {
	case 224:
		sum := sha256.Sum224(message)
		return kernel.AppendHex(room, sum[:], 'a')
	case 0, 256:
		sum := sha256.Sum256(message)
		return kernel.AppendHex(room, sum[:], 'a')
	case 384:
		sum := sha512.Sum384(message)
		return kernel.AppendHex(room, sum[:], 'a')
	case 512:
		sum := sha512.Sum512(message)
		return kernel.AppendHex(room, sum[:], 'a')
	default:
		return room
	}
}

func bindDigest(appendDigest digest) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		messages, out := expr.Values[vector.View](c, 0), expr.NewTexts(c)
		for row := range messages {
			room, ok := out.Room(maxDigits)
			if !ok {
				return
			}
			out.Keep(row, appendDigest(room, messages[row].Bytes()))
		}
	})
}

func sha2(c *expr.Call) {
	messages, bits, out := expr.Values[vector.View](c, 0), expr.Values[int32](c, 1), expr.NewTexts(c)
	for row := range messages {
		room, ok := out.Room(maxDigits)
		if !ok {
			return
		}
		if out.Keep(row, appendSHA2(room, messages[row].Bytes(), bits[row])); out.Views[row].Len() == 0 {
			c.SetNull(row)
		}
	}
}

func checksum(c *expr.Call) {
	messages, out := expr.Values[vector.View](c, 0), expr.Results[int64](c)
	for row := range out {
		out[row] = int64(crc32.ChecksumIEEE(messages[row].Bytes()))
	}
}
