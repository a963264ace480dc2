package exectest

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// Host is a host.Host in memory. Its maps are keyed by port.
type Host struct {
	Batches map[int][]*vector.Batch
	Bytes   map[int][]byte
	// Written has the bytes of each partition.
	Written map[int]map[int][]byte
	// Expression stands in for Catalyst, one row at a time.
	Expression func(expression int, args vectortest.Row) (any, error)
	// RefuseSharing makes Share act as if storage memory were full.
	RefuseSharing bool
	// SpillFiles counts the files created, and RemovedFiles those removed.
	SpillFiles, RemovedFiles int
	// Damage, if not nil, is given each spill file as it is opened, and returns what is to be read.
	Damage func(contents []byte) []byte

	account *memory.Account
	shared  map[string]any
}

// NewHost returns a host with empty ports.
func NewHost(tb testing.TB) *Host {
	return &Host{
		Batches: map[int][]*vector.Batch{}, Bytes: map[int][]byte{}, Written: map[int]map[int][]byte{},
		account: vectortest.NewAccount(tb), shared: map[string]any{},
	}
}

// ReadBatch implements host.Host.
func (h *Host) ReadBatch(port int, into *vector.Table) bool {
	batches := h.Batches[port]
	if len(batches) == 0 {
		return false
	}
	into.Append(batches[0], nil)
	h.Batches[port] = batches[1:]
	return true
}

// Reader implements host.Host.
func (h *Host) Reader(port int) io.Reader { return bytes.NewReader(h.Bytes[port]) }

// Write implements host.Host.
func (h *Host) Write(port, partition int, data []byte) {
	if h.Written[port] == nil {
		h.Written[port] = map[int][]byte{}
	}
	h.Written[port][partition] = append(h.Written[port][partition], data...)
}

type localFile struct{ *os.File }

func (localFile) Prefetch([]host.Range) {}

// OpenFile implements host.Host, for local paths.
func (h *Host) OpenFile(_ int, path string) host.File {
	file, err := os.Open(path)
	fault.Check(err)
	return localFile{file}
}

// Evaluate implements host.Host. Like the JVM, it stops once the strings that it has made are large.
func (h *Host) Evaluate(expression int, args *vector.Batch, into *vector.Builder) {
	var values []any
	var failures []error
	for row, bytes := 0, 0; row < args.Len && bytes < exec.BatchBytes; row++ {
		value, err := h.Expression(expression, vectortest.Rows(args.Slice(row, row+1))[0])
		if err != nil {
			value = nil
		}
		text, _ := value.(string)
		values, failures, bytes = append(values, value), append(failures, err), bytes+len(text)
	}
	scratch := h.account.Child()
	defer scratch.Close()
	into.Append(vectortest.Flat(scratch, into.Type, values...), nil)
	if cmp.Or(failures...) != nil {
		into.Failures = failures
	}
}

// CreateSpillFile implements host.Host.
func (h *Host) CreateSpillFile() host.SpillFile {
	h.SpillFiles++
	return &spillFile{host: h}
}

type spillFile struct {
	bytes.Buffer
	host *Host
}

func (f *spillFile) Open() io.ReadCloser {
	contents := f.Bytes()
	if f.host.Damage != nil {
		contents = f.host.Damage(contents)
	}
	return io.NopCloser(bytes.NewReader(contents))
}

func (f *spillFile) Remove() {
	f.Buffer = bytes.Buffer{}
	f.host.RemovedFiles++
}

// Share implements host.Host.
func (h *Host) Share(_ int, key string, build func(*memory.Account) any) any {
	if !h.RefuseSharing && h.shared[key] == nil {
		h.shared[key] = build(h.account)
	}
	return h.shared[key]
}
