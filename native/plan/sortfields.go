package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
)

var sortDirections = map[pb.SortField_SortDirection]rowkey.Field{
	pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST:  {NullsFirst: true},
	pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST:   {},
	pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST: {Descending: true, NullsFirst: true},
	pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST:  {Descending: true},
}

func (c *compiler) sortFields(sorts []*pb.SortField) []rowkey.Field {
	fields := make([]rowkey.Field, len(sorts))
	for i, sort := range sorts {
		field, known := sortDirections[sort.GetDirection()]
		if !known {
			fault.Raisef("unsupported sort direction %s", sort.GetDirection())
		}
		field.Column = column(sort.GetExpr().GetSelection())
		fields[i] = field
	}
	return fields
}
