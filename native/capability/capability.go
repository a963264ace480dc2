// Package capability owns the table that tells the plugin what the engine supports. It imports vector.
//
// The table is text: a line per entry, its fields separated by tabs.
//
//	function   Like  string literal:string  bool  escapeChar  rows that are not valid UTF-8
//	aggregate  Sum   int64|decimal          ...
//	window     Rank  ...
//	metric     outputRows
package capability

import (
	"fmt"
	"strings"

	"github.com/gluten-go/gluten-go/native/vector"
)

// Kinds is the set of types that an argument or a result may have. Sets combine with |.
type Kinds uint32

// The usual sets.
const (
	Bool      Kinds = 1 << vector.Bool
	Int32     Kinds = 1 << vector.Int32
	Int64     Kinds = 1 << vector.Int64
	Float64   Kinds = 1 << vector.Float64
	Decimal   Kinds = 1 << vector.Decimal
	String    Kinds = 1 << vector.String
	Binary    Kinds = 1 << vector.Binary
	Date      Kinds = 1 << vector.Date
	Struct    Kinds = 1 << vector.Struct
	Integers  Kinds = 1<<vector.Int8 | 1<<vector.Int16 | Int32 | Int64
	Floats    Kinds = 1<<vector.Float32 | Float64
	Numbers   Kinds = Integers | Floats | Decimal
	Intervals Kinds = 1<<vector.YearMonth | 1<<vector.DayTime
	Nested    Kinds = 1<<vector.Array | 1<<vector.Map | Struct
	Any       Kinds = Struct<<1 - 1
	// Atomic is every type that has values and no children.
	Atomic Kinds = Any &^ Nested &^ (1 << vector.Null)

	// Literal, added to an argument's set, demands that the argument be a literal.
	Literal Kinds = 1 << 31
	// Carried is Any for an argument whose values are only moved or tested for null. It also takes the types
	// that the engine stores without knowing their meaning, such as variants and collated strings.
	Carried Kinds = Any | 1<<30
	// Compared is Any for an argument whose values are only moved or compared. It also takes the types whose
	// stored values compare as their own do, such as times of day.
	Compared Kinds = Any | 1<<29
	// Variant is Spark's type of that name, alone: a struct of two binaries, the value and its metadata. It serves
	// as a result, and as a first argument, for which the plugin sends the option variant.
	Variant Kinds = Struct | 1<<27
)

// Of returns the set of the given kinds.
func Of(kinds ...vector.Kind) (set Kinds) {
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether a kind is in the set.
func (k Kinds) Has(kind vector.Kind) bool { return k&Of(kind) != 0 }

func (k Kinds) String() string {
	switch k {
	case Carried:
		return "carried"
	case Compared:
		return "compared"
	case Variant:
		return "variant"
	}
	var names []string
	for _, kind := range vector.Kinds() {
		if k.Has(kind) {
			names = append(names, kind.String())
		}
	}
	if k&Literal != 0 {
		return "literal:" + strings.Join(names, "|")
	}
	return strings.Join(names, "|")
}

// A Signature is one form of a function or an aggregate. A name may have several. The plugin never
// matches one to strings of a collation other than the binary one, but in a Carried argument.
type Signature struct {
	// Name is that of the Catalyst class, or "Class.method" for a StaticInvoke. An Invoke is named so
	// too: a constant object is no argument but has the Options, and any other target makes it "Invoke.method".
	Name      string
	Arguments []Kinds
	// Variadic lets the last argument come any number of times, or not at all.
	Variadic bool
	// Result, if not zero, limits the type of the result.
	Result Kinds
	// Options are accessors of the Catalyst class, whose values the plugin sends as text: "true", "ANSI", "3".
	// One may be a path, as "options.timeZone", or name a setting, as "conf:spark.sql.mapKeyDedupPolicy", or
	// an executor's system property, as "property:java.version", or be "sparkVersion". A type comes as JSON, and
	// a ZoneId as datetime.ZoneOf reads it; so does the zone that "zone:PATH" names. What is empty, or what this
	// version of Spark lacks, is left out.
	Options []string
	// Defers says which rows the kernel leaves to Spark. It is empty only if there are none.
	Defers string
}

// Argument returns the set of the argument at a position, which is empty if there can be no such argument.
func (s *Signature) Argument(position int) Kinds {
	switch last := len(s.Arguments) - 1; {
	case position <= last:
		return s.Arguments[position]
	case s.Variadic:
		return s.Arguments[last]
	default:
		return 0
	}
}

// Accepts reports whether the signature takes arguments of these types.
func (s *Signature) Accepts(arguments []*vector.Type) bool {
	for i, argument := range arguments {
		if !s.Argument(i).Has(argument.Kind) {
			return false
		}
	}
	return len(arguments) >= len(s.Arguments) || s.Variadic && len(arguments) == len(s.Arguments)-1
}

// Results returns the set of the result.
func (s *Signature) Results() Kinds {
	switch {
	case s.Result != 0:
		return s.Result
	case s.Argument(0) == Carried, s.Argument(0) == Compared:
		return s.Argument(0)
	default:
		return Any
	}
}

// Table is all that the engine supports.
type Table struct {
	Functions, Aggregates, Windows []Signature
	Metrics                        []string
}

func (t Table) String() string {
	var text strings.Builder
	for _, signature := range t.Functions {
		text.WriteString(signature.line("function"))
	}
	for _, signature := range t.Aggregates {
		text.WriteString(signature.line("aggregate"))
	}
	for _, signature := range t.Windows {
		text.WriteString(signature.line("window"))
	}
	for _, metric := range t.Metrics {
		text.WriteString("metric\t" + metric + "\n")
	}
	return text.String()
}

func (s *Signature) line(section string) string {
	arguments := make([]string, len(s.Arguments))
	for i, argument := range s.Arguments {
		arguments[i] = argument.String()
	}
	if s.Variadic {
		arguments = append(arguments, "...")
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%s\n",
		section, s.Name, strings.Join(arguments, " "), s.Results(), strings.Join(s.Options, " "), s.Defers)
}
