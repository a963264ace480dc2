package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
)

func (c *compiler) aggregate(*pb.AggregateRel, options) node { panic("not built") }
