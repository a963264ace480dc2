package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
)

func (c *compiler) hashJoin(*pb.HashJoinRel, options) node { panic("not built") }
