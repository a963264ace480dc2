package cast

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

var boolTexts = [2]vector.View{vector.CopyView(nil, []byte("false")), vector.CopyView(nil, []byte("true"))}

func boolToText(c *expr.Call) {
	out := expr.Results[vector.View](c)
	for row, value := range expr.Values[bool](c, 0) {
		out[row] = boolTexts[kernel.Bit(value)]
	}
}

func integerToBinary(c *expr.Call) {
	out, width := expr.Results[vector.View](c), c.Args[0].Type.Kind.Width()
	for row, value := range expr.Integers(c, 0) {
		bigEndian := bits.ReverseBytes64(uint64(value) << (64 - 8*width))
		out[row] = vector.View{Head: uint64(width) | bigEndian<<32, Tail: bigEndian >> 32}
	}
}

func bindDecimalToText(site *expr.Site) expr.Kernel {
	scale, isPlain := site.Args[0].Type.Scale, site.Options["useDecimalPlainString"] == "true"
	return func(c *expr.Call) {
		arithmetic.Spell(c, expr.WideDecimals(c, 0), number.MaxText, func(room []byte, value kernel.Int128) []byte {
			if isPlain {
				return number.AppendPlainDecimal(room, value, scale)
			}
			return number.AppendDecimal(room, value, scale)
		})
	}
}

func floatToText(c *expr.Call) {
	if c.Args[0].Type.Kind == vector.Float32 {
		arithmetic.Spell(c, expr.Values[float32](c, 0), number.MaxText, func(room []byte, value float32) []byte {
			text, _ := number.AppendFloat(room, value)
			return text
		})
		return
	}
	arithmetic.Spell(c, expr.Values[float64](c, 0), number.MaxText, func(room []byte, value float64) []byte {
		text, _ := number.AppendDouble(room, value)
		return text
	})
}

// trimControls is UTF8String.trimAll, which unlike String.trim also removes DEL.
func trimControls(text []byte) []byte {
	const del = 0x7F
	for len(text) > 0 && (text[0] <= ' ' || text[0] == del) {
		text = text[1:]
	}
	for len(text) > 0 && (text[len(text)-1] <= ' ' || text[len(text)-1] == del) {
		text = text[:len(text)-1]
	}
	return text
}

func textToBool(c *expr.Call) {
	views, out, mode := expr.Values[vector.View](c, 0), expr.Results[bool](c), arithmetic.ModeOf(c.Site)
	for row := range out {
		var lower [len("false")]byte
		text := trimControls(views[row].Bytes())
		if len(text) > len(lower) {
			text = nil
		}
		for i, letter := range text {
			lower[i] = letter | byte(kernel.Bit(letter-'A' < 26)<<5)
		}
		switch out[row] = false; string(lower[:len(text)]) {
		case "t", "true", "y", "yes", "1":
			out[row] = true
		case "f", "false", "n", "no", "0":
		default:
			mode.Reject(c, row)
		}
	}
}

func textToFloat(c *expr.Call) { textToFloating(c, number.ParseFloat) }

func textToDouble(c *expr.Call) { textToFloating(c, number.ParseDouble) }

func textToFloating[T float32 | float64](c *expr.Call, parse func([]byte) (T, number.Status)) {
	views, out, mode := expr.Values[vector.View](c, 0), expr.Results[T](c), arithmetic.ModeOf(c.Site)
	for row := range out {
		var status number.Status
		if out[row], status = parse(views[row].Bytes()); status == number.Undecided {
			c.Defer(row)
		} else if status == number.Invalid {
			special, ok := specialValue(number.Trim(views[row].Bytes()))
			if out[row] = T(special); !ok {
				mode.Reject(c, row)
			}
		}
	}
}

// specialValue reads the spellings that Spark adds to Java's.
func specialValue(text []byte) (float64, bool) {
	sign := 1
	switch {
	case len(text) == 0:
		return 0, false
	case bytes.EqualFold(text, []byte("nan")):
		return number.NaN(), true
	case text[0] == '-':
		sign, text = -1, text[1:]
	case text[0] == '+':
		text = text[1:]
	}
	return math.Inf(sign), bytes.EqualFold(text, []byte("inf")) || bytes.EqualFold(text, []byte("infinity"))
}

func textToDecimal(c *expr.Call) {
	views, out, rejected := expr.Values[vector.View](c, 0), expr.Scratch[kernel.Int128](c), expr.Scratch[bool](c)
	for row := range out {
		var status number.Status
		out[row], status = number.ParseDecimal(number.Trim(views[row].Bytes()), c.Type.Precision, c.Type.Scale)
		if rejected[row] = status == number.Invalid; status == number.Undecided {
			c.Defer(row)
		}
	}
	expr.SetDecimals(c, out)
	arithmetic.ModeOf(c.Site).RejectAll(c, rejected)
}
