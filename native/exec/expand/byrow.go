package expand

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

type byRow struct {
	expansion
	env      *exec.Env
	repeater *exec.Repeater
	counts   []int64

	// Positions in the output. A uniform column is a dictionary over its source, and a switching one over its
	// sources' rows laid end to end.
	uniform, switching        []int
	repeated, divided         []*vector.Vector
	stacks                    *vector.Table
	stackRows                 []int32
	uniformRows, switchedRows *vector.Selector
}

// ByRow returns an operator that yields all the projections of a row before the next row's, as Spark does.
// The sources of a column that differs between projections must have no failures.
func ByRow(env *exec.Env, input exec.Operator, types []*vector.Type, projections Projections) exec.Operator {
	e := &byRow{
		expansion: newExpansion(input, projections), env: env, repeater: exec.NewRepeater(env),
		uniformRows: vector.NewSelector(env.Memory), switchedRows: vector.NewSelector(env.Memory),
	}
	for column := range types {
		if projections.isUniform(column) {
			e.uniform = append(e.uniform, column)
		} else {
			e.switching = append(e.switching, column)
		}
	}
	e.stacks = vector.NewTable(env.Memory, vector.Pick(nil, types, e.switching))
	return e
}

func (e *byRow) Next() *vector.Batch {
	rows, projections := e.repeater.Next()
	if len(rows) == 0 {
		if e.batch = e.input.Next(); e.batch == nil {
			return nil
		}
		e.start()
		rows, projections = e.repeater.Next()
	}
	e.place(e.uniform, e.uniformRows.Select(e.repeated, rows))
	e.place(e.switching, e.switched(rows, projections))
	e.out.Len = len(rows)
	return &e.out
}

func (e *byRow) start() {
	e.repeated, e.divided = e.repeated[:0], e.divided[:0]
	for _, column := range e.uniform {
		e.repeated = append(e.repeated, e.batch.Columns[e.Sources[column][0]])
	}
	for _, column := range e.switching {
		for _, source := range e.Sources[column] {
			e.divided = append(e.divided, e.batch.Columns[source])
		}
	}
	e.counts = memory.Resize(e.env.Memory, e.counts, e.batch.Len)
	kernel.Fill(e.counts, int64(e.Count))
	e.repeater.Start(e.counts, e.repeated, e.divided)
}

func (e *byRow) switched(rows, projections []int32) []*vector.Vector {
	from, to := rows[0], rows[len(rows)-1]+1
	for i, column := range e.switching {
		stack := e.stacks.Builders[i]
		stack.Reset()
		for _, source := range e.Sources[column] {
			stack.AppendBorrowed(e.batch.Columns[source], vector.AllRows(int(to))[from:])
		}
	}
	e.stackRows = memory.Resize(e.env.Memory, e.stackRows, len(rows))
	for i, row := range rows {
		e.stackRows[i] = projections[i]*(to-from) + row - from
	}
	return e.switchedRows.Select(e.stacks.Columns, e.stackRows)
}

func (e *byRow) place(positions []int, columns []*vector.Vector) {
	for i, position := range positions {
		e.out.Columns[position] = columns[i]
	}
}
