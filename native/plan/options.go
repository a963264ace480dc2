package plan

import (
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/gluten-go/gluten-go/native/fault"
)

// options holds what Substrait has no field for. A missing option reads as the zero value.
type options map[string]*structpb.Value

func optionsOf(extension *extensions.AdvancedExtension) options {
	var fields structpb.Struct
	if enhancement := extension.GetEnhancement(); enhancement != nil {
		fault.Check(enhancement.UnmarshalTo(&fields))
	}
	return fields.GetFields()
}

func (o options) has(name string) bool { return o[name] != nil }

func (o options) integer(name string) int { return int(o[name].GetNumberValue()) }

func (o options) flag(name string) bool { return o[name].GetBoolValue() }

func (o options) text(name string) string { return o[name].GetStringValue() }
