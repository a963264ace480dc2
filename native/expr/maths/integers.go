package maths

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	eachByte = 0x0101010101010101
	// mostDigits is room for a sign, 64 binary digits and the rest of a word.
	mostDigits = 80
	alphabet   = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	bitmapBits = 32 << 10
)

var factorials = func() (all [21]int64) {
	all[0] = 1
	for n := 1; n < len(all); n++ {
		all[n] = all[n-1] * int64(n)
	}
	return all
}()

func factorial(c *expr.Call) {
	out := expr.Results[int64](c)
	for row, n := range expr.Values[int32](c, 0) {
		if out[row] = 0; uint(n) < uint(len(factorials)) {
			out[row] = factorials[n]
		} else {
			c.SetNull(row)
		}
	}
}

func binaryDigits(c *expr.Call) {
	arithmetic.Spell(c, expr.Values[uint64](c, 0), mostDigits, appendBinary)
}

func hexDigits(c *expr.Call) { arithmetic.Spell(c, expr.Values[uint64](c, 0), mostDigits, appendHex) }

func appendBinary(dst []byte, n uint64) []byte {
	count := bits.Len64(n | 1)
	end := len(dst) + count
	for n <<= 64 - count; len(dst) < end; n <<= 8 {
		// The product has the first byte's bits eight places apart.
		dst = binary.LittleEndian.AppendUint64(dst, (n>>56)*0x8040201008040201>>7&eachByte|'0'*eachByte)
	}
	return dst[:end]
}

func appendHex(dst []byte, n uint64) []byte {
	count := (bits.Len64(n|1) + 3) / 4
	end := len(dst) + count
	for n <<= 64 - 4*count; len(dst) < end; n <<= 32 {
		digits := n >> 32
		digits = (digits | digits<<16) & 0x0000FFFF0000FFFF
		digits = (digits | digits<<8) & 0x00FF00FF00FF00FF
		digits = (digits | digits<<4) & (0x0F * eachByte)
		letters := (digits + 6*eachByte) >> 4 & eachByte
		dst = binary.BigEndian.AppendUint64(dst, digits+'0'*eachByte+('A'-'9'-1)*letters)
	}
	return dst[:end]
}

func appendInBase(dst []byte, n, base uint64) []byte {
	switch base {
	case 2:
		return appendBinary(dst, n)
	case 10:
		return decimal.AppendUnsigned(dst, n)
	case 16:
		return appendHex(dst, n)
	}
	var digits [64]byte
	first := len(digits) - 1
	for ; n >= base; n, first = n/base, first-1 {
		digits[first] = alphabet[n%base]
	}
	digits[first] = alphabet[n]
	return append(dst, digits[first:]...)
}

var digitValues = func() (values [256]uint8) {
	kernel.Fill(values[:], math.MaxUint8)
	for value, digit := range []byte(alphabet) {
		values[digit], values[digit|0x20] = uint8(value), uint8(value)
	}
	return values
}()

// readInBase reads up to the first byte that is no digit. An overflow gives the greatest value.
func readInBase(digits []byte, base uint64) (n uint64, fits bool) {
	for _, digit := range digits {
		value := uint64(digitValues[digit])
		if value >= base {
			break
		}
		high, low := bits.Mul64(n, base)
		if n = low + value; high != 0 || n < low {
			return math.MaxUint64, false
		}
	}
	return n, true
}

// convertBase takes numbers as unsigned, unless the base to convert to is negative.
func convertBase(c *expr.Call) {
	views, froms, tos := expr.Values[vector.View](c, 0), expr.Values[int32](c, 1), expr.Values[int32](c, 2)
	texts, isANSI := expr.NewTexts(c), c.Options["ansiEnabled"] != "false"
	for row := range views {
		digits, from, to := bytes.Trim(views[row].Bytes(), " "), int(froms[row]), int(tos[row])
		base := max(to, -to)
		if len(digits) == 0 || min(from, base) < 2 || max(from, base) > len(alphabet) {
			c.SetNull(row)
			continue
		}
		negative := digits[0] == '-'
		n, fits := readInBase(digits[kernel.Bit(negative):], uint64(from))
		if !fits && isANSI {
			c.Defer(row)
		}
		room, ok := texts.Room(mostDigits)
		if !ok {
			return
		}
		switch isHuge := n > math.MaxInt64; {
		case to < 0 && isHuge:
			n, room = -n, append(room, '-')
		case to < 0 && negative:
			room = append(room, '-')
		case negative && isHuge:
			n = math.MaxUint64
		case negative:
			n = -n
		}
		texts.Keep(row, appendInBase(room, n, uint64(base)))
	}
}

// A bitmap's buckets count from 1 for positive numbers, and from 0 downwards for the others.

func bitmapBucket(c *expr.Call) {
	out := expr.Results[int64](c)
	for row, n := range expr.Values[int64](c, 0) {
		positive := int64(kernel.Bit(n > 0))
		out[row] = positive + (n-positive)/bitmapBits
	}
}

func bitmapPosition(c *expr.Call) {
	out := expr.Results[int64](c)
	for row, n := range expr.Values[int64](c, 0) {
		if out[row] = -n & (bitmapBits - 1); n > 0 {
			out[row] = (n - 1) & (bitmapBits - 1)
		}
	}
}

func bitmapCount(c *expr.Call) {
	views, out := expr.Values[vector.View](c, 0), expr.Results[int64](c)
	for row := range out {
		bitmap, count := views[row].Bytes(), 0
		for ; len(bitmap) >= 8; bitmap = bitmap[8:] {
			count += bits.OnesCount64(binary.LittleEndian.Uint64(bitmap))
		}
		for _, b := range bitmap {
			count += bits.OnesCount8(b)
		}
		out[row] = int64(count)
	}
}
