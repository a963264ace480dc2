package main

// #include <stdlib.h>
// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/cdata"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/arrowdata"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// An exportedArray is an ArrowArray that Java may read, and that Go releases.
type exportedArray struct{ c *cdata.CArrowArray }

// replace releases the last array, and returns the address of the new one.
func (e *exportedArray) replace(array arrow.Array) int64 {
	e.free()
	e.c = (*cdata.CArrowArray)(C.calloc(1, C.size_t(unsafe.Sizeof(*e.c))))
	cdata.ExportArrowArray(array, e.c, nil)
	return int64(uintptr(unsafe.Pointer(e.c)))
}

func (e *exportedArray) free() {
	if e.c != nil {
		cdata.ReleaseCArrowArray(e.c)
		C.free(unsafe.Pointer(e.c))
		e.c = nil
	}
}

// importBatch appends the batch at an address that Java gave, and returns its number of rows.
func importBatch(into []*vector.Builder, batchType arrow.DataType, address int64) int {
	C.bridge_borrow_array(C.jlong(address))
	batch, err := cdata.ImportCArrayWithType(cdata.ArrayFromPtr(uintptr(address)), batchType)
	fault.Check(err)
	defer batch.Release()
	arrowdata.Import(into, batch.Data())
	return batch.Len()
}

// javaBuffers is the memory that Java writes Arrow arrays in. Taking it from the engine has it counted,
// and freed with the pipeline.
type javaBuffers struct {
	account   *memory.Account
	byAddress map[int64][]byte
}

// reallocate returns size bytes that begin with those at address, which may be 0.
func (b *javaBuffers) reallocate(address int64, size int) int64 {
	grown := memory.Grow(b.account, b.byAddress[address], size)
	delete(b.byAddress, address)
	address = int64(uintptr(unsafe.Pointer(unsafe.SliceData(grown))))
	b.byAddress[address] = grown
	return address
}
