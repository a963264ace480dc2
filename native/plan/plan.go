// Package plan owns the step from Substrait messages to operators, as docs/protocol.md describes them.
// It may import any engine package.
//
// A Plan is compiled once per executor and never changes; each task opens its own operators from it.
package plan

import (
	"fmt"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Plan is one compiled fragment of a stage. It is safe for concurrent use.
type Plan struct {
	root  node
	nodes int
}

// Compile reads a serialized Substrait plan. Protobuf's limit on nesting bounds the compiler's recursion.
func Compile(serialized []byte) (*Plan, error) {
	var message pb.Plan
	if err := proto.Unmarshal(serialized, &message); err != nil {
		return nil, fmt.Errorf("reading a Substrait plan: %w", err)
	}
	c := compiler{functions: map[uint32]string{}, nodes: 1}
	for _, extension := range message.GetExtensions() {
		if function := extension.GetExtensionFunction(); function != nil {
			c.functions[function.GetFunctionAnchor()] = function.GetName()
		}
	}
	var root node
	err := fault.Catch(func() {
		c.properties = optionsOf(message.GetAdvancedExtensions())
		if n := len(message.GetRelations()); n != 1 {
			fault.Raisef("it has %d relations, not 1", n)
		}
		root = consumed(c.relation(message.GetRelations()[0].GetRoot().GetInput()))
	})
	if err != nil {
		return nil, fmt.Errorf("compiling a Substrait plan: %w", err)
	}
	return &Plan{root: root, nodes: c.nodes}, nil
}

// Types returns the types of the output columns.
func (p *Plan) Types() []*vector.Type { return p.root.types }

// Open gives the pipeline its metrics and returns its last operator. It raises its failures.
func (p *Plan) Open(pipeline *exec.Pipeline) exec.Operator {
	pipeline.Metrics = make([]exec.Metrics, p.nodes)
	return p.root.open(pipeline)
}
