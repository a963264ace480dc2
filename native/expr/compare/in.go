package compare

import (
	"math"
	"math/bits"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// fewIntegers is how many integers are cheaper to test one after another, in vectors, than to look up.
const fewIntegers = 8

func bindIn(site *expr.Site) expr.Kernel {
	var members []*expr.Node
	for _, member := range site.Args[1:] {
		if member.Value != nil {
			members = append(members, member)
		}
	}
	search, hasNull := bindSearch(site.Args[0].Type, members), len(members) < len(site.Args)-1
	return func(c *expr.Call) {
		found := expr.Results[bool](c)
		search(c, found)
		if hasNull {
			kernel.Not(c.Out.WritableNulls(), found)
		}
		if nulls := c.Encoded(0).Nulls; nulls != nil {
			kernel.Or(c.Out.WritableNulls(), c.Out.Nulls, nulls)
		}
	}
}

func bindSearch(t *vector.Type, members []*expr.Node) func(c *expr.Call, found []bool) {
	if t.IsInteger() && t.Kind != vector.Bool && len(members) <= fewIntegers {
		return func(c *expr.Call, found []bool) {
			equal := expr.Scratch[bool](c)
			clear(found)
			for _, member := range members {
				value, _ := integerLiteral(member)
				expr.InRange(c, equal, 0, value, value)
				kernel.Or(found, found, equal)
			}
		}
	}
	set := newSet(members)
	switch {
	case t.Kind.HasViews():
		return set.findTexts
	case t.Kind == vector.Float32:
		return func(c *expr.Call, found []bool) { findFloats(set, found, expr.Values[float32](c, 0)) }
	case t.Kind == vector.Float64:
		return func(c *expr.Call, found []bool) { findFloats(set, found, expr.Values[float64](c, 0)) }
	default:
		return func(c *expr.Call, found []bool) {
			for row, value := range expr.WideDecimals(c, 0) {
				found[row] = set.has(value)
			}
		}
	}
}

// A set holds values of any type as 128-bit keys. It is so sparse that the first probe nearly always decides.
type set struct {
	keys  []kernel.Int128
	taken []bool
	shift int
	// longTexts are those whose key has only their length and first bytes.
	longTexts map[string]bool
}

func newSet(members []*expr.Node) *set {
	size := bits.Len(uint(len(members))) + 2
	s := &set{
		keys: make([]kernel.Int128, 1<<size), taken: make([]bool, 1<<size), shift: 64 - size, longTexts: map[string]bool{},
	}
	for _, member := range members {
		key := s.keyOf(member.Value)
		slot := s.find(key)
		s.keys[slot], s.taken[slot] = key, true
	}
	return s
}

func (s *set) keyOf(value any) kernel.Int128 {
	switch value := value.(type) {
	case bool:
		return kernel.Widen(int64(kernel.Bit(value)))
	case int64:
		return kernel.Widen(value)
	case float64:
		return floatKey(value)
	case string:
		view := vector.CopyView(nil, []byte(value[:min(len(value), vector.MaxInline)]))
		if len(value) > vector.MaxInline {
			s.longTexts[value] = true
			view.Head += uint64(len(value) - vector.MaxInline)
		}
		return textKey(view)
	default:
		return value.(kernel.Int128)
	}
}

func floatKey(value float64) kernel.Int128 {
	if math.IsNaN(value) {
		value = math.NaN()
	}
	// Adding zero turns -0.0 into 0.0.
	return kernel.Int128{Lo: math.Float64bits(value + 0)}
}

func textKey(view vector.View) kernel.Int128 {
	return kernel.Int128{Lo: view.Head, Hi: int64(view.Tail) * int64(kernel.Bit(view.IsInline()))}
}

// find returns the slot that has the key, or the free one where it belongs.
func (s *set) find(key kernel.Int128) int {
	const golden = 0x9E3779B97F4A7C15
	slot := int((key.Lo ^ bits.RotateLeft64(uint64(key.Hi)*golden, 29)) * golden >> s.shift)
	for s.taken[slot] && s.keys[slot] != key {
		slot = (slot + 1) & (len(s.keys) - 1)
	}
	return slot
}

func (s *set) has(key kernel.Int128) bool { return s.taken[s.find(key)] }

func (s *set) findTexts(c *expr.Call, found []bool) {
	views := expr.Values[vector.View](c, 0)
	for row, view := range views {
		found[row] = s.has(textKey(view))
		if !view.IsInline() && found[row] {
			found[row] = s.longTexts[string(views[row].Bytes())]
		}
	}
}

func findFloats[T float32 | float64](s *set, found []bool, values []T) {
	for row, value := range values {
		found[row] = s.has(floatKey(float64(value)))
	}
}
