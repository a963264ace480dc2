package main

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/arrowdata"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/shared"
	"github.com/gluten-go/gluten-go/native/vector"
)

// upcalls has the methods of io.glutengo.runtime.Upcalls, which says what each does.
type upcalls struct {
	object
	readBatch, evaluate, nextFailedRow, throwFailure method
	openSource, read, write, broadcastKey            method
	openFile, readFile, prefetch                     method
	createSpillFile, writeSpillFile, openSpillFile   method
	closeResource, reportMetrics                     method
}

func newUpcalls(o object) *upcalls {
	return &upcalls{
		object:          o,
		readBatch:       o.method("readBatch", 1),
		evaluate:        o.method("evaluate", 2),
		nextFailedRow:   o.method("nextFailedRow", 1),
		throwFailure:    o.method("throwFailure", 1),
		openSource:      o.method("openSource", 1),
		read:            o.bufferMethod("read", 1),
		write:           o.bufferMethod("write", 2),
		broadcastKey:    o.method("broadcastKey", 1),
		openFile:        o.bufferMethod("openFile", 1),
		readFile:        o.bufferMethod("readFile", 2),
		prefetch:        o.bufferMethod("prefetch", 1),
		createSpillFile: o.method("createSpillFile", 0),
		writeSpillFile:  o.bufferMethod("writeSpillFile", 1),
		openSpillFile:   o.method("openSpillFile", 1),
		closeResource:   o.method("closeResource", 1),
		reportMetrics:   o.bufferMethod("reportMetrics", 2),
	}
}

// jvmHost is the host.Host of one pipeline.
type jvmHost struct {
	java    *upcalls
	task    *task
	state   *exec.Pipeline
	account *memory.Account
	buffers javaBuffers

	batchTypes  map[int]arrow.DataType // by port
	expressions map[int]*expression
	arguments   exportedArray
	leases      []*shared.Lease
}

type expression struct {
	arguments  *arrowdata.Exporter
	resultType arrow.DataType
}

func newHost(t *task, state *exec.Pipeline, java object) *jvmHost {
	h := &jvmHost{
		java: newUpcalls(java), task: t, state: state, account: t.pool.NewAccount("JVM boundary"),
		batchTypes: map[int]arrow.DataType{}, expressions: map[int]*expression{},
	}
	h.buffers = javaBuffers{account: h.account, byAddress: map[int64][]byte{}}
	return h
}

func (h *jvmHost) close() {
	defer h.java.release()
	for _, lease := range h.leases {
		lease.Return()
	}
	h.arguments.free()
	h.account.Close()
}

func (h *jvmHost) ReadBatch(port int, into *vector.Table) bool {
	address := h.java.readBatch.call(int64(port))
	if address == 0 {
		return false
	}
	if h.batchTypes[port] == nil {
		h.batchTypes[port] = arrowdata.BatchType(into.Types())
	}
	into.Len += importBatch(into.Builders, h.batchTypes[port], address)
	return true
}

func (h *jvmHost) Evaluate(number int, args *vector.Batch, into *vector.Builder) {
	e := h.expressions[number]
	if e == nil {
		e = &expression{arrowdata.NewExporter(h.account, args.Types()), arrowdata.BatchType([]*vector.Type{into.Type})}
		h.expressions[number] = e
	}
	results := h.java.evaluate.call(int64(number), h.arguments.replace(e.arguments.Export(args)))
	importBatch([]*vector.Builder{into}, e.resultType, results)
	h.collectFailures(number, into)
}

func (h *jvmHost) collectFailures(number int, into *vector.Builder) {
	for {
		row := h.java.nextFailedRow.call(int64(number))
		if row < 0 {
			return
		}
		if into.Failures == nil {
			into.Failures = make([]error, into.Len)
		}
		_, into.Failures[row] = h.java.throwFailure.try(int64(number))
	}
}

func (h *jvmHost) Reader(port int) io.Reader {
	return stream{resource{h.java, h.java.openSource.call(int64(port))}}
}

func (h *jvmHost) Write(port, partition int, bytes []byte) {
	_, err := writeAll(h.java.write, bytes, int64(port), int64(partition))
	fault.Check(err)
}

func (h *jvmHost) OpenFile(port int, path string) host.File {
	handle, err := h.java.openFile.tryWith([]byte(path), int64(port))
	fault.Check(err)
	return file{resource{h.java, handle}}
}

func (h *jvmHost) CreateSpillFile() host.SpillFile {
	return spillFile{resource{h.java, h.java.createSpillFile.call()}}
}
