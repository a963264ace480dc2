// Package vector owns the engine's data: types, vectors and batches. It imports memory and kernel.
//
// A vector is flat, or a dictionary: indices into a flat base. That one wrapping serves for a Parquet
// dictionary, a constant, the rows that a filter kept and the rows that a join matched, so no value is
// copied until an operator needs it, and every loop runs over dense rows with no selection to honour.
package vector

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a Spark type without its parameters.
type Kind uint8

// The kinds, with how a flat vector stores them.
const (
	Null         Kind = iota // one unused byte; every row is null
	Bool                     // bool
	Int8                     // int8
	Int16                    // int16
	Int32                    // int32
	Int64                    // int64
	Float32                  // float32
	Float64                  // float64
	Decimal                  // unscaled int64, or kernel.Int128 where Vector.Width is 16
	String                   // View; any bytes, as in Spark
	Binary                   // View
	Date                     // int32 days
	Timestamp                // int64 microseconds
	TimestampNTZ             // int64 microseconds
	YearMonth                // int32 months
	DayTime                  // int64 microseconds
	Array                    // Offsets into one child
	Map                      // Offsets into two children: keys, values
	Struct                   // one child per field
	kindCount
)

var kinds = [kindCount]struct {
	name  string
	width int
}{
	Null: {"null", 1}, Bool: {"bool", 1},
	Int8: {"int8", 1}, Int16: {"int16", 2}, Int32: {"int32", 4}, Int64: {"int64", 8},
	Float32: {"float32", 4}, Float64: {"float64", 8}, Decimal: {"decimal", 8},
	String: {"string", 16}, Binary: {"binary", 16},
	Date: {"date", 4}, Timestamp: {"timestamp", 8}, TimestampNTZ: {"timestamp_ntz", 8},
	YearMonth: {"year_month", 4}, DayTime: {"day_time", 8},
	Array: {"array", 0}, Map: {"map", 0}, Struct: {"struct", 0},
}

func (k Kind) String() string { return kinds[k].name }

// Width returns the bytes per value: 0 for nested kinds, and the narrow form for decimals.
func (k Kind) Width() int { return kinds[k].width }

// HasViews reports whether values are Views.
func (k Kind) HasViews() bool { return k == String || k == Binary }

// IsFloat reports whether values are floating-point numbers.
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// IsVariable reports whether values differ in size.
func (k Kind) IsVariable() bool { return k.HasViews() || k.IsNested() }

// IsNested reports whether values live in children.
func (k Kind) IsNested() bool { return k >= Array }

// Kinds returns every kind.
func Kinds() []Kind {
	all := make([]Kind, kindCount)
	for i := range all {
		all[i] = Kind(i)
	}
	return all
}

// MaxNarrowPrecision is the largest decimal precision whose vectors are never 16 bytes wide.
const MaxNarrowPrecision = 18

// Type is an immutable Spark type. Any value may be null.
type Type struct {
	Kind             Kind
	Precision, Scale int
	Children         []*Type
}

// Of returns the type of a kind, with the children that a nested kind needs.
func Of(kind Kind, children ...*Type) *Type { return &Type{Kind: kind, Children: children} }

// DecimalOf returns a decimal type.
func DecimalOf(precision, scale int) *Type {
	return &Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// MayBeWide reports whether vectors of the type may hold 128-bit decimals.
func (t *Type) MayBeWide() bool { return t.Precision > MaxNarrowPrecision }

// IsInteger reports whether every vector of the type holds signed integers of at most 8 bytes, which
// order and compare as its values do.
func (t *Type) IsInteger() bool {
	return !t.Kind.IsNested() && !t.Kind.HasViews() && !t.Kind.IsFloat() && !t.MayBeWide()
}

// HasElements reports whether the type is or holds an array or a map.
func (t *Type) HasElements() bool {
	return t.Kind == Array || t.Kind == Map || slices.ContainsFunc(t.Children, (*Type).HasElements)
}

// FixedBytes returns what a row of such columns takes apart from long strings and elements, and at least 1.
func FixedBytes(types []*Type) (bytes int) {
	for _, t := range types {
		switch t.Kind {
		case Struct:
			bytes += FixedBytes(t.Children)
		case Array, Map:
			bytes += Int32.Width()
		default:
			bytes += t.Kind.Width()
		}
	}
	return max(bytes, 1)
}

func (t *Type) String() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Kind.IsNested():
		names := make([]string, len(t.Children))
		for i, child := range t.Children {
			names[i] = child.String()
		}
		return t.Kind.String() + "<" + strings.Join(names, ",") + ">"
	default:
		return t.Kind.String()
	}
}

// Holds reports whether a kind that is stored as integers is wide enough for a value.
func (k Kind) Holds(value int64) bool {
	unused := 64 - 8*k.Width()
	return value<<unused>>unused == value
}
