package expr

import (
	"math"
	"strconv"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// MissingValueForms returns the forms behind DataFrame.na, for which a NaN is missing too.
func MissingValueForms() []Function {
	nanvl := Define("NaNvl", nil, capability.Floats, capability.Floats)
	atLeast := Define("AtLeastNNonNulls", nil, capability.Carried).Repeating().Reading("n").Returning(capability.Bool)
	nanvl.form, atLeast.form = (*scope).replaceNaNs, (*scope).atLeastPresent
	return []Function{nanvl, atLeast}
}

// markNaNs sets the rows that are NaN and not null.
func markNaNs(dst []bool, v *vector.Vector) []bool {
	switch dst = dst[:v.Len]; v.Type.Kind {
	case vector.Float32:
		markNaNsOf[float32](dst, v)
	case vector.Float64:
		markNaNsOf[float64](dst, v)
	default:
		clear(dst)
	}
	if v.Nulls != nil {
		kernel.AndNot(dst, dst, v.Nulls)
	}
	return dst
}

func markNaNsOf[T float32 | float64](dst []bool, v *vector.Vector) {
	values := vector.Values[T](v.Leaf())
	if v.Base == nil {
		for row, value := range values[:len(dst)] {
			dst[row] = math.IsNaN(float64(value))
		}
		return
	}
	for row, index := range v.Indices[:len(dst)] {
		dst[row] = math.IsNaN(float64(values[index]))
	}
}

func (s *scope) replaceNaNs(sl *slot) *vector.Vector {
	first := s.eval(sl.node.Args[0])
	nans := markNaNs(resize(s, &sl.mask), first)
	if !kernel.AnyTrue(nans) {
		return first
	}
	merged, rows := s.startMerging(sl), kernel.Positions(resize(s, &sl.rows[0]), nans, true)
	merged.set(vector.AllRows(s.len), first)
	merged.set(rows, s.narrow(sl, rows).eval(sl.node.Args[1]))
	return merged.finish()
}

// atLeastPresent computes an argument that may fail on only the rows that have not yet reached their count.
func (s *scope) atLeastPresent(sl *slot) *vector.Vector {
	wanted, _ := strconv.Atoi(sl.node.Options["n"])
	lacking, mask := resize(s, &sl.rows[0]), resize(s, &sl.mask)
	kernel.Fill(lacking, int32(max(wanted, 0)))
	var failures []error
	for _, arg := range sl.node.Args {
		rows := vector.AllRows(s.len)
		if arg.mayFail {
			kernel.InRange(mask, lacking, 1, math.MaxInt32, true)
			if rows = kernel.Positions(resize(s, &sl.rows[1]), mask, true); len(rows) == 0 {
				break
			}
		}
		v := s.narrow(sl, rows).eval(arg)
		missing := markNaNs(mask, v)
		if v.Nulls != nil {
			kernel.Or(missing, missing, v.Nulls)
		}
		for i, row := range rows {
			lacking[row] -= int32(kernel.Bit(!missing[i]))
		}
		for i, failure := range v.Failures {
			if row := rows[i]; failure != nil && lacking[row] > 0 {
				if failures == nil {
					failures = make([]error, s.len)
				}
				failures[row], lacking[row] = failure, 0
			}
		}
	}
	out := s.builder(sl)
	kernel.InRange(vector.Start[bool](out, s.len), lacking, 1, math.MaxInt32, false)
	for row, failure := range failures {
		out.WritableNulls()[row] = failure != nil
	}
	sl.result = out.Vector
	sl.result.Failures = failures
	return &sl.result
}
