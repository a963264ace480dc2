package exectest

import "github.com/gluten-go/gluten-go/native/exec"

// A FilterLog is an input that notes the columns on which it is offered key filters.
type FilterLog struct {
	exec.Operator
	Columns []int
}

// PushFilter notes the column.
func (l *FilterLog) PushFilter(column int, _ exec.KeyFilter) { l.Columns = append(l.Columns, column) }
