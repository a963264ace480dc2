package plan

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/scan"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/vector"
)

func (c *compiler) readParquet(rel *pb.ReadRel, opts options) node {
	types := typesOf(rel.GetBaseSchema())
	stored := len(types) - opts.integer("partitionColumns")
	names := rel.GetBaseSchema().GetNames()
	spec := &scan.Spec{
		Fields: fieldsOf(types[:stored], &names, true), Partition: types[stored:],
		Settings: parquet.Settings{
			CaseSensitive: opts.flag("caseSensitive"), ConvertInt96Zone: opts.flag("convertInt96Zone"),
			RebaseDatetimes: opts.flag("rebaseDatetimes"), RebaseInt96: opts.flag("rebaseInt96"),
		},
		Ports: scan.Ports{
			Splits: opts.integer("port"), Files: opts.integer("filesPort"),
			Deferrals: opts.integer("deferralsPort"), Deferred: opts.integer("deferredPort"),
		},
	}
	spec.Output = exec.Columns(0, len(types))
	// The scan takes the emit over, so that it decodes no column just to have it dropped.
	if emit := rel.GetCommon().GetEmit(); emit != nil {
		spec.Output, rel.Common.EmitKind = nil, nil
		for _, column := range emit.GetOutputMapping() {
			spec.Output = append(spec.Output, int(column))
		}
	}
	if rel.GetFilter() != nil {
		spec.Conjuncts = c.scanConjuncts(rel.GetFilter(), types)
	}
	return c.operator("Parquet scan", vector.Pick(nil, types, spec.Output), func(env *exec.Env) exec.Operator {
		return scan.New(env, spec)
	})
}

// fieldsOf takes the names of columns and of structs' fields from a list, depth first.
func fieldsOf(types []*vector.Type, names *[]string, areNamed bool) []parquet.Field {
	fields := make([]parquet.Field, len(types))
	name := ""
	for i, t := range types {
		if areNamed {
			if len(*names) == 0 {
				fault.Raisef("a Parquet read does not name all its fields")
			}
			name, *names = (*names)[0], (*names)[1:]
		}
		fields[i] = parquet.Field{Name: name, Type: t, Children: fieldsOf(t.Children, names, t.Kind == vector.Struct)}
	}
	return fields
}

// callOf returns the function that an expression calls, if any, and its arguments.
func (c *compiler) callOf(e *pb.Expression) (name string, args []*pb.Expression) {
	call := e.GetScalarFunction()
	if call == nil {
		return "", nil
	}
	for _, argument := range call.GetArguments() {
		args = append(args, argument.GetValue())
	}
	return c.functions[call.GetFunctionReference()], args
}

func (c *compiler) scanConjuncts(condition *pb.Expression, types []*vector.Type) []scan.Conjunct {
	name, args := c.callOf(condition)
	if name == "And" {
		return append(c.scanConjuncts(args[0], types), c.scanConjuncts(args[1], types)...)
	}
	return []scan.Conjunct{{
		Columns: c.expression(condition, types).Columns(), Open: c.predicate(condition, types), Implied: c.implied(condition, types),
		IsNullCheck: name == "IsNotNull" && args[0].GetSelection() != nil,
	}}
}
