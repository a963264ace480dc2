package plan

import (
	"github.com/substrait-io/substrait-go/v8/types"
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

// kindsByName is keyed by the short names that Substrait uses in signatures.
var kindsByName = map[string]vector.Kind{
	"bool": vector.Bool, "i8": vector.Int8, "i16": vector.Int16, "i32": vector.Int32, "i64": vector.Int64,
	"fp32": vector.Float32, "fp64": vector.Float64, "str": vector.String, "vbin": vector.Binary,
	"date": vector.Date, "ptstz": vector.Timestamp, "pts": vector.TimestampNTZ,
	"iyear": vector.YearMonth, "iday": vector.DayTime,
}

func typeOf(message *pb.Type) *vector.Type { return engineType(types.TypeFromProto(message)) }

func typesOf(schema *pb.NamedStruct) []*vector.Type {
	return typeOf(&pb.Type{Kind: &pb.Type_Struct_{Struct: schema.GetStruct()}}).Children
}

func engineType(t types.Type) *vector.Type {
	switch t := t.(type) {
	case *types.DecimalType:
		return vector.DecimalOf(int(t.Precision), int(t.Scale))
	case *types.ListType:
		return vector.Of(vector.Array, engineType(t.Type))
	case *types.MapType:
		return vector.Of(vector.Map, engineType(t.Key), engineType(t.Value))
	case *types.StructType:
		fields := make([]*vector.Type, len(t.Types))
		for i, field := range t.Types {
			fields[i] = engineType(field)
		}
		return vector.Of(vector.Struct, fields...)
	case *types.UserDefinedType:
		return vector.Of(vector.Null)
	}
	kind, known := kindsByName[t.ShortString()]
	if !known {
		fault.Raisef("unsupported type %s", t)
	}
	return vector.Of(kind)
}
