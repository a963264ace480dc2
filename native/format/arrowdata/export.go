package arrowdata

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// maxExportBytes bounds what a dictionary of long values grows to when it is flattened.
const maxExportBytes = 8 << 20

// An Exporter turns batches into Arrow arrays, in buffers that it reuses.
type Exporter struct {
	batchType *arrow.StructType
	columns   []*columnExporter
}

// NewExporter returns an exporter of batches with the given columns.
func NewExporter(account *memory.Account, types []*vector.Type) *Exporter {
	batchType := BatchType(types)
	return &Exporter{batchType: batchType, columns: newColumnExporters(account, types, batchType)}
}

// Export returns the first rows of a batch: all, unless they are very large. The array is valid until
// the next call, and may point into the batch.
func (e *Exporter) Export(batch *vector.Batch) arrow.Array {
	batch = batch.Slice(0, vector.RowsWithin(batch.Columns, batch.Len, maxExportBytes))
	return array.NewStructData(exportStruct(e.batchType, batch.Len, e.columns, batch.Columns))
}

type columnExporter struct {
	account   *memory.Account
	arrowType arrow.DataType
	children  []*columnExporter
	flat      *vector.Builder

	validity, values []byte
	offsets          []int32
}

func newColumnExporters(account *memory.Account, types []*vector.Type, parent *arrow.StructType) []*columnExporter {
	exporters := make([]*columnExporter, len(types))
	for i, t := range types {
		exporters[i] = newColumnExporter(account, t, parent.Field(i).Type)
	}
	return exporters
}

func newColumnExporter(account *memory.Account, t *vector.Type, arrowType arrow.DataType) *columnExporter {
	e := &columnExporter{account: account, arrowType: arrowType}
	switch t.Kind {
	case vector.Array:
		e.children = []*columnExporter{newColumnExporter(account, t.Children[0], e.elementType())}
	case vector.Map:
		e.children = newColumnExporters(account, t.Children, e.elementType().(*arrow.StructType))
	case vector.Struct:
		e.children = newColumnExporters(account, t.Children, arrowType.(*arrow.StructType))
	default:
	}
	return e
}

func (e *columnExporter) elementType() arrow.DataType { return e.arrowType.(*arrow.ListType).Elem() }

func exportAll(exporters []*columnExporter, vectors []*vector.Vector) []arrow.ArrayData {
	exported := make([]arrow.ArrayData, len(vectors))
	for i, v := range vectors {
		exported[i] = exporters[i].export(v)
	}
	return exported
}

func exportStruct(t arrow.DataType, rows int, exporters []*columnExporter, fields []*vector.Vector) arrow.ArrayData {
	return array.NewData(t, rows, []*arrowmemory.Buffer{nil}, exportAll(exporters, fields), 0, 0)
}

func bufferOf[T any](values []T) *arrowmemory.Buffer {
	return arrowmemory.NewBufferBytes(memory.Cast[byte](values))
}

func (e *columnExporter) export(v *vector.Vector) arrow.ArrayData {
	if v.Base != nil {
		if e.flat == nil {
			e.flat = vector.NewBuilder(e.account, v.Type)
		}
		v = e.flat.Flatten(v)
	}
	buffers := make([]*arrowmemory.Buffer, 1, 3)
	nulls := kernel.CountTrue(v.Nulls)
	if nulls > 0 {
		e.validity = memory.Resize(e.account, e.validity, (v.Len+7)/8)
		kernel.PackBits(e.validity, v.Nulls)
		kernel.Invert(e.validity)
		buffers[0] = bufferOf(e.validity)
	}
	var children []arrow.ArrayData
	switch {
	case v.Type.Kind == vector.Struct:
		children = exportAll(e.children, v.Children)
	case v.Type.Kind.IsNested():
		children = []arrow.ArrayData{e.exportElements(v)}
		buffers = append(buffers, bufferOf(e.offsets))
	case v.Type.Kind.HasViews():
		e.exportStrings(v)
		buffers = append(buffers, bufferOf(e.offsets), bufferOf(e.values))
	default:
		buffers = append(buffers, bufferOf(e.fixedWidthValues(v)))
	}
	return array.NewData(e.arrowType, v.Len, buffers, children, nulls, 0)
}

func (e *columnExporter) fixedWidthValues(v *vector.Vector) []byte {
	switch {
	case v.Type.Kind == vector.Bool:
		e.values = memory.Resize(e.account, e.values, (v.Len+7)/8)
		kernel.PackBits(e.values, vector.Values[bool](v))
	case v.Type.MayBeWide() && v.Width == 8:
		e.values = memory.Resize(e.account, e.values, v.Len*16)
		kernel.WidenAll(memory.Cast[kernel.Int128](e.values), vector.Values[int64](v))
	default:
		return v.Data
	}
	return e.values
}

func (e *columnExporter) exportElements(v *vector.Vector) arrow.ArrayData {
	first, end := v.Offsets[0], v.Offsets[v.Len]
	e.offsets = memory.Resize(e.account, e.offsets, v.Len+1)
	for i, offset := range v.Offsets {
		e.offsets[i] = offset - first
	}
	elements := (&vector.Batch{Columns: v.Children, Len: v.Children[0].Len}).Slice(int(first), int(end))
	if v.Type.Kind == vector.Array {
		return e.children[0].export(elements.Columns[0])
	}
	return exportStruct(e.elementType(), elements.Len, e.children, elements.Columns)
}

func (e *columnExporter) exportStrings(v *vector.Vector) {
	views := vector.Values[vector.View](v)
	e.offsets = memory.Resize(e.account, e.offsets, v.Len+1)
	total := 0
	for i, view := range views {
		e.offsets[i] = int32(total)
		total += view.Len()
	}
	if total > math.MaxInt32 {
		fault.Raisef("one row has %d bytes of %s values, which is more than Spark can hold", total, v.Type)
	}
	e.offsets[v.Len] = int32(total)
	e.values = memory.Resize(e.account, memory.Trim(e.account, e.values), total)
	for i := range views {
		copy(e.values[e.offsets[i]:], views[i].Bytes())
	}
}
