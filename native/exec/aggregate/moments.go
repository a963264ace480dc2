package aggregate

import (
	"fmt"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// These are the one-pass updates of Welford and Pébay. Operations come in Spark's order, and each product
// is converted so that no compiler fuses it with a sum: both keep the rounding Spark's.

func init() {
	one, two := []capability.Kinds{capability.Float64}, []capability.Kinds{capability.Float64, capability.Float64}
	for _, name := range []string{
		"StddevPop", "StddevSamp", "VariancePop", "VarianceSamp", "Skewness", "Kurtosis", "RegrReplacement",
		"PandasStddev", "PandasVariance", "PandasSkewness", "PandasKurtosis",
	} {
		register(capability.Signature{Name: name, Arguments: one}, momentBuffers(addToMoments, mergeMoments))
	}
	for _, name := range []string{"CovPopulation", "CovSample", "Corr", "RegrR2", "RegrSXY", "PandasCovar"} {
		register(capability.Signature{Name: name, Arguments: two}, momentBuffers(addToComoments, mergeComoments))
	}
	for _, name := range []string{"RegrSlope", "RegrIntercept"} {
		register(capability.Signature{Name: name, Arguments: two}, momentBuffers(addToLine, mergeLines))
	}
}

// A momentLoop folds rows, given as columns, into states of width numbers each.
type momentLoop func(states []float64, width int, groups []int32, columns [][]float64)

type moments struct {
	account     *memory.Account
	call        Call
	loop, merge momentLoop
	states      []float64
	columns     [][]float64
}

func momentBuffers(add, merge momentLoop) func(*groups, Call) []bufferWriter {
	return func(g *groups, call Call) (writers []bufferWriter) {
		width := len(call.Buffer)
		m := share(g, fmt.Sprint("moments", call.Arguments, call.Filter, width), func() *moments {
			m := &moments{account: g.account, call: call, loop: add, merge: merge, columns: make([][]float64, len(call.Arguments))}
			if call.Merge {
				m.loop = merge
			}
			return m
		})
		for field := range width {
			writers = append(writers, func(out *vector.Builder, from, to int) {
				values := vector.Start[float64](out, to-from)
				for i := range values {
					values[i] = m.states[(from+i)*width+field]
				}
			})
		}
		return writers
	}
}

func (m *moments) grow(capacity int) {
	m.states = memory.GrowZeroed(m.account, m.states, capacity*len(m.call.Buffer))
}

func (m *moments) add(in *input) {
	columns, groups := in.takeUnless(in.skipped(m.call.Filter, m.call.Arguments...), m.call.Arguments...)
	for i, column := range columns {
		m.columns[i] = memory.Resize(m.account, m.columns[i], len(groups))
		copy(m.columns[i], in.floats(column))
	}
	m.loop(m.states, len(m.call.Buffer), groups, m.columns)
}

// The state is the count, the mean, and the sums of the deviations' powers from the second up.
func addToMoments(states []float64, width int, groups []int32, columns [][]float64) {
	for row, group := range groups {
		s := states[int(group)*width:][:width]
		s[0]++
		distance := columns[0][row] - s[1]
		shift := distance / s[0]
		s[1] += shift
		s[2] += float64(distance * (distance - shift))
		if width > 3 {
			squared, shiftSquared := float64(distance*distance), float64(shift*shift)
			s[3] = s[3] - float64(3*shift*s[2]) + float64(distance*(squared-shiftSquared))
			if width > 4 {
				cubes := float64(distance*squared) - float64(shift*shiftSquared)
				s[4] = s[4] - float64(4*shift*s[3]) - float64(6*shiftSquared*s[2]) + float64(distance*cubes)
			}
		}
	}
}

// meanShift returns the distance between two means, and its share for each of count rows.
func meanShift(own, other, count float64) (distance, shift float64) {
	if distance = other - own; count != 0 {
		shift = distance / count
	}
	return distance, shift
}

func mergeMoments(states []float64, width int, groups []int32, columns [][]float64) {
	for row, group := range groups {
		s := states[int(group)*width:][:width]
		a, b, second := s[0], columns[0][row], columns[2][row]
		distance, shift := meanShift(s[1], columns[1][row], a+b)
		if width > 4 {
			spread := float64(a*a) - float64(a*b) + float64(b*b)
			s[4] = s[4] + columns[4][row] + float64(shift*shift*shift*distance*a*b*spread) +
				float64(6*shift*shift*(float64(a*a*second)+float64(b*b*s[2]))) +
				float64(4*shift*(float64(a*columns[3][row])-float64(b*s[3])))
		}
		if width > 3 {
			s[3] = s[3] + columns[3][row] + float64(shift*shift*distance*a*b*(a-b)) +
				float64(3*shift*(float64(a*second)-float64(b*s[2])))
		}
		s[0], s[1], s[2] = a+b, s[1]+float64(shift*b), s[2]+second+float64(distance*shift*a*b)
	}
}

// The state is the count, both means, the sum of the deviations' products and perhaps those of their squares.
func addToComoments(states []float64, width int, groups []int32, columns [][]float64) {
	for row, group := range groups {
		s, x, y := states[int(group)*width:][:width], columns[0][row], columns[1][row]
		dx, dy := x-s[1], y-s[2]
		s[0]++
		s[1] += dx / s[0]
		s[2] += dy / s[0]
		s[3] += float64(dx * (y - s[2]))
		if width > 4 {
			s[4] += float64(dx * (x - s[1]))
			s[5] += float64(dy * (y - s[2]))
		}
	}
}

func mergeComoments(states []float64, width int, groups []int32, columns [][]float64) {
	for row, group := range groups {
		s := states[int(group)*width:][:width]
		a, b := s[0], columns[0][row]
		dx, xShift := meanShift(s[1], columns[1][row], a+b)
		dy, yShift := meanShift(s[2], columns[2][row], a+b)
		s[0], s[1], s[2] = a+b, s[1]+float64(xShift*b), s[2]+float64(yShift*b)
		s[3] = s[3] + columns[3][row] + float64(dx*yShift*a*b)
		if width > 4 {
			s[4] = s[4] + columns[4][row] + float64(dx*xShift*a*b)
			s[5] = s[5] + columns[5][row] + float64(dy*yShift*a*b)
		}
	}
}

// The state of a regression is that of the covariance of x and y, and then that of the variance of x.
// Its arguments are y and x.
const covarianceWidth, varianceWidth = 4, 3

func addToLine(states []float64, width int, groups []int32, columns [][]float64) {
	for row, group := range groups {
		s, one := states[int(group)*width:], [][]float64{columns[1][row:], columns[0][row:]}
		addToComoments(s, covarianceWidth, vector.Zeros(1), one)
		addToMoments(s[covarianceWidth:], varianceWidth, vector.Zeros(1), one)
	}
}

func mergeLines(states []float64, width int, groups []int32, columns [][]float64) {
	var one [covarianceWidth + varianceWidth][]float64
	for row, group := range groups {
		for i := range one {
			one[i] = columns[i][row:]
		}
		s := states[int(group)*width:]
		mergeComoments(s, covarianceWidth, vector.Zeros(1), one[:covarianceWidth])
		mergeMoments(s[covarianceWidth:], varianceWidth, vector.Zeros(1), one[covarianceWidth:])
	}
}
