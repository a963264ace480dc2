package expr

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Forms returns the functions that compute an argument on only the rows that need it.
func Forms() []Function {
	form := func(name string, kinds capability.Kinds, compute func(*scope, *slot) *vector.Vector) Function {
		signature := capability.Signature{Name: name, Arguments: []capability.Kinds{kinds, kinds}, Variadic: true}
		return Function{Signature: signature, cheap: kinds == capability.Bool, form: compute}
	}
	return []Function{
		form("And", capability.Bool, func(s *scope, sl *slot) *vector.Vector { return s.junction(sl, false) }),
		form("Or", capability.Bool, func(s *scope, sl *slot) *vector.Vector { return s.junction(sl, true) }),
		form("If", capability.Carried, (*scope).caseWhen),
		form("CaseWhen", capability.Carried, (*scope).caseWhen),
		form("Coalesce", capability.Carried, (*scope).coalesce),
		{Signature: capability.Signature{Name: "TryEval", Arguments: []capability.Kinds{capability.Carried}}, form: (*scope).try},
	}
}

// caseWhen takes conditions and values in pairs, and then perhaps a value for the other rows.
func (s *scope) caseWhen(sl *slot) *vector.Vector {
	merged, open, args := s.startMerging(sl), vector.AllRows(s.len), sl.node.Args
	mask, taken, rest := resize(s, &sl.mask), resize(s, &sl.rows[0]), resize(s, &sl.rows[1])
	for ; len(args) >= 2 && len(open) > 0; args = args[2:] {
		condition := s.narrow(sl, open).eval(args[0])
		holds := trueRows(mask, condition)
		rows := pick(taken, open, holds, true)
		if len(rows) == s.len {
			return s.eval(args[1])
		}
		if condition.Failures != nil {
			merged.setNull(open)
			merged.fail(open, condition.Failures)
			holds = withFailed(mask, holds, condition.Failures)
		}
		open = keep(rest, open, holds, false)
		if len(rows) > 0 {
			merged.set(rows, s.narrow(sl, rows).eval(args[1]))
		}
	}
	switch {
	case len(open) == 0:
	case len(args) == 0:
		merged.setNull(open)
	case len(open) == s.len:
		return s.eval(args[0])
	default:
		merged.set(open, s.narrow(sl, open).eval(args[0]))
	}
	return merged.finish()
}

func (s *scope) coalesce(sl *slot) *vector.Vector {
	args := sl.node.Args
	if first := s.eval(args[0]); !kernel.AnyTrue(first.Nulls) {
		return first
	}
	merged, open := s.startMerging(sl), vector.AllRows(s.len)
	mask, rest := resize(s, &sl.mask), resize(s, &sl.rows[0])
	for ; len(args) > 0 && len(open) > 0; args = args[1:] {
		v := s.narrow(sl, open).eval(args[0])
		merged.set(open, v)
		if v.Nulls == nil {
			break
		}
		settled := mask[:v.Len]
		kernel.Not(settled, v.Nulls)
		open = keep(rest, open, withFailed(settled, settled, v.Failures), false)
	}
	return merged.finish()
}

// try drops the failures of its argument, whose failed rows are null already.
func (s *scope) try(sl *slot) *vector.Vector {
	sl.result = *s.eval(sl.node.Args[0])
	sl.result.Failures = nil
	return &sl.result
}

// withFailed returns mask, in dst, with the failed rows set too.
func withFailed(dst, mask []bool, failures []error) []bool {
	dst = dst[:copy(dst, mask)]
	for row, failure := range failures {
		dst[row] = dst[row] || failure != nil
	}
	return dst
}

// pick writes to dst each rows[i] where mask[i] == want. The rows ascend, and dst is not rows.
func pick(dst, rows []int32, mask []bool, want bool) []int32 {
	dst = kernel.Positions(dst, mask, want)
	if isEveryRow := int(rows[len(rows)-1]) == len(rows)-1; !isEveryRow {
		kernel.Gather(dst, rows, dst)
	}
	return dst
}

// keep is pick where dst may be rows.
func keep(dst, rows []int32, mask []bool, want bool) []int32 {
	if &dst[0] != &rows[0] {
		return pick(dst, rows, mask, want)
	}
	n := 0
	for i, row := range rows[:len(mask)] {
		*kernel.At(dst, n) = row
		n += kernel.Bit(mask[i] == want)
	}
	return dst[:n]
}
