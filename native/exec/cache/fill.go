// Package cache owns the form in which Spark's table cache holds rows: a block per column, with the
// statistics by which Spark skips batches. It imports exec, format/block and rowkey.
package cache

import (
	"math"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/format/block"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An entry starts with these fields.
const (
	rowsField   = iota
	leaderField // the block of no columns
	entryFields
)

// Then it has these for each column.
const (
	blockField = iota
	lowestField
	highestField
	nullsField
	footprintField
	columnFields
)

// EntryTypes returns the fields of the row that stands for one cached batch.
func EntryTypes(types []*vector.Type) []*vector.Type {
	binary, count := vector.Of(vector.Binary), vector.Of(vector.Int32)
	fields := []*vector.Type{count, binary}
	for _, t := range types {
		fields = append(fields, binary, t, t, count, vector.Of(vector.Int64))
	}
	return fields
}

type filler struct {
	env      *exec.Env
	input    exec.Operator
	leader   *block.Encoder
	encoders []*block.Encoder
	rows     *vector.Table
	entry    *vector.Table
	held     *vector.Batch // pulled, and not yet in rows
	ended    bool
	integers []int64
}

// NewFiller returns an operator that yields its input as entries, one at a time. lz4Gain is as for
// block.NewEncoder.
func NewFiller(env *exec.Env, input exec.Operator, types []*vector.Type, lz4Gain float64) exec.Operator {
	oneBlock := block.Limits{Rows: vector.MaxRows, Bytes: math.MaxInt}
	f := &filler{
		env: env, input: input, leader: block.NewEncoder(env.Memory, nil, oneBlock, 0),
		rows: vector.NewTable(env.Memory, types), entry: vector.NewTable(env.Memory, EntryTypes(types)),
	}
	for i := range types {
		f.encoders = append(f.encoders, block.NewEncoder(env.Memory, types[i:i+1], oneBlock, lz4Gain))
	}
	return f
}

func (f *filler) Next() *vector.Batch {
	if f.gather(); f.rows.Len == 0 {
		return nil
	}
	f.entry.Reset()
	f.entry.Len = 1
	f.entry.Builders[rowsField].AppendIntegers([]int64{int64(f.rows.Len)})
	f.encode(f.leader, nil, f.entry.Builders[leaderField])
	for i, column := range f.rows.Columns {
		fields := f.entry.Builders[entryFields+i*columnFields:]
		nulls := kernel.CountTrue(column.Nulls)
		f.encode(f.encoders[i], f.rows.Columns[i:i+1], fields[blockField])
		f.bound(column, nulls, fields[lowestField], fields[highestField])
		fields[nullsField].AppendIntegers([]int64{int64(nulls)})
		fields[footprintField].AppendIntegers([]int64{column.Footprint()})
	}
	return &f.entry.Batch
}

// gather merges small batches, since each entry costs the JVM several objects per column.
func (f *filler) gather() {
	f.rows.Reset()
	for bytes := int64(0); !f.ended && f.rows.Len < f.env.BatchRows && bytes < int64(f.env.BatchLimit()); f.held = nil {
		if f.held == nil {
			f.held = f.input.Next()
		}
		f.ended = f.held == nil
		if f.ended || f.rows.Len+f.held.Len > vector.MaxRows {
			return
		}
		f.rows.Append(f.held, nil)
		bytes += f.held.Footprint()
	}
}

func (f *filler) encode(encoder *block.Encoder, columns []*vector.Vector, into *vector.Builder) {
	encoder.Encode(columns, 0, f.rows.Len, func(encoded []byte) {
		value := vector.Start[vector.View](into, 1)
		value[0] = vector.CopyView(&into.Strings, encoded)
	})
}

// bound appends a column's least and greatest values, or nulls for the types that Spark does not skip by.
func (f *filler) bound(column *vector.Vector, nulls int, lowest, highest *vector.Builder) {
	switch t := column.Type; {
	case nulls == column.Len || t.Kind.IsNested() || t.Kind == vector.Binary:
		lowest.AppendNulls(1)
		highest.AppendNulls(1)
	case nulls == 0 && t.IsInteger():
		f.integers = memory.Resize(f.env.Memory, f.integers, column.Len)
		low, high := kernel.Extremes(vector.Integers(column, f.integers))
		lowest.AppendIntegers([]int64{low})
		highest.AppendIntegers([]int64{high})
	default:
		low, high := extremeRows(column)
		lowest.Append(column.Slice(low, low+1), nil)
		highest.Append(column.Slice(high, high+1), nil)
	}
}

// extremeRows returns where the least and the greatest value are in a column that is not all null.
func extremeRows(column *vector.Vector) (low, high int) {
	low = -1
	for row := range column.Len {
		switch {
		case column.IsNull(row):
		case low < 0:
			low, high = row, row
		case rowkey.Compare(column, row, column, high) > 0:
			high = row
		case rowkey.Compare(column, row, column, low) < 0:
			low = row
		}
	}
	return low, high
}
