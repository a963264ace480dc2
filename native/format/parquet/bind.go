package parquet

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/vector"
)

// A Field is a column as Spark asks for it. Children has an entry for each child of Type.
type Field struct {
	Name     string
	Type     *vector.Type
	Children []Field
}

// Settings are those of Spark that change what a file means.
type Settings struct {
	CaseSensitive bool
	// RebaseDatetimes and RebaseInt96 say that old values of a file that Spark did not write are rebased or
	// refused, and not read as they are.
	RebaseDatetimes, RebaseInt96 bool
	// ConvertInt96Zone shifts the INT96 values of a file that parquet-mr did not write.
	ConvertInt96Zone bool
}

// A Column is a Field found in a file.
type Column struct {
	Type *vector.Type

	// node has the levels of a value that is not null. slot is the nearest repeated field at or above it,
	// or the root: each of its entries is a row of this column's vector.
	node, slot *schemaNode
	// entries is the repeated field of an array or map.
	entries *schemaNode
	// children has nil for a struct's field that the file lacks.
	children []*Column

	conversion conversion
	// floor is the least value that Spark reads as it is stored.
	floor int64
}

// The first day and microsecond from which Spark's two calendars agree, in every time zone.
const (
	firstModernDay         = -141427
	firstModernMicrosecond = -2208988800_000000
)

type binder struct {
	Settings
	createdByParquetMR bool
}

// Bind finds a field in the file. It returns nil if the file lacks it. Its only error is ErrUnsupported.
func (f *File) Bind(field Field, settings Settings) (*Column, error) {
	if version, bySpark := f.property("org.apache.spark.version"); bySpark {
		_, legacyDatetimes := f.property("org.apache.spark.legacyDateTime")
		_, legacyInt96 := f.property("org.apache.spark.legacyINT96")
		settings.RebaseDatetimes = version < "3.0.0" || legacyDatetimes
		settings.RebaseInt96 = version < "3.1.0" || legacyInt96
	}
	b := binder{settings, strings.HasPrefix(f.metadata.CreatedBy, "parquet-mr")}
	return b.member(field, f.root, f.root)
}

func (b *binder) member(field Field, group, slot *schemaNode) (*Column, error) {
	var match *schemaNode
	for _, child := range group.children {
		if child.Name == field.Name || !b.CaseSensitive && strings.EqualFold(child.Name, field.Name) {
			if match != nil {
				return nil, unsupported("more than one column is named %s", field.Name)
			}
			match = child
		}
	}
	isASCII := utf8.RuneCountInString(field.Name) == len(field.Name)
	switch {
	case !b.CaseSensitive && !isASCII && (match == nil || match.Name != field.Name):
		return nil, unsupported("only Java knows the lower case of %s", field.Name)
	case match == nil:
		return nil, nil
	case !match.isRepeated():
		return b.value(field, match, slot)
	case field.Type.Kind != vector.Array:
		return nil, mismatch(field)
	default: // A repeated field outside a list is a list that cannot be null.
		return b.collection(field, group, slot, match, match)
	}
}

func mismatch(field Field) error {
	return unsupported("column %s is not stored as %s", field.Name, field.Type)
}

func (b *binder) value(field Field, node, slot *schemaNode) (*Column, error) {
	kind := field.Type.Kind
	if kind.IsNested() != node.isGroup() {
		return nil, mismatch(field)
	}
	if !node.isGroup() {
		return b.primitive(field, node, slot)
	}
	annotation := node.annotation()
	if kind == vector.Struct && annotation == nil {
		return b.structure(field, node, slot)
	}
	if len(node.children) != 1 || !node.children[0].isRepeated() {
		return nil, mismatch(field)
	}
	entries := node.children[0]
	switch annotation.(type) {
	case *format.ListType:
		if kind != vector.Array {
			break
		}
		// Older writers repeat the element itself.
		if len(entries.children) != 1 || entries.Name == "array" || entries.Name == node.Name+"_tuple" {
			return b.collection(field, node, slot, entries, entries)
		}
		return b.collection(field, node, slot, entries, entries.children...)
	case *format.MapType:
		if kind == vector.Map && len(entries.children) == 2 && entries.children[0].RepetitionType.V == format.Required {
			return b.collection(field, node, slot, entries, entries.children...)
		}
	}
	return nil, mismatch(field)
}

func (b *binder) collection(field Field, node, slot, entries *schemaNode, parts ...*schemaNode) (*Column, error) {
	column := &Column{Type: field.Type, node: node, slot: slot, entries: entries}
	for i, part := range parts {
		if part != entries && part.isRepeated() {
			return nil, mismatch(field)
		}
		child, err := b.value(field.Children[i], part, entries)
		if err != nil {
			return nil, err
		}
		column.children = append(column.children, child)
	}
	return column, nil
}

func (b *binder) structure(field Field, node, slot *schemaNode) (*Column, error) {
	column := &Column{Type: field.Type, node: node, slot: slot}
	for _, member := range field.Children {
		child, err := b.member(member, node, slot)
		if err != nil {
			return nil, err
		}
		column.children = append(column.children, child)
	}
	if !slices.ContainsFunc(column.children, func(child *Column) bool { return child != nil }) {
		return nil, unsupported("the file has no wanted field of %s", field.Name)
	}
	return column, nil
}

func (b *binder) primitive(field Field, node, slot *schemaNode) (*Column, error) {
	column := &Column{Type: field.Type, node: node, slot: slot, floor: math.MinInt64}
	column.conversion = conversionOf(node, field.Type)
	switch kind := field.Type.Kind; {
	case column.conversion == impossible:
		return nil, mismatch(field)
	case column.conversion == fromInt96:
		if b.ConvertInt96Zone && !b.createdByParquetMR {
			return nil, unsupported("column %s needs its time zone converted", field.Name)
		}
		if b.RebaseInt96 {
			column.floor = firstModernMicrosecond
		}
	case kind == vector.Date && b.RebaseDatetimes:
		column.floor = firstModernDay
	case kind == vector.Timestamp && b.RebaseDatetimes:
		column.floor = firstModernMicrosecond
	case column.conversion == fromMillis:
		column.floor = overflowedMillis + 1
	}
	return column, nil
}

// leaves returns the primitive columns at or below c.
func (c *Column) leaves() []*Column {
	if !c.Type.Kind.IsNested() {
		return []*Column{c}
	}
	var leaves []*Column
	for _, child := range c.children {
		if child != nil {
			leaves = append(leaves, child.leaves()...)
		}
	}
	return leaves
}
