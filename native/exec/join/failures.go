package join

import (
	"encoding/binary"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// maxLoggedRows bounds the exceptions that are kept. A later row borrows those of one that failed in the same
// columns.
const maxLoggedRows = 4096

var failureNumberType = vector.Of(vector.Int32)

// A failureLog keeps the failures of rows that go to disk, and gives each row a number to find them by.
type failureLog struct {
	// width is how many columns can fail. The numbers come after them.
	width int
	// rows has the failures of the numbers from 1 on.
	rows      [][]failure
	byColumns map[string]int32
}

type failure struct {
	column int
	err    error
}

// record returns an operator that adds the column of numbers.
func (l *failureLog) record(account *memory.Account, input exec.Operator) exec.Operator {
	l.byColumns = map[string]int32{}
	return &columnAdder{input, vector.NewBuilder(account, failureNumberType), func(column *vector.Builder, batch *vector.Batch) {
		numbers := vector.Start[int32](column, batch.Len)
		clear(numbers)
		if slices.ContainsFunc(batch.Columns, func(v *vector.Vector) bool { return v.Failures != nil }) {
			for row := range numbers {
				numbers[row] = l.number(batch, row)
			}
		}
	}}
}

func (l *failureLog) number(batch *vector.Batch, row int) int32 {
	var failures []failure
	var columns []byte
	for i, v := range batch.Columns {
		if v.Failures != nil && v.Failures[row] != nil {
			failures, columns = append(failures, failure{i, v.Failures[row]}), binary.AppendUvarint(columns, uint64(i))
		}
	}
	if failures != nil && (len(l.rows) < maxLoggedRows || l.byColumns[string(columns)] == 0) {
		l.rows = append(l.rows, failures)
		l.byColumns[string(columns)] = int32(len(l.rows))
	}
	return l.byColumns[string(columns)]
}

// restore returns an operator that gives the recorded columns, which start at first, their failures again.
// The recording must be over.
func (l *failureLog) restore(input exec.Operator, first int) exec.Operator {
	if len(l.rows) == 0 {
		return input
	}
	return &failureRestorer{l, input, first}
}

type failureRestorer struct {
	log   *failureLog
	input exec.Operator
	first int
}

func (r *failureRestorer) Next() *vector.Batch {
	batch := r.input.Next()
	if batch == nil {
		return nil
	}
	restored := &vector.Batch{Columns: slices.Clone(batch.Columns), Len: batch.Len}
	numbers := batch.Columns[r.first+r.log.width]
	for row := range batch.Len {
		number := vector.IntegerAt(numbers.Leaf(), numbers.LeafRow(row))
		if number == 0 || numbers.IsNull(row) {
			continue
		}
		for _, f := range r.log.rows[number-1] {
			column := &restored.Columns[r.first+f.column]
			if *column == batch.Columns[r.first+f.column] {
				marked := **column
				marked.Failures, *column = make([]error, batch.Len), &marked
			}
			(*column).Failures[row] = f.err
		}
	}
	return restored
}
