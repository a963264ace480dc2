package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

const maxSchemaDepth = 200

// A schemaNode is a field of a file's schema.
type schemaNode struct {
	*format.SchemaElement
	children []*schemaNode
	// leaf is the position of a primitive field's chunk in each row group, and -1 for a group.
	leaf int
	// definition and repetition are the levels of a value that is present.
	definition, repetition int32
}

func (n *schemaNode) isGroup() bool { return n.leaf < 0 }

func (n *schemaNode) isRepeated() bool { return n.RepetitionType.V == format.Repeated }

func buildSchema(elements []format.SchemaElement) (root *schemaNode, leaves int) {
	var build func(parent *schemaNode, depth int) *schemaNode
	build = func(parent *schemaNode, depth int) *schemaNode {
		if len(elements) == 0 || depth > maxSchemaDepth {
			damaged("the schema is cut short, or nested more than %d deep", maxSchemaDepth)
		}
		node := &schemaNode{SchemaElement: &elements[0], leaf: -1}
		elements = elements[1:]
		if parent != nil {
			node.definition, node.repetition = parent.definition, parent.repetition
			if node.RepetitionType.V != format.Required {
				node.definition++
			}
			if node.isRepeated() {
				node.repetition++
			}
			if node.Type.Valid {
				node.leaf = leaves
				leaves++
				return node
			}
		}
		for range node.NumChildren.V {
			node.children = append(node.children, build(node, depth+1))
		}
		return node
	}
	root = build(nil, 0)
	return root, leaves
}

var convertedTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8: &format.StringType{}, deprecated.Enum: &format.EnumType{},
	deprecated.Json: &format.JsonType{}, deprecated.Bson: &format.BsonType{},
	deprecated.Map: &format.MapType{}, deprecated.MapKeyValue: &format.MapType{},
	deprecated.List: &format.ListType{}, deprecated.Date: &format.DateType{},
	deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MilliSeconds{}}},
	deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}},
	deprecated.Uint8:           &format.IntType{BitWidth: 8}, deprecated.Int8: &format.IntType{BitWidth: 8, IsSigned: true},
	deprecated.Uint16: &format.IntType{BitWidth: 16}, deprecated.Int16: &format.IntType{BitWidth: 16, IsSigned: true},
	deprecated.Uint32: &format.IntType{BitWidth: 32}, deprecated.Int32: &format.IntType{BitWidth: 32, IsSigned: true},
	deprecated.Uint64: &format.IntType{BitWidth: 64}, deprecated.Int64: &format.IntType{BitWidth: 64, IsSigned: true},
}

// annotation returns the field's logical type, whichever way the file spells it, or nil if it has none.
func (n *schemaNode) annotation() any {
	converted, hasConverted := n.ConvertedType.Get()
	switch {
	case n.LogicalType.Value != nil:
		return n.LogicalType.Value
	case !hasConverted:
		return nil
	case converted == deprecated.Decimal:
		return &format.DecimalType{Precision: n.Precision.V, Scale: n.Scale.V}
	case convertedTypes[converted] != nil:
		return convertedTypes[converted]
	default:
		return converted
	}
}
