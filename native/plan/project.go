package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
)

func (c *compiler) filter(*pb.FilterRel, options) node { panic("not built") }

func (c *compiler) project(*pb.ProjectRel, options) node { panic("not built") }
