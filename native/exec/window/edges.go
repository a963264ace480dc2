package window

import (
	"cmp"
	"math"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A point is a number, date or time as an integer that ascends in the window's order, nulls included.
type point = kernel.Int128

// The points of nulls lie beyond those of all values and of all edges.
var (
	beforeAll = point{Hi: math.MinInt64}
	afterAll  = point{Hi: math.MaxInt64}
)

// failed is the limit of a row whose edge could not be computed.
var failed = point{Hi: math.MaxInt64, Lo: math.MaxUint64}

// edgeValues holds the order's key and the values of the edges, for the rows that a range frame may yet need.
type edgeValues struct {
	account      *memory.Account
	field        rowkey.Field
	keys         *tape.Tape[point]
	lower, upper edge
	words        []int64
}

type edge struct {
	Edge
	keys   *tape.Tape[point]
	cursor tape.Cursor // of keys
	// limits has for each row the least point that is past the edge.
	limits  *tape.Tape[point]
	failure error // of the first row that failed, which stands for all
}

func newEdgeValues(env *exec.Env, spec *Spec) *edgeValues {
	if len(spec.Order) != 1 {
		fault.Raisef("a range frame with an offset needs one ordering key, not %d", len(spec.Order))
	}
	v := &edgeValues{account: env.Memory, field: spec.Order[0], keys: tape.New[point](env, 0)}
	v.lower = edge{Edge: spec.Frame.Lower, keys: v.keys, cursor: tape.Lower, limits: tape.New[point](env, 0)}
	v.upper = edge{Edge: spec.Frame.Upper, keys: v.keys, cursor: tape.Upper, limits: tape.New[point](env, 0)}
	return v
}

func (v *edgeValues) spill(keepKeys, keepLimits int) {
	v.keys.Spill(keepKeys)
	for _, e := range []*edge{&v.lower, &v.upper} {
		if e.ByValue {
			e.limits.Spill(keepLimits)
		}
	}
}

// add takes the next rows. The keys before keepKeys are done with, and so are the edges before keepLimits.
func (v *edgeValues) add(batch *vector.Batch, keepKeys, keepLimits int) {
	keys, points := batch.Columns[v.field.Column], v.keys.Extend(batch.Len, keepKeys)
	v.read(points, keys)
	for _, e := range []*edge{&v.lower, &v.upper} {
		if !e.ByValue {
			continue
		}
		values, limits := batch.Columns[e.Column], e.limits.Extend(batch.Len, keepLimits)
		if v.read(limits, values); keys.Type.Kind == vector.Decimal {
			addClamped(limits, points)
			v.orient(limits, values.Nulls, keys.Nulls)
		} else {
			v.orient(limits, values.Nulls)
		}
		if e == &v.upper {
			for i, limit := range limits {
				limits[i] = limit.Add(point{Lo: 1})
			}
		}
		for row, failure := range values.Failures {
			if failure != nil {
				limits[row], e.failure = failed, cmp.Or(e.failure, failure)
			}
		}
	}
	v.orient(points, keys.Nulls)
}

func (v *edgeValues) read(points []point, values *vector.Vector) {
	if leaf := values.Leaf(); leaf.Width == 16 {
		wide := vector.Values[kernel.Int128](leaf)
		for row := range points {
			points[row] = wide[values.LeafRow(row)]
		}
		return
	}
	v.words = memory.Resize(v.account, v.words, values.Len)
	switch words := vector.Integers(values, v.words); values.Type.Kind {
	case vector.Float32:
		for row, word := range words {
			points[row] = kernel.Widen(int64(rowkey.OrderedFloat32(math.Float32frombits(uint32(word)))))
		}
	case vector.Float64:
		for row, word := range words {
			points[row] = kernel.Widen(rowkey.OrderedFloat64(math.Float64frombits(uint64(word))))
		}
	default:
		kernel.WidenAll(points, words)
	}
}

// addClamped adds decimals with no regard to their precision, as Spark does for an edge.
func addClamped(sums, addends []point) {
	for i, addend := range addends {
		sum := sums[i].Add(addend)
		if wrapped := (sum.Hi^sums[i].Hi)&(sum.Hi^addend.Hi) < 0; wrapped || sum.Hi == afterAll.Hi || sum.Hi <= -afterAll.Hi {
			if sum = (point{Hi: afterAll.Hi - 1}); addend.Hi < 0 {
				sum = sum.Neg()
			}
		}
		sums[i] = sum
	}
}

// orient applies the order's direction, and its place for the rows that are null in any of the masks.
func (v *edgeValues) orient(points []point, masks ...[]bool) {
	if v.field.Descending {
		for i, p := range points {
			points[i] = p.Neg()
		}
	}
	null := afterAll
	if v.field.NullsFirst {
		null = beforeAll
	}
	for _, nulls := range masks {
		for i, isNull := range nulls {
			if isNull {
				points[i] = null
			}
		}
	}
}

// advance returns the first of the rows from:to that is past the edge of a row's frame, or else to.
// Spark computes an edge only when it has a row to compare, so only then can the edge fail.
func (e *edge) advance(row, from, to int) (int, error) {
	limit := e.limits.At(tape.Lower, row)
	if from < to && limit == failed {
		return from, e.failure
	}
	for from < to {
		keys := e.keys.Piece(e.cursor, from, to)
		for i, key := range keys {
			if !key.Less(limit) {
				return from + i, nil
			}
		}
		from += len(keys)
	}
	return to, nil
}
