package nested

import (
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// firstWindow is how many elements of each array exists and forall test at first. Each later round takes
	// four times as many, so that they test not many more than Spark does.
	firstWindow = 16
	// A round of aggregate costs about as much as Spark spends on elementsPerRound. A batch may have freeRounds
	// however few rows take part.
	elementsPerRound = 16
	freeRounds       = 512
)

func exists(c *expr.Call) { decide(c, true, c.Options["followThreeValuedLogic"] == "true") }

func forAll(c *expr.Call) { decide(c, false, true) }

// decide gives the decisive value where the lambda has it for some element. Elsewhere it gives the other, or with
// threeValued null if the lambda was ever null.
func decide(c *expr.Call, decisive, threeValued bool) {
	arrays, results, tests := spansOf(c, 0), expr.Results[bool](c), c.Builder(c.Lambdas[0].Body.Type)
	kernel.Fill(results, !decisive)
	open := expr.Scratch[int32](c)
	kernel.Sequence(open, 0)
	for tested, window := 0, firstWindow; len(open) > 0; tested, window = tested+window, 4*window {
		r := newRuns(c, len(open))
		for _, row := range open {
			start := arrays.starts[row] + int32(tested)
			r.add(start, int32(min(int(arrays.ends[row]-start), window)))
		}
		positions, ok := r.positions(c, 1)
		if !ok {
			return
		}
		owners := expr.Buffer[int32](c, r.total)
		kernel.Runs(owners, open, r.offsets, 0)
		failed, ok := c.Apply(0, tests, owners, picked(c, arrays.parts[0], positions))
		if !ok {
			return
		}
		stops, stillOpen := having(c, &tests.Vector, decisive), 0
		for i, row := range open {
			from, to := r.offsets[i], r.offsets[i+1]
			for ; len(failed) > 0 && failed[0] < to; failed = failed[1:] {
				if !kernel.AnyTrue(stops[from:failed[0]]) {
					c.Defer(int(row))
					stops[failed[0]] = true
				}
			}
			isDecided := kernel.AnyTrue(stops[from:to])
			results[row] = isDecided == decisive
			if threeValued && (tests.Nulls != nil || c.Out.Nulls != nil) {
				nulls := c.Out.WritableNulls()
				nulls[row] = !isDecided && (nulls[row] || tests.Nulls != nil && kernel.AnyTrue(tests.Nulls[from:to]))
			}
			open[stillOpen] = row
			stillOpen += kernel.Bit(!isDecided) & kernel.Bit(int(arrays.ends[row]-arrays.starts[row]) > tested+window)
		}
		open = open[:stillOpen]
	}
}

// aggregate merges the first element of every array, then the second of those that have one, and so on.
func aggregate(c *expr.Call) {
	arrays, places := spansOf(c, 0), expr.Lasting[int32](c, c.Len)
	kernel.Fill(places, missing)
	rows := foldedRows(c, arrays)
	states, ok := fold(c, arrays, rows, places)
	if !ok {
		return
	}
	if position, isColumn := c.Lambdas[1].Body.AsColumn(); !isColumn || position != 0 {
		positions, finished := expr.Buffer[int32](c, len(rows)), c.Builder(c.Type)
		kernel.Gather(positions, places, rows)
		if !apply(c, 1, finished, rows, picked(c, states, positions)) {
			return
		}
		kernel.Scatter(places, vector.AllRows(len(rows)), rows)
		states = &finished.Vector
	}
	giveValues(c, pickedOrNull(c, states, places))
}

// foldedRows returns the rows that are not skipped, but defers those that would need many rounds to themselves.
func foldedRows(c *expr.Call, arrays spans) []int32 {
	total, rows := 0, expr.Scratch[int32](c)[:0]
	for row, start := range arrays.starts {
		total += int(arrays.ends[row] - start)
	}
	for row, start := range arrays.starts {
		if int(arrays.ends[row]-start) > max(freeRounds, total/elementsPerRound) {
			c.Defer(row)
		} else if c.Skipped == nil || !c.Skipped[row] {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// fold returns the last states of some rows, and sets their places among those.
func fold(c *expr.Call, arrays spans, rows, places []int32) (last *vector.Vector, ok bool) {
	states := c.Arg(1)
	done, turns := c.Builder(states.Type), [2]*vector.Builder{c.Builder(states.Type), c.Builder(states.Type)}
	// Each open row has a position in states, and one among the elements.
	open, inStates, inElements, ended := expr.Scratch[int32](c), expr.Scratch[int32](c), expr.Scratch[int32](c), expr.Scratch[int32](c)
	open, inStates = open[:copy(open, rows)], inStates[:copy(inStates, rows)]
	for round := int32(0); ; round++ {
		n := 0
		for i, row := range open {
			state, element := inStates[i], arrays.starts[row]+round
			places[row], ended[i-n] = int32(done.Len+i-n), state
			open[n], inStates[n], inElements[n] = row, state, element
			n += kernel.Bit(element < arrays.ends[row])
		}
		done.Append(states, ended[:len(open)-n])
		if n == 0 {
			return &done.Vector, c.Affords(int(done.Footprint()))
		}
		if open = open[:n]; n < states.Len {
			states = picked(c, states, inStates[:n])
		}
		merged := turns[round%2]
		if !apply(c, 0, merged, open, states, picked(c, arrays.parts[0], inElements[:n])) {
			return nil, false
		}
		states = &merged.Vector
		kernel.Sequence(inStates[:n], 0)
	}
}
