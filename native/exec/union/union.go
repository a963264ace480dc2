// Package union owns UNION ALL. It imports exec.
package union

import "github.com/gluten-go/gluten-go/native/exec"

type union struct {
	exec.Operator
	inputs []exec.Operator
}

// New returns an operator that yields the batches of each input in turn.
func New(inputs []exec.Operator) exec.Operator {
	u := &union{inputs: inputs}
	u.Operator = exec.Concat(u.nextInput)
	return u
}

func (u *union) nextInput() exec.Operator {
	if len(u.inputs) == 0 {
		return nil
	}
	input := u.inputs[0]
	u.inputs = u.inputs[1:]
	return input
}

func (u *union) PushFilter(column int, filter exec.KeyFilter) {
	for _, input := range u.inputs {
		exec.PushFilter(input, column, filter)
	}
}
