package exec

import "github.com/gluten-go/gluten-go/native/vector"

type pick struct {
	input   Operator
	columns []int
	out     vector.Batch
}

// NewPick returns an operator that yields the given columns of its input.
func NewPick(input Operator, columns []int) Operator { return &pick{input: input, columns: columns} }

func (p *pick) Next() *vector.Batch {
	batch := p.input.Next()
	if batch == nil {
		return nil
	}
	p.out = vector.Batch{Columns: vector.Pick(p.out.Columns, batch.Columns, p.columns), Len: batch.Len}
	return &p.out
}

func (p *pick) PushFilter(column int, filter KeyFilter) {
	PushFilter(p.input, p.columns[column], filter)
}

// Columns returns the positions from first up to but not including end.
func Columns(first, end int) []int {
	columns := make([]int, end-first)
	for i := range columns {
		columns[i] = first + i
	}
	return columns
}
