package nested

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

func setFunctions() []expr.Function {
	const compared = capability.Compared
	return []expr.Function{
		expr.Define("ArrayDistinct", expr.Always(func(c *expr.Call) { giveDistinct(c, listsOf(c, 0)) }), compared),
		expr.Define("ArrayUnion", expr.Always(union), compared, compared),
		expr.Define("ArrayExcept", against(except), compared, compared),
		expr.Define("ArrayIntersect", against(intersect), compared, compared),
		expr.Define("ArraysOverlap", against(overlap), compared, compared),
	}
}

func giveDistinct(c *expr.Call, arrays lists) {
	arrays.filtered(c, areFirst(c, arrays.firstEquals(c))).give(c, nil)
}

func union(c *expr.Call) {
	if both, ok := concatenated(c, allLists(c, 2)...); ok {
		giveDistinct(c, both)
	}
}

// A pairing has, in each row, the elements of the second argument and then those of the first.
type pairing struct {
	lists
	firsts []int32
	second lists
}

func against(compute func(*expr.Call, *pairing)) func(*expr.Site) expr.Kernel {
	return expr.Always(func(c *expr.Call) {
		second := listsOf(c, 1)
		if both, ok := concatenated(c, second, listsOf(c, 0)); ok {
			compute(c, &pairing{both, both.firstEquals(c), second})
		}
	})
}

// bounds returns where a row starts, where the first argument's elements do, and where it ends.
func (p *pairing) bounds(row int) (start, middle, end int32) {
	return p.offsets[row], p.offsets[row] + p.second.length(row), p.offsets[row+1]
}

func except(c *expr.Call, p *pairing) {
	keep := areFirst(c, p.firsts)
	for row := range c.Len {
		start, middle, _ := p.bounds(row)
		clear(keep[start:middle])
	}
	p.filtered(c, keep).give(c, nil)
}

func intersect(c *expr.Call, p *pairing) {
	keep, met := expr.Buffer[bool](c, p.total()), expr.Buffer[bool](c, p.total())
	clear(keep)
	clear(met)
	for row := range c.Len {
		_, middle, end := p.bounds(row)
		for at := middle; at < end; at++ {
			first := p.firsts[at]
			keep[at], met[first] = kernel.Bit(first < middle) > kernel.Bit(met[first]), true
		}
	}
	p.filtered(c, keep).give(c, nil)
}

func overlap(c *expr.Call, p *pairing) {
	found, elements, unsure := expr.Results[bool](c), p.parts[0], p.holdingNull(c)
	for row := range found {
		start, middle, end := p.bounds(row)
		least := middle
		for at := middle; at < end; at++ {
			if !elements.IsNull(int(at)) {
				least = min(least, p.firsts[at])
			}
		}
		found[row] = least < middle
		if unsure != nil && unsure[row] && !found[row] && start < middle && middle < end {
			c.SetNull(row)
		}
	}
}
