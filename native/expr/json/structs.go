package json

import (
	"cmp"
	stdjson "encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	zoneOption        = "zone:timeZoneId"
	parserPolicy      = "conf:spark.sql.legacy.timeParserPolicy"
	parserFallback    = "conf:spark.sql.legacy.json.enableDateTimeParsingFallback"
	corruptColumn     = "conf:spark.sql.columnNameOfCorruptRecord"
	partialResults    = "conf:spark.sql.json.enablePartialResults"
	allowEmptyStrings = "conf:spark.sql.legacy.json.allowEmptyString.enabled"
	ignoreNullFields  = "conf:spark.sql.jsonGenerator.ignoreNullFields"
	secondsInOffsets  = "conf:spark.sql.files.supportSecondOffsetFormat"
)

var (
	readOptions  = []string{"dataType", "options", zoneOption, parserPolicy, parserFallback, corruptColumn, partialResults, allowEmptyStrings}
	writeOptions = []string{"inputSchema", "options", zoneOption, parserPolicy, ignoreNullFields, secondsInOffsets}
	formatNames  = map[vector.Kind]string{
		vector.Date: "dateformat", vector.Timestamp: "timestampformat", vector.TimestampNTZ: "timestampntzformat",
	}
)

// userOptions returns the options that the query gives the function, by their names in lower case. It returns nil if
// there are any but the formats, a zone with a fixed offset, and the known ones.
func userOptions(site *expr.Site, known ...string) map[string]string {
	var given map[string]string
	if stdjson.Unmarshal([]byte(site.Options["options"]), &given) != nil {
		return nil
	}
	known = append(known, "timezone")
	for _, name := range formatNames {
		known = append(known, name)
	}
	options := map[string]string{}
	for name, value := range given {
		if name = strings.ToLower(name); !slices.Contains(known, name) || value == "" || options[name] != "" {
			return nil
		}
		if _, outcome := datetime.ParseOffset([]byte(value)); name == "timezone" && outcome != datetime.Valid {
			return nil
		}
		options[name] = value
	}
	return options
}

// is compares a setting as Spark does.
func is(setting, value string) bool { return strings.EqualFold(strings.TrimSpace(setting), value) }

// zoneOf returns nil if the legacy formats of times apply.
func zoneOf(site *expr.Site, given map[string]string) *datetime.Zone {
	if is(site.Options[parserPolicy], "LEGACY") {
		return nil
	}
	if name := given["timezone"]; name != "" {
		offset, _ := datetime.ParseOffset([]byte(name))
		return new(datetime.FixedZone(offset))
	}
	return datetime.ZoneOf(site.Options[zoneOption])
}

func bindRead(site *expr.Site) expr.Kernel {
	schema, given := json.ParseSchema(site.Type, []byte(site.Options["dataType"])), userOptions(site, "mode", "columnnameofcorruptrecord")
	options := json.ReadOptions{
		Times: json.Times{
			Zone: zoneOf(site, given), Parsers: map[vector.Kind]*datetime.Parser{},
			IsCorrected: is(site.Options[parserPolicy], "CORRECTED") && !is(site.Options[parserFallback], "true"),
		},
		CorruptColumn:  cmp.Or(given["columnnameofcorruptrecord"], site.Options[corruptColumn]),
		PartialResults: is(site.Options[partialResults], "true"),
	}
	for kind, name := range formatNames {
		if pattern := given[name]; pattern != "" {
			if options.Parsers[kind] = datetime.NewParser(pattern); options.Parsers[kind] == nil {
				return nil
			}
		}
	}
	deferred := map[string]json.Outcome{"": json.Unsure, "PERMISSIVE": json.Unsure, "FAILFAST": json.Corrupt}[strings.ToUpper(given["mode"])]
	if schema == nil || given == nil || deferred == json.Sound || is(site.Options[allowEmptyStrings], "true") || !options.CanRead(schema) {
		return nil
	}
	return func(c *expr.Call) {
		index, reader := Scan(c), expr.State[*json.Reader](c)
		if index == nil {
			return
		}
		if *reader == nil {
			*reader = json.NewReader(c.Account(), schema, options)
		}
		for row, outcome := range (*reader).Read(index, c.Out, c.Affords) {
			if outcome >= deferred {
				c.Defer(row)
			}
		}
	}
}

func bindWrite(site *expr.Site) expr.Kernel {
	schema, given := json.ParseSchema(site.Args[0].Type, []byte(site.Options["inputSchema"])), userOptions(site, "ignorenullfields")
	omitNulls := strings.ToLower(cmp.Or(given["ignorenullfields"], site.Options[ignoreNullFields]))
	options := json.WriteOptions{Zone: zoneOf(site, given), Formatters: formatters(site, given), OmitNulls: omitNulls == "true"}
	if schema == nil || given == nil || options.Formatters == nil || !options.OmitNulls && omitNulls != "false" || !options.CanWrite(schema) {
		return nil
	}
	return func(c *expr.Call) {
		values, writer := c.Encoded(0), expr.State[*json.Writer](c)
		if *writer == nil {
			*writer = json.NewWriter(c.Account(), schema, options)
		}
		(*writer).Open(values.Leaf())
		out := expr.Results[vector.View](c)
		for row := range out {
			if out[row] = (vector.View{}); values.IsNull(row) {
				continue
			}
			switch text, ok := (*writer).Text(values.LeafRow(row)); {
			case !ok || len(text) > math.MaxInt32:
				c.Defer(row)
			case !c.Affords(len(text)):
				return
			default:
				out[row] = vector.CopyView(&c.Out.Strings, text)
			}
		}
	}
}

// formatters returns nil if a pattern is unknown, asks for what its kind lacks or a zone's name, or has text that
// JSON escapes.
func formatters(site *expr.Site, given map[string]string) map[vector.Kind]*datetime.Formatter {
	const local = "yyyy-MM-dd'T'HH:mm:ss.SSS"
	patterns := map[vector.Kind]string{vector.Date: "yyyy-MM-dd", vector.TimestampNTZ: local, vector.Timestamp: local + "XXX"}
	if is(site.Options[secondsInOffsets], "true") {
		patterns[vector.Timestamp] += "XX"
	}
	all := map[vector.Kind]*datetime.Formatter{}
	for kind, name := range formatNames {
		pattern := cmp.Or(given[name], patterns[kind])
		f := datetime.NewFormatter(pattern)
		if f == nil || kind == vector.Date && f.NeedsTime || kind == vector.TimestampNTZ && f.NeedsZone ||
			strings.ContainsFunc(pattern, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' || c == 'V' }) {
			return nil
		}
		all[kind] = f
	}
	return all
}
