package text

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// specifier has the groups: the argument's number, a flag, the width and the conversion.
var specifier = regexp.MustCompile(`^%(?:([1-9]\d?)\$)?(?:([-0]?)([1-9]\d{0,3}))?([sd])`)

// maxNumberBytes is the length of the least BIGINT.
const maxNumberBytes = 20

// A field is some text of a format, and the argument that follows it if that is not 0.
type field struct {
	text            []byte
	argument, width int
	flag            string
}

func bindFormat(site *expr.Site) expr.Kernel {
	fields := parseFormat(site)
	if fields == nil {
		return nil
	}
	return func(c *expr.Call) {
		args, digits := make([]*vector.Vector, len(c.Args)), expr.Buffer[byte](c, 2*maxNumberBytes)[:0]
		for i := range args {
			args[i] = c.Arg(i)
		}
		out := expr.NewTexts(c)
		for row := range out.Views {
			bound := spareBytes
			for i := range fields {
				f := &fields[i]
				if bound += len(f.text) + f.width + maxNumberBytes; f.argument > 0 && args[f.argument].Type.Kind == vector.String {
					bound += vector.Values[vector.View](args[f.argument])[row].Len()
				}
			}
			if bound > maxBytes {
				c.Defer(row)
				continue
			}
			room, ok := out.Room(bound)
			if !ok {
				return
			}
			for i := range fields {
				f := &fields[i]
				if room = append(room, f.text...); f.argument > 0 {
					value := textOf(args[f.argument], row, digits)
					if room = f.appendJustified(room, value); !kernel.AllUTF8(value) {
						c.Defer(row)
					}
				}
			}
			out.Keep(row, room)
		}
	}
}

// parseFormat returns nil for a format that is invalid, or has other conversions or flags.
func parseFormat(site *expr.Site) (fields []field) {
	format, isGiven := site.Args[0].Value.(string)
	if !isGiven || !utf8.ValidString(format) {
		return nil
	}
	var text []byte
	for unnumbered := 0; format != ""; {
		if format[0] != '%' || strings.HasPrefix(format, "%%") {
			text, format = append(text, format[0]), format[1+kernel.Bit(format[0] == '%'):]
			continue
		}
		parts := specifier.FindStringSubmatch(format)
		if parts == nil {
			return nil
		}
		f := field{text: text, flag: parts[2]}
		f.width, _ = strconv.Atoi(parts[3])
		if f.argument, _ = strconv.Atoi(parts[1]); f.argument == 0 {
			unnumbered++
			f.argument = unnumbered
		}
		if f.argument >= len(site.Args) {
			return nil
		}
		kind := site.Args[f.argument].Type.Kind
		if parts[4] == "s" && f.flag == "0" || parts[4] == "d" && (kind == vector.String || kind == vector.Bool) {
			return nil
		}
		fields, text, format = append(fields, f), nil, format[len(parts[0]):]
	}
	return append(fields, field{text: text})
}

// textOf returns a value's text, in room unless it is a string.
func textOf(v *vector.Vector, row int, room []byte) []byte {
	switch {
	case v.IsNull(row):
		return append(room, "null"...)
	case v.Type.Kind == vector.String:
		return vector.Values[vector.View](v)[row].Bytes()
	case v.Type.Kind == vector.Bool:
		return strconv.AppendBool(room, vector.Values[bool](v)[row])
	default:
		return strconv.AppendInt(room, vector.IntegerAt(v, row), 10)
	}
}

func (f *field) appendJustified(room, value []byte) []byte {
	missing := 0
	if f.width > 0 {
		missing = f.width - kernel.UTF16Len(value)
	}
	switch {
	case missing <= 0:
		return kernel.AppendShort(room, value)
	case f.flag == "-":
		return appendCycled(kernel.AppendShort(room, value), space, missing)
	case f.flag == "" || string(value) == "null":
		return kernel.AppendShort(appendCycled(room, space, missing), value)
	default:
		sign := kernel.Bit(value[0] == '-')
		return kernel.AppendShort(appendCycled(append(room, value[:sign]...), []byte{'0'}, missing), value[sign:])
	}
}

// formatFailure follows Spark in computing no argument of a null format.
func formatFailure(args []*vector.Vector, row int) error {
	if args[0].IsNull(row) {
		return nil
	}
	return firstFailure(row, args...)
}
