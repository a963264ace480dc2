package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/gluten-go/gluten-go/native/fault"
)

// extension compiles the relations that Substrait lacks. The detail is the relation's name.
func (c *compiler) extension(rel *pb.ExtensionSingleRel, opts options) node {
	var name wrapperspb.StringValue
	fault.Check(rel.GetDetail().UnmarshalTo(&name))
	input := c.relation(rel.GetInput())
	switch name.GetValue() {
	case "explode":
		return c.explode(input, opts)
	case "replicate":
		return c.replicate(input)
	case "sample":
		return c.sample(input, opts)
	case "number":
		return c.number(input)
	case "flag":
		return c.flag(input, opts)
	default:
		fault.Raisef("unsupported extension relation %q", name.GetValue())
		return node{}
	}
}
