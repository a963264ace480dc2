package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
)

func (c *compiler) readParquet(*pb.ReadRel, options) node { panic("not built") }
