package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A conversion turns stored values into the engine's.
type conversion uint8

const (
	impossible conversion = iota
	asStored
	resized // an INT32 becomes a signed integer of another width
	fromUint32
	fromUint64
	fromMillis
	fromInt96
	fromBigEndian
)

// conversionOf allows only what every version of Spark reads, and reads alike.
func conversionOf(node *schemaNode, t *vector.Type) conversion {
	stored, kind := node.Type.V, t.Kind
	when := func(condition bool, c conversion) conversion {
		if condition {
			return c
		}
		return impossible
	}
	if stored == format.FixedLenByteArray && node.TypeLength.V <= 0 {
		return impossible
	}
	switch annotation := node.annotation().(type) {
	case nil:
		return plainConversion(stored, kind)
	case *format.StringType, *format.EnumType, *format.JsonType, *format.BsonType:
		return when(stored == format.ByteArray && kind.HasViews(), asStored)
	case *format.DateType:
		return when(stored == format.Int32 && kind == vector.Date, asStored)
	case *format.IntType:
		return when((stored == format.Int32 && annotation.BitWidth <= 32) || (stored == format.Int64 && annotation.BitWidth == 64),
			integerConversion(*annotation, stored, t))
	case *format.DecimalType:
		same := kind == vector.Decimal && int(annotation.Precision) == t.Precision && int(annotation.Scale) == t.Scale
		return when(same, map[format.Type]conversion{
			format.Int32: resized, format.Int64: asStored, format.ByteArray: fromBigEndian, format.FixedLenByteArray: fromBigEndian,
		}[stored])
	case *format.TimestampType:
		fits := stored == format.Int64 && (kind == vector.Timestamp || kind == vector.TimestampNTZ && !annotation.IsAdjustedToUTC)
		switch annotation.Unit.Value.(type) {
		case *format.MicroSeconds:
			return when(fits, asStored)
		case *format.MilliSeconds:
			return when(fits, fromMillis)
		}
	}
	return impossible
}

func plainConversion(stored format.Type, kind vector.Kind) conversion {
	switch {
	case stored == format.Int96 && kind == vector.Timestamp:
		return fromInt96
	case stored == format.Boolean && kind == vector.Bool,
		stored == format.Int32 && (kind == vector.Int32 || kind == vector.YearMonth),
		stored == format.Int64 && (kind == vector.Int64 || kind == vector.DayTime),
		stored == format.Float && kind == vector.Float32,
		stored == format.Double && kind == vector.Float64,
		stored == format.ByteArray && kind.HasViews(),
		stored == format.FixedLenByteArray && kind == vector.Binary:
		return asStored
	default:
		return impossible
	}
}

func integerConversion(annotation format.IntType, stored format.Type, t *vector.Type) conversion {
	bits, signed := annotation.BitWidth, annotation.IsSigned
	switch {
	case signed && bits == 8 && t.Kind == vector.Int8, (signed && bits == 16 || bits == 8) && t.Kind == vector.Int16:
		return resized
	case !signed && bits == 32 && t.Kind == vector.Int64:
		return fromUint32
	case !signed && bits == 64 && t.Kind == vector.Decimal && t.Precision == 20 && t.Scale == 0:
		return fromUint64
	case signed || bits < 32:
		return plainConversion(stored, t.Kind)
	default:
		return impossible
	}
}

// storedWidth returns the bytes of a plain value, for the types whose values all have the same.
func (c *Column) storedWidth() int {
	switch c.node.Type.V {
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	case format.FixedLenByteArray:
		return int(c.node.TypeLength.V)
	default:
		return 0
	}
}

const (
	// overflowedMillis stands for a time that has too many microseconds. No multiple of 1000 equals it.
	overflowedMillis = math.MinInt64
	julianDayOfEpoch = 2440588
	microsPerDay     = 86400_000000
)

func millisToMicros(millis int64) int64 {
	if millis > math.MaxInt64/1000 || millis < math.MinInt64/1000 {
		return overflowedMillis
	}
	return millis * 1000
}

func int96ToMicros(stored []byte) int64 {
	nanos, day := int64(binary.LittleEndian.Uint64(stored)), int32(binary.LittleEndian.Uint32(stored[8:]))
	return int64(day-julianDayOfEpoch)*microsPerDay + nanos/1000
}

func resize[To int8 | int16 | int64, From int32 | uint32](into *vector.Builder, stored []byte) {
	src := memory.Cast[From](stored)
	kernel.Convert(vector.Start[To](into, len(src)), src)
}

// convertFixed returns plain values of a fixed width as a vector, which points into stored or into.
func (c *Column) convertFixed(stored []byte, into *vector.Builder) vector.Vector {
	width := c.storedWidth()
	n := len(stored) / width
	stored = stored[:n*width]
	switch {
	case c.Type.Kind.HasViews():
		views := vector.Start[vector.View](into, n)
		for i := range views {
			views[i] = vector.ViewOf(stored[i*width:][:width])
		}
	case c.conversion == asStored:
		return vector.Vector{Type: c.Type, Len: n, Data: stored, Width: width}
	case c.conversion == resized && c.Type.Kind == vector.Int8:
		resize[int8, int32](into, stored)
	case c.conversion == resized && c.Type.Kind == vector.Int16:
		resize[int16, int32](into, stored)
	case c.conversion == resized:
		resize[int64, int32](into, stored)
	case c.conversion == fromUint32:
		resize[int64, uint32](into, stored)
	case c.conversion == fromUint64:
		values := vector.Start[kernel.Int128](into, n)
		for i, value := range memory.Cast[uint64](stored) {
			values[i] = kernel.Int128{Lo: value}
		}
		narrow(into)
	case c.conversion == fromMillis:
		values := vector.Start[int64](into, n)
		for i, millis := range memory.Cast[int64](stored) {
			values[i] = millisToMicros(millis)
		}
	case c.conversion == fromInt96:
		values := vector.Start[int64](into, n)
		for i := range values {
			values[i] = int96ToMicros(stored[i*12:][:12])
		}
	default:
		convertBigEndian(stored, width, into)
	}
	return into.Vector
}

// convertBigEndian reads whole words, which may reach into the slack after stored.
func convertBigEndian(stored []byte, width int, into *vector.Builder) {
	n := len(stored) / width
	if width <= 8 {
		values, unused := vector.Start[int64](into, n), 64-8*width
		for i := range values {
			values[i] = int64(kernel.BigEndianAt(stored, i*width)) >> unused
		}
		return
	}
	values := vector.Start[kernel.Int128](into, n)
	excess := max(width-16, 0)
	unused := 128 - 8*(width-excess)
	for i := range values {
		values[i] = kernel.Int128{
			Hi: int64(kernel.BigEndianAt(stored, i*width+excess)) >> unused,
			Lo: kernel.BigEndianAt(stored, (i+1)*width-8),
		}
	}
	narrow(into)
}

// convertViews finishes byte arrays that were decoded as views.
func (c *Column) convertViews(into *vector.Builder) vector.Vector {
	if c.conversion == fromBigEndian {
		views, values := vector.Values[vector.View](&into.Vector), vector.Values[kernel.Int128](&into.Vector)
		for i := range views {
			values[i] = kernel.BigEndian128(views[i].Bytes())
		}
		narrow(into)
	}
	return into.Vector
}

// narrow makes wide decimals 8 bytes wide if they all fit.
func narrow(b *vector.Builder) {
	wide := vector.Values[kernel.Int128](&b.Vector)
	for _, value := range wide {
		if value.IsInt64() {
			continue
		}
		if !b.Type.MayBeWide() {
			damaged("a value is too large for %s", b.Type)
		}
		return
	}
	values := memory.Cast[uint64](wide)
	for i := range wide {
		values[i] = wide[i].Lo
	}
	b.Width, b.Data = 8, b.Data[:8*b.Len]
}
