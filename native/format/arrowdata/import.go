package arrowdata

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// Import appends a copy of each column of a batch to its builder. No array may have an offset.
func Import(builders []*vector.Builder, batch arrow.ArrayData) {
	for i, column := range batch.Children() {
		importColumn(builders[i], column)
	}
}

func importColumn(b *vector.Builder, data arrow.ArrayData) {
	first, n, buffers := b.Len, data.Len(), data.Buffers()
	if n == 0 {
		return
	}
	b.Extend(n)
	if data.NullN() != 0 {
		nulls := b.WritableNulls()[first:]
		kernel.UnpackBits(nulls, buffers[0].Bytes())
		kernel.Not(nulls, nulls)
	}
	if b.Type.Kind == vector.Struct {
		Import(b.Fields, data)
		return
	}
	values := buffers[1].Bytes()
	switch {
	case b.Type.Kind.IsNested():
		importElements(b, first, memory.Cast[int32](values)[:n+1], data.Children()[0])
	case b.Type.Kind.HasViews():
		importStrings(b, first, memory.Cast[int32](values)[:n+1], buffers[2].Bytes())
	case b.Type.Kind == vector.Bool:
		kernel.UnpackBits(vector.Values[bool](&b.Vector)[first:], values)
	case b.Type.MayBeWide():
		importDecimals(b, first, memory.Cast[kernel.Int128](values)[:n])
	default:
		copy(b.Data[first*b.Width:], values)
	}
}

func importElements(b *vector.Builder, first int, offsets []int32, elements arrow.ArrayData) {
	base := int32(b.Fields[0].Len)
	for i, offset := range offsets {
		b.Offsets[first+i] = base + offset
	}
	if b.Type.Kind == vector.Map {
		Import(b.Fields, elements)
	} else {
		importColumn(b.Fields[0], elements)
	}
}

func importStrings(b *vector.Builder, first int, offsets []int32, bytes []byte) {
	bodies := b.Strings.Allocate(len(bytes))
	copy(bodies, bytes)
	views := vector.Values[vector.View](&b.Vector)[first:]
	for i := range views {
		views[i] = vector.ViewOf(bodies[offsets[i]:offsets[i+1]])
	}
}

// importDecimals keeps the vector narrow for as long as the values allow, since that computes faster.
func importDecimals(b *vector.Builder, first int, values []kernel.Int128) {
	if b.Width == 16 || slices.ContainsFunc(values, func(x kernel.Int128) bool { return !x.IsInt64() }) {
		b.Widen()
		copy(vector.Values[kernel.Int128](&b.Vector)[first:], values)
		return
	}
	narrow := vector.Values[int64](&b.Vector)[first:]
	for i, value := range values {
		narrow[i] = int64(value.Lo)
	}
}
