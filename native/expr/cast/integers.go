package cast

import (
	"math/bits"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Most integers are short enough for a view to hold their text, which is then made or read in two words.

const (
	eachByte = 0x0101010101010101
	zeros    = '0' * eachByte
	wordUnit = 100_000_000
)

func integerToText(c *expr.Call) {
	values := expr.Integers(c, 0)
	if kernel.SignificantBits(values) >= decimal.BitsOfPower(vector.MaxInline-1) {
		arithmetic.Spell(c, values, number.MaxText, number.AppendInteger)
		return
	}
	out := expr.Results[vector.View](c)
	for row, value := range values[:len(out)] {
		negative := uint64(value) >> 63
		magnitude := uint64(max(value, -value))
		first, last := uint64(zeros), decimal.EightDigits(magnitude%wordUnit)
		if magnitude >= wordUnit {
			first = decimal.EightDigits(magnitude / wordUnit)
		}
		// Of the sixteen digits, drop the leading zeros, but for one that becomes the sign.
		dropped := uint64(bits.TrailingZeros64(first^zeros)) &^ 7
		if dropped == 64 {
			dropped += uint64(bits.TrailingZeros64(last^zeros|1<<56)) &^ 7
		}
		dropped -= 8 * negative
		low, high := first>>dropped|last<<(64-dropped)|last>>(dropped-64), last>>dropped
		low -= negative * ('0' - '-')
		out[row] = vector.View{Head: (16 - dropped/8) | low<<32, Tail: low>>32 | high<<32}
	}
}

func textToInteger(c *expr.Call) {
	views, out, rejected := expr.Values[vector.View](c, 0), expr.Scratch[int64](c), expr.Scratch[bool](c)
	mode, unused := arithmetic.ModeOf(c.Site), uint(64-8*c.Type.Kind.Width())&63
	for row := range out {
		value, ok := readInline(views[row])
		if !ok {
			value, ok = number.ParseInteger(trimControls(views[row].Bytes()), mode == arithmetic.Legacy)
		}
		out[row], rejected[row] = value, !ok || value<<unused>>unused != value
	}
	c.Out.AppendIntegers(out)
	mode.RejectAll(c, rejected)
}

// readInline reads a short string that has only digits, after perhaps a minus.
func readInline(view vector.View) (value int64, ok bool) {
	length := uint64(view.Len())
	low, high := view.Head>>32|view.Tail<<32, view.Tail>>32
	negative := uint64(kernel.Bit(byte(low) == '-'))
	low, high = (low+negative*('0'-'-'))^zeros, high^zeros
	// Move the digits to the end of sixteen. A shift by 64 or more, also one that has wrapped around, gives zero.
	lacking := 8 * (16 - length)
	first, last := low<<lacking, high<<lacking|low>>(64-lacking)|low<<(lacking-64)
	const beyondNine = (0x80 - 10) * eachByte
	ok = negative < length && length <= vector.MaxInline && (first|last|(first+beyondNine)|(last+beyondNine))&(0x80*eachByte) == 0
	return int64((gather(first)*wordUnit + gather(last) ^ -negative) + negative), ok
}

// gather returns the number that has a digit in each byte, the first one lowest.
func gather(digits uint64) uint64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	digits = digits * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return digits * (10_000<<32 + 1) >> 32
}
