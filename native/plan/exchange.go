package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/vector"
)

func (c *compiler) exchange(*pb.ExchangeRel, options) node { panic("not built") }

func (c *compiler) readBlocks([]*vector.Type, int) node { panic("not built") }
