package nested

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const microsPerDay = 86_400_000_000

func sequenceFunctions() []expr.Function {
	const (
		counted  = capability.Integers | capability.Date
		stamps   = 1<<vector.Timestamp | 1<<vector.TimestampNTZ
		interval = 1 << vector.DayTime
		invalid  = "a step that leads away from the end, and " + tooLong
	)
	bind := expr.Always(sequence)
	return []expr.Function{
		expr.Define("Sequence", bind, counted, counted).Deferring(tooLong),
		expr.Define("Sequence", bind, capability.Integers, capability.Integers, capability.Integers).Deferring(invalid),
		expr.Define("Sequence", bind, capability.Date, capability.Date, interval).Deferring("a step that is not whole days, " + invalid),
		expr.Define("Sequence", bind, stamps, stamps, interval).Deferring("a step of a day or more, " + invalid),
	}
}

func sequence(c *expr.Call) {
	starts, stops, steps := expr.Integers(c, 0), expr.Integers(c, 1), expr.Scratch[int64](c)
	if len(c.Args) > 2 {
		copy(steps, expr.Integers(c, 2))
	} else {
		for row := range steps {
			steps[row] = 1 - 2*int64(kernel.Bit(starts[row] > stops[row]))
		}
	}
	offsets, total, kind := newOffsets(c), 0, c.Args[0].Type.Kind
	for row, step := range steps {
		// Other steps depend on the calendar or the zone.
		isLinear := true
		if kind == vector.Date && len(c.Args) > 2 {
			isLinear, steps[row] = step != 0 && step%microsPerDay == 0, step/microsPerDay
		} else if kind == vector.Timestamp || kind == vector.TimestampNTZ {
			isLinear = step/microsPerDay == 0
		}
		if length := sequenceLength(starts[row], stops[row], steps[row]); length == 0 || !isLinear {
			c.Defer(row)
		} else if c.Skipped == nil || !c.Skipped[row] {
			total += length
		}
		offsets[row+1] = int32(total)
	}
	if !affordsElements(c, total) {
		return
	}
	elements := c.Builder(c.Type.Children[0])
	switch elements.Width {
	case 1:
		countOff(vector.Start[int8](elements, total), offsets, starts, steps)
	case 2:
		countOff(vector.Start[int16](elements, total), offsets, starts, steps)
	case 4:
		countOff(vector.Start[int32](elements, total), offsets, starts, steps)
	default:
		countOff(vector.Start[int64](elements, total), offsets, starts, steps)
	}
	lists{offsets: offsets}.with(&elements.Vector).give(c, nil)
}

// sequenceLength returns 0 where Spark may fail.
func sequenceLength(start, stop, step int64) int {
	distance, stride := stop-start, step
	if start > stop {
		distance, stride = -distance, -stride
	}
	switch {
	case distance == 0:
		return 1
	case distance < 0 || stride <= 0 || distance/stride >= mostElements:
		return 0
	default:
		return int(distance/stride) + 1
	}
}

func countOff[T int8 | int16 | int32 | int64](dst []T, offsets []int32, starts, steps []int64) {
	for row, start := range starts {
		value, step, values := T(start), T(steps[row]), dst[offsets[row]:offsets[row+1]]
		for i := range values {
			values[i] = value
			value += step
		}
	}
}
