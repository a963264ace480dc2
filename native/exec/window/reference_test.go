package window_test

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/gluten-go/gluten-go/native/exec/window"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/rowkey/rowkeytest"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type row = vectortest.Row

func partitionFields(spec *window.Spec) (fields []rowkey.Field) {
	for _, column := range spec.Partition {
		fields = append(fields, rowkey.Field{Column: column, NullsFirst: true})
	}
	return fields
}

func sorted(spec *window.Spec, rows []row) []row {
	fields := append(partitionFields(spec), spec.Order...)
	return slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return rowkeytest.CompareRows(fields, a, b) })
}

// reference computes each call for each of the sorted rows from scratch.
func reference(spec *window.Spec, rows []row) (out []row) {
	for fields := partitionFields(spec); len(rows) > 0; {
		size := 1
		for size < len(rows) && rowkeytest.CompareRows(fields, rows[0], rows[size]) == 0 {
			size++
		}
		for i, current := range rows[:size] {
			result, frame := slices.Clone(current), frameOf(spec, rows[:size], i)
			for _, call := range spec.Calls {
				result = append(result, evaluate(spec, call, rows[:size], frame, i)...)
			}
			out = append(out, result)
		}
		rows = rows[size:]
	}
	return out
}

// withSortedSets gives sets the reference's order. The SQL tests compare theirs with Spark's.
func withSortedSets(spec *window.Spec, rows []row) []row {
	column := len(spec.Input)
	for _, call := range spec.Calls {
		if call.Function == "CollectSet" {
			for _, r := range rows {
				slices.SortFunc(r[column].([]any), rowkeytest.CompareValues)
			}
		}
		column += len(call.Output)
	}
	return rows
}

func frameOf(spec *window.Spec, partition []row, i int) (frame []row) {
	side := func(edge window.Edge, j int) int {
		switch {
		case edge.ByValue:
			moved := slices.Clone(partition[i])
			moved[spec.Order[0].Column] = moved[edge.Column]
			return rowkeytest.CompareRows(spec.Order, partition[j], moved)
		case spec.Frame.Range && edge.Offset == 0:
			return rowkeytest.CompareRows(spec.Order, partition[j], partition[i])
		default:
			return j - i - edge.Offset
		}
	}
	for j, candidate := range partition {
		if side(spec.Frame.Lower, j) >= 0 && side(spec.Frame.Upper, j) <= 0 {
			frame = append(frame, candidate)
		}
	}
	return frame
}

func valuesOf(call window.Call, rows []row) (values []any) {
	_, picks := call.Options["ignoreNulls"]
	for _, r := range rows {
		if value := r[call.Arguments[0]]; value != nil || picks && call.Options["ignoreNulls"] == "false" {
			values = append(values, value)
		}
	}
	return values
}

func pick(values []any, i int) row {
	if i < 0 || i >= len(values) {
		return row{nil, false}
	}
	return row{values[i], true}
}

func evaluate(spec *window.Spec, call window.Call, partition, frame []row, i int) row {
	switch offset := spec.Frame.Lower.Offset; call.Function {
	case "RowNumber":
		return row{int64(i + 1)}
	case "Rank", "DenseRank":
		isPeer := func(a, b row) bool { return rowkeytest.CompareRows(spec.Order, a, b) == 0 }
		if call.Function == "DenseRank" {
			return row{int64(len(slices.CompactFunc(slices.Clone(partition[:i+1]), isPeer)))}
		}
		return row{int64(1 + slices.IndexFunc(partition, func(r row) bool { return isPeer(r, partition[i]) }))}
	case "Lead":
		if offset == 0 {
			return row{partition[i][call.Arguments[0]], true}
		} else if offset > 0 {
			return pick(valuesOf(call, partition[i+1:]), offset-1)
		}
		earlier := valuesOf(call, partition[:i])
		return pick(earlier, len(earlier)+offset)
	default:
		return aggregateOf(call, valuesOf(call, frame))
	}
}

func aggregateOf(call window.Call, values []any) row {
	switch call.Function {
	case "Count":
		return row{int64(len(values))}
	case "First":
		return pick(values, 0)
	case "Last":
		return pick(values, len(values)-1)
	case "NthValue":
		n, _ := strconv.Atoi(call.Options["n"])
		return pick(values, n-1)
	case "CollectList":
		return row{append([]any{}, values...)}
	case "CollectSet":
		slices.SortFunc(values, rowkeytest.CompareValues)
		return row{append([]any{}, slices.Compact(values)...)}
	case "Sum":
		return sumOf(call, values)
	}
	if len(values) == 0 {
		return row{nil}
	} else if call.Function == "Min" {
		return row{slices.MinFunc(values, rowkeytest.CompareValues)}
	}
	return row{slices.MaxFunc(values, rowkeytest.CompareValues)}
}

// sumOf adds floats, or decimals, or integers as try_sum does.
func sumOf(call window.Call, values []any) row {
	var floats float64
	exact, isEmpty := new(big.Int), len(values) == 0
	for _, value := range values {
		switch value := value.(type) {
		case float64:
			floats += value
		case int64:
			if !exact.Add(exact, big.NewInt(value)).IsInt64() {
				return row{nil, false}
			}
		case kernel.Int128:
			exact.Add(exact, new(big.Int).Lsh(big.NewInt(value.Hi), 64)).Add(exact, new(big.Int).SetUint64(value.Lo))
		}
	}
	switch sum := call.Output[0]; {
	case sum.Kind.IsFloat() && isEmpty:
		return row{nil}
	case sum.Kind.IsFloat():
		return row{floats}
	case sum.MayBeWide():
		low := new(big.Int).And(exact, new(big.Int).SetUint64(1<<64-1)).Uint64()
		return row{kernel.Int128{Lo: low, Hi: exact.Rsh(exact, 64).Int64()}, isEmpty}
	default:
		return row{exact.Int64(), isEmpty}
	}
}
