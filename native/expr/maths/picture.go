package maths

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A picture is a format of to_char and to_number, such as S$999,999.99.
type picture struct {
	// A sign is "S", "MI", empty, or at the end "PR".
	firstSign, lastSign string
	hasDollar, hasPoint bool
	groups              []digitGroup
	digits, places      int
}

// A digitGroup is what stands between commas. One that starts with 0 is padded, and must be read in full.
type digitGroup struct {
	size     int
	isPadded bool
}

var pictureSyntax = regexp.MustCompile(`^(S|MI)?(\$)?([09]+(?:[,G][09]+)*)?([.D])?([09]*)(S|MI|PR)?$`)

// pictureOf returns nil for a null format, or one of over 38 digits. Spark has refused invalid ones.
func pictureOf(format any) *picture {
	text, _ := format.(string)
	parts := pictureSyntax.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return nil
	}
	p := &picture{firstSign: parts[1], hasDollar: parts[2] != "", hasPoint: parts[4] != "", places: len(parts[5]), lastSign: parts[6]}
	for _, group := range strings.FieldsFunc(parts[3], func(r rune) bool { return r == ',' || r == 'G' }) {
		p.groups, p.digits = append(p.groups, digitGroup{len(group), group[0] == '0'}), p.digits+len(group)
	}
	if p.digits+p.places == 0 || p.digits+p.places > decimal.MaxPrecision {
		return nil
	}
	return p
}

func bindToCharacter(site *expr.Site) expr.Kernel {
	p, scale := pictureOf(site.Args[1].Value), site.Args[0].Type.Scale
	if p == nil {
		return nil
	}
	return func(c *expr.Call) {
		arithmetic.Spell(c, expr.WideDecimals(c, 0), 2*number.MaxText, func(room []byte, value kernel.Int128) []byte {
			return p.write(room, value, scale)
		})
	}
}

// write fills an empty buffer. A value that does not fit has # for every digit.
func (p *picture) write(text []byte, value kernel.Int128, scale int) []byte {
	const overflow = "######################################"
	var buffer [128]byte
	whole, fraction := splitDigits(buffer[:0], value, -scale, 0)
	if fraction = bytes.TrimRight(fraction, "0"); len(whole) > p.digits || len(fraction) > p.places {
		all := append(buffer[:0], overflow...)
		whole, fraction = all[:p.digits], all[:p.places]
	}
	negative := value.Hi < 0
	if p.lastSign == "PR" && negative {
		text = append(text, '<')
	}
	text = appendSign(text, p.firstSign, negative)
	// Signs stay next to the digits, unless a dollar stands between.
	signs := len(bytes.TrimLeft(text, " "))
	if p.hasDollar {
		text, signs = append(text, '$'), 0
	}
	text = p.appendWhole(text, whole, signs)
	if p.hasPoint {
		if len(text) > 0 && text[len(text)-1] == ' ' {
			text[len(text)-1] = '0'
		}
		if p.places == 0 {
			text = append(text, ' ')
		} else {
			text = appendZeros(append(append(text, '.'), fraction...), p.places-len(fraction))
		}
	}
	return appendSign(text, p.lastSign, negative)
}

// appendWhole puts its spaces before so many signs at the end of text, as long as no digit follows those.
func (p *picture) appendWhole(text, whole []byte, signs int) []byte {
	missing, afterDigit := p.digits-len(whole), false
	space := func() {
		text, afterDigit = append(text, ' '), false
		for i := len(text) - 1; i >= len(text)-signs; i-- {
			text[i-1], text[i] = ' ', text[i-1]
		}
	}
	for i, group := range p.groups {
		if i > 0 && afterDigit {
			text = append(text, ',')
		} else if i > 0 {
			space()
		}
		for range group.size {
			switch missing--; {
			case missing < 0:
				text, afterDigit, signs, whole = append(text, whole[0]), whole[0] != '#', 0, whole[1:]
			case group.isPadded:
				text, afterDigit, signs = append(text, '0'), true, 0
			default:
				space()
			}
		}
	}
	return text
}

// appendSign puts a sign before the spaces at the end of text.
func appendSign(text []byte, style string, negative bool) []byte {
	var sign byte
	switch {
	case style == "":
		return text
	case style == "PR" && negative:
		sign = '>'
	case style == "PR":
		return append(text, "  "...)
	case negative:
		sign = '-'
	case style == "S":
		sign = '+'
	default:
		return append(text, ' ')
	}
	end := len(bytes.TrimRight(text, " "))
	text = append(text, ' ')
	text[end] = sign
	return text
}

func bindToNumber(mode arithmetic.Mode) func(*expr.Site) expr.Kernel {
	return func(site *expr.Site) expr.Kernel {
		p := pictureOf(site.Args[1].Value)
		if p == nil {
			return nil
		}
		return func(c *expr.Call) {
			views, out, rejected := expr.Values[vector.View](c, 0), expr.Scratch[kernel.Int128](c), expr.Scratch[bool](c)
			for row := range out {
				var status number.Status
				out[row], status = p.read(views[row].Bytes())
				if rejected[row] = status == number.Invalid; status == number.Undecided {
					c.Defer(row)
				}
			}
			expr.SetDecimals(c, out)
			mode.RejectAll(c, rejected)
		}
	}
}

// A reading is the progress through one string.
type reading struct {
	rest     []byte
	value    kernel.Int128
	digits   int
	negative bool
}

func (r *reading) takes(character byte) bool {
	if len(r.rest) == 0 || r.rest[0] != character {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *reading) sign(style string) {
	if (style == "S" && !r.takes('+') || style == "MI") && r.takes('-') {
		r.negative = !r.negative
	}
}

// run takes digits, skipping white space, and returns how many. Too many leave the value arbitrary.
func (r *reading) run() (count int) {
	for ; len(r.rest) > 0; r.rest = r.rest[1:] {
		if c := r.rest[0]; c-'0' <= 9 {
			r.value, count = decimal.PushDigit(r.value, uint64(c-'0')), count+1
		} else if c-'\t' > '\r'-'\t' && c-0x1C > ' '-0x1C {
			break
		}
	}
	r.digits += count
	return count
}

// whole reports whether the runs between commas fit the groups, counted from the right.
func (r *reading) whole(groups []digitGroup) bool {
	var sizes [decimal.MaxPrecision]int
	count := 0
	for more := len(groups) > 0; more; more = r.takes(',') {
		if count == len(groups) {
			return false
		}
		sizes[count], count = r.run(), count+1
	}
	for i, group := range groups {
		size := 0
		if at := i - (len(groups) - count); at >= 0 {
			size = sizes[at]
		}
		if size > group.size || group.isPadded && size < group.size {
			return false
		}
	}
	return true
}

func (p *picture) read(text []byte) (kernel.Int128, number.Status) {
	r := reading{rest: text}
	isBracketed := p.lastSign == "PR" && r.takes('<')
	r.sign(p.firstSign)
	matches := (!p.hasDollar || r.takes('$')) && r.whole(p.groups)
	hasPoint, places := p.hasPoint && r.takes('.'), 0
	if p.places > 0 {
		places = r.run()
	}
	r.sign(p.lastSign)
	matches = matches && (!isBracketed || r.takes('>')) && len(r.rest) == 0 && r.digits > 0 && places <= p.places
	switch {
	// Where a format starts at its point, Spark takes digits with no point as whole, and may overflow.
	case matches && !hasPoint && places > 0, !matches && utf8.RuneCount(text) != len(text):
		return kernel.Int128{}, number.Undecided
	case !matches:
		return kernel.Int128{}, number.Invalid
	case r.negative != isBracketed:
		r.value = r.value.Neg()
	}
	value, _ := decimal.Rescale(r.value, p.places-places, decimal.MaxPrecision)
	return value, number.Valid
}
