package json

import (
	stdjson "encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/vector"
)

// A Schema is a type with the names of its structs' fields. It is immutable.
type Schema struct {
	*vector.Type
	// Name is that of a struct's field.
	Name string
	// Parts has the schemas of the type's children.
	Parts []*Schema

	positions map[string]int
	// lengths has a bit for the length of each field's name, modulo 64.
	lengths uint64
}

// sparkType is Spark's JSON form of a nested type.
type sparkType struct {
	ElementType, ValueType stdjson.RawMessage
	Fields                 []struct {
		Name     string
		Type     stdjson.RawMessage
		Metadata map[string]stdjson.RawMessage
	}
}

// ParseSchema names the fields of a type from Spark's JSON form of it. It returns nil if the two differ, or if a field
// has a default value or a name that Java may have altered.
func ParseSchema(t *vector.Type, description []byte) *Schema {
	s := &Schema{Type: t}
	if !t.Kind.IsNested() {
		return s
	}
	var described sparkType
	if stdjson.Unmarshal(description, &described) != nil {
		return nil
	}
	switch t.Kind {
	case vector.Array:
		s.Parts = []*Schema{ParseSchema(t.Children[0], described.ElementType)}
	case vector.Map:
		s.Parts = []*Schema{{Type: t.Children[0]}, ParseSchema(t.Children[1], described.ValueType)}
	default:
		if len(described.Fields) != len(t.Children) {
			return nil
		}
		s.positions = map[string]int{}
		for i, field := range described.Fields {
			part := ParseSchema(t.Children[i], field.Type)
			if part == nil || field.Metadata["EXISTS_DEFAULT"] != nil || strings.ContainsRune(field.Name, utf8.RuneError) {
				return nil
			}
			part.Name, s.positions[field.Name] = field.Name, i
			s.Parts, s.lengths = append(s.Parts, part), s.lengths|1<<(len(field.Name)%64)
		}
	}
	if slices.Contains(s.Parts, nil) {
		return nil
	}
	return s
}

// Contains reports whether a test holds for the schema or any within it.
func (s *Schema) Contains(test func(*Schema) bool) bool {
	return test(s) || slices.ContainsFunc(s.Parts, func(part *Schema) bool { return part.Contains(test) })
}

// RepeatsName reports whether two fields of a struct have one name.
func (s *Schema) RepeatsName() bool {
	return s.Kind == vector.Struct && len(s.positions) < len(s.Parts)
}

// Position returns that of a struct's field, or -1. It is fastest if the guess is right.
func (s *Schema) Position(name []byte, guess int) int {
	const fewFields = 12
	switch {
	case s.lengths>>(uint(len(name))%64)&1 == 0:
		return -1
	case guess < len(s.Parts) && s.Parts[guess].Name == string(name):
		return guess
	case len(s.Parts) <= fewFields:
		for position, part := range s.Parts {
			if part.Name == string(name) {
				return position
			}
		}
	default:
		if position, ok := s.positions[string(name)]; ok {
			return position
		}
	}
	return -1
}
