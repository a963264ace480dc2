package plan

import (
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/vector"
)

// predicate compiles a condition on columns of the input types, and returns what opens it in a task.
func (c *compiler) predicate(condition *pb.Expression, input []*vector.Type) func(*exec.Env) exec.Predicate {
	compiled := c.expression(condition, input)
	return func(env *exec.Env) exec.Predicate { return expr.NewPredicate(env, compiled) }
}

// expression compiles an expression over columns of the input types.
func (c *compiler) expression(message *pb.Expression, input []*vector.Type) *expr.Node {
	return c.subexpression(catalog.NewCompiler(input), message)
}

func (c *compiler) subexpression(nodes *expr.Compiler, message *pb.Expression) *expr.Node {
	switch message := message.GetRexType().(type) {
	case *pb.Expression_Selection:
		return nodes.Column(column(message.Selection))
	case *pb.Expression_Literal_:
		return nodes.Literal(literalOf(message.Literal))
	case *pb.Expression_ScalarFunction_:
		return c.call(nodes, message.ScalarFunction)
	default:
		fault.Raisef("unsupported expression %T", message)
		return nil
	}
}

func (c *compiler) call(nodes *expr.Compiler, call *pb.Expression_ScalarFunction) *expr.Node {
	name, opts := c.functions[call.GetFunctionReference()], functionOptions(call.GetOptions())
	catalyst, err := strconv.Atoi(opts["catalyst"])
	if err != nil {
		fault.Raisef("function %q does not number its Catalyst expression", name)
	}
	for option := range opts {
		if c.properties.has(option) {
			opts[option] = c.properties.text(option)
		}
	}
	site := expr.Site{
		Type: typeOf(call.GetOutputType()), Options: opts, Catalyst: catalyst, Volatile: opts["volatile"] == "true",
	}
	var lambdas []*pb.Expression_Lambda
	for _, argument := range call.GetArguments() {
		if lambda := argument.GetValue().GetLambda(); lambda != nil {
			lambdas = append(lambdas, lambda)
			continue
		}
		site.Args = append(site.Args, c.subexpression(nodes, argument.GetValue()))
		if lambdas != nil {
			site.Captures++
		}
	}
	for _, lambda := range lambdas {
		columns := typesOf(&pb.NamedStruct{Struct: lambda.GetParameters()})
		site.Lambdas = append(site.Lambdas,
			expr.Lambda{Body: c.expression(lambda.GetBody(), columns), Parameters: len(columns) - site.Captures})
	}
	return nodes.Call(name, site)
}

// functionOptions returns the options of a scalar or aggregate function, by name.
func functionOptions(messages []*pb.FunctionOption) map[string]string {
	values := map[string]string{}
	for _, option := range messages {
		if preference := option.GetPreference(); len(preference) > 0 {
			values[option.GetName()] = preference[0]
		}
	}
	return values
}
