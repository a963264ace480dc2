package json

import (
	"bytes"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/format/number"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Times says how dates and timestamps are read.
type Times struct {
	// Zone is nil if only Spark can read them.
	Zone *datetime.Zone
	// Parsers has the patterns that the user has given. Any other kind is read as a cast reads it.
	Parsers map[vector.Kind]*datetime.Parser
	// IsCorrected says that Spark's legacy parser has no say about a text that a pattern rejects.
	IsCorrected bool
}

func isTime(kind vector.Kind) bool {
	return kind == vector.Date || kind == vector.Timestamp || kind == vector.TimestampNTZ
}

// parse returns the days or microseconds of a text. The parser may be nil.
func (t *Times) parse(kind vector.Kind, parser *datetime.Parser, text []byte) (value int64, result conversion) {
	var outcome datetime.Outcome
	switch {
	case parser != nil:
		value, outcome = t.parseWith(kind, parser, text)
	case kind == vector.Date:
		var days int32
		days, outcome = datetime.ParseDate(text)
		value = int64(days)
	case kind == vector.Timestamp:
		value, outcome = datetime.ParseTimestamp(text, t.Zone)
	default:
		value, outcome = datetime.ParseLocal(text, false)
	}
	switch {
	case outcome == datetime.Valid:
		return value, converted
	case outcome == datetime.Invalid && t.IsCorrected && !hasOldSpelling(text):
		return 0, mismatched
	default:
		return 0, undecided
	}
}

func (t *Times) parseWith(kind vector.Kind, parser *datetime.Parser, text []byte) (int64, datetime.Outcome) {
	reading, outcome := parser.Parse(text)
	value, ok := int64(reading.Date()), true
	switch kind {
	case vector.Timestamp:
		value, ok = reading.In(t.Zone)
	case vector.TimestampNTZ:
		value, ok = reading.Local()
		ok = ok && !reading.HasZone
	}
	if !ok {
		return 0, datetime.Undecided
	}
	return value, outcome
}

// hasOldSpelling looks for what Spark tries last: a text without its GMT, and a number of days.
func hasOldSpelling(text []byte) bool {
	_, status := number.ParseDecimal(text, vector.MaxNarrowPrecision, 0)
	return status != number.Invalid || bytes.Contains(text, []byte("GMT"))
}
