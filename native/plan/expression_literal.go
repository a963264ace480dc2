package plan

import (
	"encoding/binary"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// literalOf returns a literal's type, and its value as vector.Builder.AppendValue takes it.
func literalOf(literal *pb.Expression_Literal) (*vector.Type, any) {
	switch l := literal.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		return typeOf(l.Null), nil
	case *pb.Expression_Literal_Boolean:
		return vector.Of(vector.Bool), l.Boolean
	case *pb.Expression_Literal_I8:
		return vector.Of(vector.Int8), int64(l.I8)
	case *pb.Expression_Literal_I16:
		return vector.Of(vector.Int16), int64(l.I16)
	case *pb.Expression_Literal_I32:
		return vector.Of(vector.Int32), int64(l.I32)
	case *pb.Expression_Literal_I64:
		return vector.Of(vector.Int64), l.I64
	case *pb.Expression_Literal_Fp32:
		return vector.Of(vector.Float32), float64(l.Fp32)
	case *pb.Expression_Literal_Fp64:
		return vector.Of(vector.Float64), l.Fp64
	case *pb.Expression_Literal_String_:
		return vector.Of(vector.String), l.String_
	case *pb.Expression_Literal_Binary:
		return vector.Of(vector.Binary), string(l.Binary)
	case *pb.Expression_Literal_Date:
		return vector.Of(vector.Date), int64(l.Date)
	case *pb.Expression_Literal_PrecisionTimestampTz:
		return vector.Of(vector.Timestamp), l.PrecisionTimestampTz.GetValue()
	case *pb.Expression_Literal_PrecisionTimestamp_:
		return vector.Of(vector.TimestampNTZ), l.PrecisionTimestamp.GetValue()
	case *pb.Expression_Literal_IntervalYearToMonth_:
		return vector.Of(vector.YearMonth), 12*int64(l.IntervalYearToMonth.GetYears()) + int64(l.IntervalYearToMonth.GetMonths())
	case *pb.Expression_Literal_IntervalDayToSecond_:
		seconds := 86_400*int64(l.IntervalDayToSecond.GetDays()) + int64(l.IntervalDayToSecond.GetSeconds())
		return vector.Of(vector.DayTime), 1_000_000*seconds + l.IntervalDayToSecond.GetSubseconds()
	case *pb.Expression_Literal_Decimal_:
		return decimalLiteral(l.Decimal)
	default:
		return nestedLiteral(literal)
	}
}

func decimalLiteral(literal *pb.Expression_Literal_Decimal) (*vector.Type, any) {
	bytes := literal.GetValue()
	if len(bytes) != 16 {
		fault.Raisef("a decimal literal has %d bytes, not 16", len(bytes))
	}
	value := kernel.Int128{Lo: binary.LittleEndian.Uint64(bytes), Hi: int64(binary.LittleEndian.Uint64(bytes[8:]))}
	return vector.DecimalOf(int(literal.GetPrecision()), int(literal.GetScale())), value
}

func nestedLiteral(literal *pb.Expression_Literal) (*vector.Type, any) {
	switch l := literal.GetLiteralType().(type) {
	case *pb.Expression_Literal_EmptyList:
		return vector.Of(vector.Array, typeOf(l.EmptyList.GetType())), []any{}
	case *pb.Expression_Literal_EmptyMap:
		return vector.Of(vector.Map, typeOf(l.EmptyMap.GetKey()), typeOf(l.EmptyMap.GetValue())), []any{}
	case *pb.Expression_Literal_Struct_:
		types, fields := literalsOf(l.Struct.GetFields()...)
		return vector.Of(vector.Struct, types...), fields
	case *pb.Expression_Literal_List_:
		types, elements := literalsOf(l.List.GetValues()...)
		return vector.Of(vector.Array, types[0]), elements
	case *pb.Expression_Literal_Map_:
		var types []*vector.Type
		entries := make([]any, len(l.Map.GetKeyValues()))
		for i, entry := range l.Map.GetKeyValues() {
			types, entries[i] = literalsOf(entry.GetKey(), entry.GetValue())
		}
		return vector.Of(vector.Map, types[0], types[1]), entries
	default:
		fault.Raisef("unsupported literal %T", l)
		return nil, nil
	}
}

func literalsOf(literals ...*pb.Expression_Literal) ([]*vector.Type, []any) {
	types, values := make([]*vector.Type, len(literals)), make([]any, len(literals))
	for i, literal := range literals {
		types[i], values[i] = literalOf(literal)
	}
	return types, values
}
