package expr

import (
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// junction computes an AND or an OR of any number of arguments. A row stays open until an argument
// fails or has the decisive value, and is null if it ends open and met a null.
func (s *scope) junction(sl *slot, decisive bool) *vector.Vector {
	out := s.builder(sl)
	open, mask, openCount := vector.Start[bool](out, s.len), resize(s, &sl.mask), s.len
	kernel.Fill(open, true)
	for _, arg := range sl.node.Args {
		rows := vector.AllRows(s.len)
		if worthNarrowing(arg, openCount, s.len) {
			rows = kernel.Positions(resize(s, &sl.rows[0]), open, true)
		}
		v := s.narrow(sl, rows).eval(arg)
		if isAlways(v, !decisive) {
			continue
		}
		stays := booleans(mask, v)
		if decisive {
			kernel.Not(mask[:v.Len], stays)
			stays = mask[:v.Len]
		}
		if v.Nulls != nil {
			kernel.Or(mask[:v.Len], stays, v.Nulls)
			stays = mask[:v.Len]
			noteNulls(out, rows, v)
		}
		if len(rows) == s.len {
			kernel.And(open, open, stays)
		} else {
			scatterOpen(open, stays, rows, out.Failures)
		}
		if openCount = kernel.CountTrue(open); openCount == 0 {
			break
		}
	}
	if out.Nulls != nil {
		kernel.And(out.Nulls, out.Nulls, withFailed(mask, open, out.Failures))
	}
	if decisive {
		kernel.Not(open, open)
	}
	return &out.Vector
}

func scatterOpen(open, stays []bool, rows []int32, failures []error) {
	kernel.Scatter(open, stays, rows)
	for row, failure := range failures {
		open[row] = open[row] && failure == nil
	}
}

// noteNulls records the nulls of an argument computed on rows, and closes the open rows where it failed.
func noteNulls(out *vector.Builder, rows []int32, v *vector.Vector) {
	open, nulls := vector.Values[bool](&out.Vector), out.WritableNulls()
	if len(rows) == len(nulls) {
		kernel.Or(nulls, nulls, v.Nulls)
	} else {
		for i, row := range rows {
			nulls[row] = kernel.Bit(nulls[row])|kernel.Bit(v.Nulls[i]) != 0
		}
	}
	for i, failure := range v.Failures {
		if row := rows[i]; failure != nil && open[row] {
			if out.Failures == nil {
				out.Failures = make([]error, len(open))
			}
			out.Failures[row], open[row] = failure, false
		}
	}
}

// regroup returns the arguments of an AND or an OR, with those of nested ones spliced in. Tests of the same
// single column then join the first of them, so that a dictionary answers them all in one lookup. No test
// moves past one that may fail.
func regroup(name string, function *Function, site Site) []*Node {
	var groups [][]*Node
	byColumn := map[int]int{}
	for _, test := range spliced(name, site.Args) {
		switch {
		case test.mayFail:
			clear(byColumn)
		case len(test.columns) == 1:
			if group, found := byColumn[test.columns[0]]; found {
				groups[group] = joined(groups[group], test, name == "And")
				continue
			}
			byColumn[test.columns[0]] = len(groups)
		}
		groups = append(groups, []*Node{test})
	}
	if len(groups) == 1 {
		return groups[0]
	}
	args := make([]*Node, len(groups))
	for i, group := range groups {
		if args[i] = group[0]; len(group) > 1 {
			args[i] = newCall(name, function, Site{Args: group, Type: site.Type})
		}
	}
	return args
}

func spliced(name string, args []*Node) (tests []*Node) {
	for _, arg := range args {
		if arg.name == name {
			tests = append(tests, spliced(name, arg.Args)...)
		} else {
			tests = append(tests, arg)
		}
	}
	return tests
}

// joined adds a test to a group. In a conjunction, two ranges of one value become their intersection.
func joined(group []*Node, test *Node, isConjunction bool) []*Node {
	i := slices.IndexFunc(group, func(other *Node) bool {
		return isConjunction && test.bounds != nil && other.bounds != nil && other.bounds.subject == test.bounds.subject
	})
	if i < 0 {
		return append(group, test)
	}
	a, b := group[i].bounds, test.bounds
	intersection := &Function{cheap: true, Bind: func(site *Site) Kernel {
		return RangeKernel(site, 0, max(a.low, b.low), min(a.high, b.high))
	}}
	group[i] = newCall("Range", intersection, Site{Args: []*Node{a.subject}, Type: test.Type})
	return group
}

type bounds struct {
	subject   *Node
	low, high int64
}

// RangeKernel returns the kernel of a function that is true exactly where an argument, whose type
// IsInteger, lies in an inclusive range. Its other arguments must be literals that are not null.
func RangeKernel(site *Site, argument int, low, high int64) Kernel {
	site.bounds = &bounds{site.Args[argument], low, high}
	return func(c *Call) { InRange(c, Results[bool](c), argument, low, high) }
}

// InRange sets dst where an argument, whose type IsInteger, lies in an inclusive range.
func InRange(c *Call, dst []bool, argument int, low, high int64) {
	isInt32 := c.Args[argument].Type.Kind.Width() == 4
	if isInt32 {
		low, high = max(low, math.MinInt32), min(high, math.MaxInt32)
	}
	switch {
	case low > high:
		clear(dst)
	case isInt32:
		kernel.InRange(dst, Values[int32](c, argument), int32(low), int32(high), true)
	default:
		kernel.InRange(dst, Integers(c, argument), low, high, true)
	}
}
