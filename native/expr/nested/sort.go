package nested

import (
	"cmp"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// blockLength is the most entries that are sorted by comparing each with all.
const blockLength = 16

func sortFunctions() []expr.Function {
	const compared = capability.Compared
	return []expr.Function{
		expr.Define("ArrayMin", expr.Always(order{}.first), compared),
		expr.Define("ArrayMax", expr.Always(order{descending: true}.first), compared),
		expr.Define("SortArray", bindSortArray, compared, capability.Bool|capability.Literal).Reading("dataType.containsNull"),
		expr.Define("ArraySort", bindSortByKey, carried).Deferring(lambdaFails + ", and a null that the comparator gives no place"),
		expr.Define("MapSort", expr.Always(sortMap), compared).Deferring("a null value of a primitive type"),
	}
}

type order struct{ descending, nullsFirst, signedZeros bool }

// An entry is an element's word, inverted if the order descends.
type entry struct {
	word     int64
	position int32
}

func (o order) inversion() int64 { return -int64(kernel.Bit(o.descending)) }

// breakTie orders two elements with views whose words are equal. Equal ones keep their order.
func (o order) breakTie(views []vector.View, a, b int32) int {
	return cmp.Or(views[a].Compare(&views[b])*(1-2*kernel.Bit(o.descending)), int(a-b))
}

// first gives the element that comes first in the order, and is not null.
func (o order) first(c *expr.Call) {
	arrays, positions, inversion := listsOf(c, 0), expr.Lasting[int32](c, c.Len), o.inversion()
	k := orderKeys(c, arrays.parts[0], false)
	for row, end := range arrays.offsets[1:] {
		start := arrays.offsets[row]
		if k.nulls == nil && k.views == nil && start < end {
			positions[row] = start + leastWord(k.words[start:end], inversion)
			continue
		}
		best := entry{position: missing}
		for at := start; at < end; at++ {
			if k.nulls != nil && k.nulls[at] {
				continue
			}
			if word := k.words[at] ^ inversion; best.position < 0 || word < best.word ||
				word == best.word && k.views != nil && o.breakTie(k.views, at, best.position) < 0 {
				best = entry{word, at}
			}
		}
		positions[row] = best.position
	}
	giveValues(c, pickedOrNull(c, arrays.parts[0], positions))
}

func leastWord(words []int64, inversion int64) int32 {
	least, position := words[0]^inversion, 0
	for i, word := range words {
		if word ^= inversion; word < least {
			least, position = word, i
		}
	}
	return int32(position)
}

// positions sorts each row by the first part, and is stable.
func (o order) positions(c *expr.Call, l lists) []int32 {
	k, inversion, longest := orderKeys(c, l.parts[0], o.signedZeros), o.inversion(), int(l.longest())
	positions, entries, spare := expr.Buffer[int32](c, l.total()), expr.Buffer[entry](c, longest), expr.Buffer[entry](c, longest)
	breakTie := func(a, b int32) int { return o.breakTie(k.views, a, b) }
	for row, end := range l.offsets[1:] {
		out, values, nulls := positions[l.offsets[row]:end], 0, 0
		for at := l.offsets[row]; at < end; at++ {
			if k.nulls != nil && k.nulls[at] {
				out[nulls] = at
				nulls++
			} else {
				entries[values] = entry{k.words[at] ^ inversion, at}
				values++
			}
		}
		if o.nullsFirst {
			out = out[nulls:]
		} else if nulls > 0 {
			copy(out[values:], out[:nulls])
		}
		sorted := sortEntries(entries[:values], spare[:values])
		for i := range sorted {
			out[i] = sorted[i].position
		}
		for from, to := 0, 1; k.views != nil && from < values; to++ {
			if to == values || sorted[to].word != sorted[from].word {
				if to-from > 1 {
					slices.SortFunc(out[from:to], breakTie)
				}
				from = to
			}
		}
	}
	return positions
}

// sortEntries is a merge sort with no branch on the words. It returns one of its two buffers.
func sortEntries(src, dst []entry) []entry {
	for from := 0; from < len(src); from += blockLength {
		to := min(from+blockLength, len(src))
		sortBlock(dst[from:to], src[from:to])
	}
	for width := blockLength; width < len(src); width *= 2 {
		src, dst = dst, src
		for from := 0; from < len(src); from += 2 * width {
			to := min(from+2*width, len(src))
			merge(dst[from:to], src[from:to], min(width, to-from))
		}
	}
	return dst
}

func sortBlock(dst, src []entry) {
	var equals [blockLength]uint8
	for _, e := range src {
		less := 0
		for i := range src {
			less += kernel.Bit(src[i].word < e.word)
		}
		dst[less+int(equals[less])] = e
		equals[less]++
	}
}

func merge(dst, src []entry, middle int) {
	left, right, n := 0, middle, 0
	for ; left < middle && right < len(src); n++ {
		takesRight := kernel.Bit(src[right].word < src[left].word)
		dst[n] = src[left+(right-left)&-takesRight]
		left, right = left+1-takesRight, right+takesRight
	}
	n += copy(dst[n:], src[left:middle])
	copy(dst[n:], src[right:])
}

func bindSortArray(site *expr.Site) expr.Kernel {
	ascending := site.Args[1].Value == true
	// Where no element can be null, Spark leaves an ascending sort to Java's order of primitives.
	o := order{descending: !ascending, nullsFirst: ascending, signedZeros: ascending && site.Options["dataType.containsNull"] == "false"}
	return func(c *expr.Call) {
		arrays := listsOf(c, 0)
		chosen(c, arrays.offsets, o.positions(c, arrays), arrays.parts...).give(c, nil)
	}
}

// bindSortByKey takes a comparator that the plugin has reduced to a lambda for the key, and two options.
func bindSortByKey(site *expr.Site) expr.Kernel {
	nulls := site.Options["nulls"]
	o := order{descending: site.Options["descending"] == "true", nullsFirst: nulls == "FIRST"}
	site.NeverDefers = nulls != "UNORDERED" && !site.Lambdas[0].Body.MayFail()
	return func(c *expr.Call) {
		arrays := listsOf(c, 0)
		// The key has the comparator's two parameters, and reads the first.
		sortKeys, ok := arrays.with(arrays.parts[0], arrays.parts[0]).mapped(c)
		if !ok {
			return
		}
		if nulls == "UNORDERED" {
			deferMarked(c, arrays.with(sortKeys).holdingNull(c))
		}
		chosen(c, arrays.offsets, o.positions(c, arrays.with(sortKeys)), arrays.parts...).give(c, nil)
	}
}

func sortMap(c *expr.Call) {
	maps := listsOf(c, 0)
	// Spark's generated code reads such a null as a number.
	if kind := c.Type.Children[1].Kind; !kind.IsVariable() && kind != vector.Decimal && kind != vector.Null {
		deferMarked(c, maps.with(maps.parts[1]).holdingNull(c))
	}
	chosen(c, maps.offsets, order{}.positions(c, maps), maps.parts...).give(c, nil)
}

func deferMarked(c *expr.Call, rows []bool) {
	for row, marked := range rows {
		if marked {
			c.Defer(row)
		}
	}
}
