package aggregate

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// numbers returns an option that lists numbers between commas.
func (c Call) numbers(option string) (numbers []float64) {
	for text := range strings.FieldsFuncSeq(c.Options[option], func(r rune) bool { return r == ',' }) {
		number, err := strconv.ParseFloat(text, 64)
		fault.Check(err)
		numbers = append(numbers, number)
	}
	return numbers
}

// allocateValue returns room for one string or binary value.
func allocateValue(arena *memory.Arena, size int) []byte {
	if size > math.MaxInt32 {
		fault.Raisef("an aggregate's value for one group takes %d bytes, and Spark's limit is 2 GiB", size)
	}
	return arena.Allocate(size)
}

func appendView(out *vector.Builder, view vector.View) {
	out.Extend(1)
	vector.Values[vector.View](&out.Vector)[out.Len-1] = view
}

// appendWord adds an integer or a float's bits, cut to the builder's width.
func appendWord(out *vector.Builder, word uint64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], word)
	out.Extend(1)
	copy(out.Data[(out.Len-1)*out.Width:], bytes[:out.Width])
}

// appendPercentiles adds an array of numbers, or the only one, converted as Java does. A decimal must have at
// most 15 digits, which survive the way through a double.
func appendPercentiles(out *vector.Builder, numbers []float64) {
	if out.Type.Kind == vector.Array {
		out.Extend(1)
		out.Offsets[out.Len] = out.Offsets[out.Len-1] + int32(len(numbers))
		out = out.Fields[0]
	}
	for _, x := range numbers {
		switch kind := out.Type.Kind; {
		case kind == vector.Float64:
			appendWord(out, math.Float64bits(x))
		case kind == vector.Float32:
			appendWord(out, uint64(math.Float32bits(float32(x))))
		case kind == vector.Decimal:
			appendWord(out, uint64(int64(math.Round(x*math.Pow10(out.Type.Scale)))))
		case out.Width == 4:
			appendWord(out, uint64(int64(min(max(x, math.MinInt32), math.MaxInt32))))
		case x >= 1<<63:
			appendWord(out, math.MaxInt64)
		default:
			appendWord(out, uint64(int64(max(x, math.MinInt64))))
		}
	}
}
