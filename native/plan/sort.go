package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
)

func (c *compiler) sort(*pb.SortRel, options) node { panic("not built") }

func (c *compiler) fetch(*pb.FetchRel, options) node { panic("not built") }
