package variant

import (
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/format/number"
)

// AppendJSON appends a value as Spark spells it, or returns false if that is undecided.
func (v *Variant) AppendJSON(b *json.Buffer, position int) bool { return v.appendJSON(b, position, 0) }

func (v *Variant) appendJSON(b *json.Buffer, position, depth int) bool {
	b.Reserve(number.MaxText)
	switch kind, data := v.At(position); kind {
	case Null:
		b.AppendWord("null")
	case True:
		b.AppendWord("true")
	case False:
		b.AppendWord("false")
	case Integer:
		b.Bytes = number.AppendInteger(b.Bytes, data.Integer())
	case Double, Float:
		return b.AppendFloat(data.Float(), 8*len(data))
	case Decimal:
		return appendDecimal(b, data)
	case String:
		b.Quote(data)
		return v.IsText(data)
	case Binary:
		b.QuoteBinary(data)
	case Object, Array:
		return v.appendContents(b, kind, position, depth)
	default:
		return false
	}
	return true
}

// appendDecimal leaves out the zeros that end a fraction.
func appendDecimal(b *json.Buffer, data Bytes) bool {
	unscaled, scale, ok := data.Decimal()
	if !ok {
		return false
	}
	text := number.AppendPlainDecimal(b.Bytes, unscaled, scale)
	for ; scale > 0 && text[len(text)-1] == '0'; scale-- {
		text = text[:len(text)-1]
	}
	if text[len(text)-1] == '.' {
		text = text[:len(text)-1]
	}
	b.Bytes = text
	return true
}

func (v *Variant) appendContents(b *json.Buffer, kind Kind, position, depth int) bool {
	contents, ok := v.Contents(position)
	if !ok || depth == maxDepth {
		return false
	}
	b.Put("{["[kind-Object])
	for i := range contents.Len {
		if i > 0 {
			b.Put(',')
		}
		if kind == Object {
			name, ok := v.Name(&contents, i)
			if !ok || !v.IsText(name) {
				return false
			}
			b.Quote(name)
			b.Put(':')
		}
		// Offsets that share a value can make a small variant's text huge.
		if !v.appendJSON(b, v.Position(&contents, i), depth+1) || len(b.Bytes) > 2*maxSize {
			return false
		}
	}
	b.Put("}]"[kind-Object])
	return true
}
