package join

import (
	"io"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// The types of the columns that Number and Flag add.
var (
	NumberType = vector.Of(vector.Int64)
	FlagType   = markType
)

// A columnAdder gives each batch one more column, which fill writes.
type columnAdder struct {
	input  exec.Operator
	column *vector.Builder
	fill   func(column *vector.Builder, batch *vector.Batch)
}

func (a *columnAdder) Next() *vector.Batch {
	batch := a.input.Next()
	if batch == nil {
		return nil
	}
	a.fill(a.column, batch)
	return &vector.Batch{Columns: append(slices.Clip(batch.Columns), &a.column.Vector), Len: batch.Len}
}

// Number returns an operator that adds a column with each row's position.
func Number(account *memory.Account, input exec.Operator) exec.Operator {
	var next int64
	return &columnAdder{input, vector.NewBuilder(account, NumberType), func(column *vector.Builder, batch *vector.Batch) {
		numbers := vector.Start[int64](column, batch.Len)
		for i := range numbers {
			numbers[i] = next + int64(i)
		}
		next += int64(batch.Len)
	}}
}

// Flag returns an operator that adds a boolean column, from a byte per row that is 0 or 1.
func Flag(account *memory.Account, input exec.Operator, flags io.Reader) exec.Operator {
	return &columnAdder{input, vector.NewBuilder(account, FlagType), func(column *vector.Builder, batch *vector.Batch) {
		_, err := io.ReadFull(flags, vector.Start[byte](column, batch.Len))
		fault.Check(err)
	}}
}
