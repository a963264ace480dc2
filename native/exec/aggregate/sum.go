package aggregate

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	signature := capability.Signature{
		Arguments: []capability.Kinds{capability.Numbers | capability.Intervals}, Options: []string{"evalMode"},
	}
	signature.Name = "Sum"
	register(signature, sumBuffers)
	signature.Name = "Average"
	register(signature, func(g *groups, call Call) []bufferWriter {
		return []bufferWriter{totalOf(g, call, true), countOf(g, call, call.Arguments[len(call.Arguments)-1:])}
	})
}

// sumBuffers has Spark's two forms of buffer: a sum that is null while it is empty, or, where null stands
// for overflow, a sum and whether it is empty.
func sumBuffers(g *groups, call Call) []bufferWriter {
	if len(call.Buffer) == 1 {
		return []bufferWriter{presenceOf(g, call.source(0)).nullIfAbsent(totalOf(g, call, false))}
	}
	total := totalOf(g, call, true)
	if call.Merge {
		return []bufferWriter{total, integerExtremeOf(g, call.source(1), smallest).writeAllTrue}
	}
	return []bufferWriter{total, presenceOf(g, call.source(0)).writeAbsent}
}

// totalOf adds up a call's first argument, starting at zero. If nullIsOverflow, merging a null gives null.
func totalOf(g *groups, call Call, nullIsOverflow bool) bufferWriter {
	s, result := call.source(0), call.Buffer[0]
	if result.Kind == vector.Float64 {
		return floatSumOf(g, s).write
	}
	sum := integerSumOf(g, s)
	if sum.nullIsOverflow = call.Merge && nullIsOverflow; sum.nullIsOverflow {
		sum.companion = call.Arguments[1]
	}
	mode := call.Options["evalMode"]
	switch {
	case result.Kind == vector.Decimal:
		precision := result.Precision
		if g.input.global && call.Merge && !g.spec.Flushable && !call.isPartial && result.MayBeWide() {
			// Spark keeps this sum in a variable, not in a row, so it is the final check that sees it overflow.
			precision = anyPrecision
		}
		return func(out *vector.Builder, from, to int) { sum.writeDecimals(out, from, to, precision) }
	case mode == "LEGACY" && result.Kind == vector.Int64:
		return sum.writeWrapped
	default:
		return func(out *vector.Builder, from, to int) { sum.writeChecked(out, from, to, mode == "TRY") }
	}
}
