// Package sample owns the operators that keep the rows which Spark's samplers keep. It imports exec, vector
// and generate.
//
// They pass no key filter down, since each row's fate depends on how many came before it.
package sample

import (
	"io"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/generate"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

type bernoulli struct {
	env          *exec.Env
	input        exec.Operator
	state        uint64
	lower, upper float64
	rows         []int32
	selector     *vector.Selector
	out          vector.Batch
}

// New returns an operator that draws a number for each row as Spark's XORShiftRandom does from a state, and
// keeps the rows whose numbers are at least lower and below upper.
func New(env *exec.Env, input exec.Operator, state uint64, lower, upper float64) exec.Operator {
	return &bernoulli{env: env, input: input, state: state, lower: lower, upper: upper, selector: vector.NewSelector(env.Memory)}
}

func (b *bernoulli) Next() *vector.Batch {
	for {
		batch := b.input.Next()
		if batch == nil {
			return nil
		}
		if rows := b.draw(batch.Len); len(rows) > 0 {
			b.out = vector.Batch{Columns: b.selector.Select(batch.Columns, rows), Len: len(rows)}
			return &b.out
		}
	}
}

func (b *bernoulli) draw(n int) []int32 {
	b.rows = memory.Resize(b.env.Memory, b.rows, n)
	rows, kept, state := b.rows, 0, b.state
	for row := range rows {
		// Java's nextDouble joins 26 and 27 random bits.
		first := xorShift(state)
		state = xorShift(first)
		number := float64(int64(first&(1<<26-1)<<27|state&(1<<27-1))) * 0x1p-53
		rows[kept] = int32(row)
		kept += kernel.Bit(number >= b.lower) & kernel.Bit(number < b.upper)
	}
	b.state = state
	return rows[:kept]
}

func xorShift(x uint64) uint64 {
	x ^= x << 21
	x ^= x >> 35
	return x ^ x<<4
}

// WithReplacement returns an operator that repeats each row as often as the next int64 of draws says. They come
// from Spark's own sampler, whose floating-point arithmetic only the JVM repeats exactly.
func WithReplacement(env *exec.Env, input exec.Operator, draws io.Reader) exec.Operator {
	return generate.NewReplicate(env, input, func(_ *vector.Batch, scratch []int64) []int64 {
		_, err := io.ReadFull(draws, memory.Cast[byte](scratch))
		fault.Check(err)
		return scratch
	})
}
