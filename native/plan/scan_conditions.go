package plan

import (
	"bytes"
	"math"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec/scan"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// mirrored gives the comparison that holds with the operands swapped.
var mirrored = map[string]string{
	"EqualTo": "EqualTo", "EqualNullSafe": "EqualNullSafe", "NotEqualTo": "NotEqualTo",
	"LessThan": "GreaterThan", "LessThanOrEqual": "GreaterThanOrEqual",
	"GreaterThan": "LessThan", "GreaterThanOrEqual": "LessThanOrEqual",
}

// implied returns what statistics can check of a condition, or nil.
func (c *compiler) implied(condition *pb.Expression, types []*vector.Type) *scan.Condition {
	name, args := c.callOf(condition)
	switch name {
	case "And":
		return &scan.Condition{All: []*scan.Condition{c.implied(args[0], types), c.implied(args[1], types)}}
	case "Or":
		return &scan.Condition{Any: []*scan.Condition{c.implied(args[0], types), c.implied(args[1], types)}}
	case "Not":
		if name, args = c.callOf(args[0]); name != "EqualTo" {
			return nil
		}
		name = "NotEqualTo"
	}
	if mirror := mirrored[name]; mirror != "" && args[0].GetLiteral() != nil {
		name, args = mirror, []*pb.Expression{args[1], args[0]}
	}
	if len(args) == 0 || args[0].GetSelection() == nil {
		return nil
	}
	values := &scan.Values{Column: column(args[0].GetSelection()), AllowsNull: name == "IsNull"}
	operands, known := operandsOf(args[1:], types[values.Column])
	if !known {
		return nil
	}
	if values.Ranges, known = rangesOf(name, operands); !known {
		return nil
	}
	return &scan.Condition{Values: values}
}

// operandsOf returns the values of literals of a type, if that is what all the expressions are.
func operandsOf(args []*pb.Expression, t *vector.Type) (operands []*parquet.Value, known bool) {
	for _, argument := range args {
		if argument.GetLiteral() == nil {
			return nil, false
		}
		literalType, literal := literalOf(argument.GetLiteral())
		if literalType.Kind != t.Kind || literalType.Scale != t.Scale {
			return nil, false
		}
		var value parquet.Value
		switch literal := literal.(type) {
		case bool:
			value.Integer = kernel.Widen(int64(kernel.Bit(literal)))
		case int64:
			value.Integer = kernel.Widen(literal)
		case kernel.Int128:
			value.Integer = literal
		case string:
			value.Bytes = []byte(literal)
		case float64:
			if value.Float = literal; math.IsNaN(literal) {
				return nil, false
			}
		default:
			return nil, false
		}
		operands = append(operands, &value)
	}
	return operands, true
}

// rangesOf returns the values of a column for which a function of it and the operands is true.
func rangesOf(function string, operands []*parquet.Value) (ranges []scan.Range, known bool) {
	switch function {
	case "IsNull":
	case "IsNotNull":
		ranges = []scan.Range{{}}
	case "EqualTo", "EqualNullSafe", "In":
		for _, operand := range operands {
			ranges = append(ranges, scan.Range{Low: operand, High: operand})
		}
		return ranges, len(operands) > 0
	case "NotEqualTo":
		ranges = []scan.Range{{High: operands[0], ExcludesHigh: true}, {Low: operands[0], ExcludesLow: true}}
	case "LessThan", "LessThanOrEqual":
		ranges = []scan.Range{{High: operands[0], ExcludesHigh: function == "LessThan"}}
	case "GreaterThan", "GreaterThanOrEqual":
		ranges = []scan.Range{{Low: operands[0], ExcludesLow: function == "GreaterThan"}}
	case "StartsWith":
		ranges = []scan.Range{{Low: operands[0], High: afterPrefix(operands[0].Bytes), ExcludesHigh: true}}
	default:
		return nil, false
	}
	return ranges, true
}

// afterPrefix returns the least string above all that have a prefix, or nil if there is none.
func afterPrefix(prefix []byte) *parquet.Value {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < math.MaxUint8 {
			return &parquet.Value{Bytes: append(bytes.Clone(prefix[:i]), prefix[i]+1)}
		}
	}
	return nil
}
