package replay

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

type recorder struct {
	host.Host
	directory  string
	scratch    *memory.Account
	files      map[string]*os.File
	broadcasts map[int]bool // the ports that are saved whole
	pipeline   *exec.Pipeline
}

// Record makes a pipeline that is not open yet dump itself to a directory, which only its owner can read.
// Nothing is buffered, so the dump of a crashed process is good up to the crash.
func Record(pipeline *exec.Pipeline, directory string, plan []byte, settings exec.Settings) {
	fault.Check(os.MkdirAll(directory, 0o700))
	r := &recorder{
		Host: pipeline.Host, directory: directory, scratch: pipeline.Pool.NewAccount("dump"),
		files: map[string]*os.File{}, broadcasts: map[int]bool{}, pipeline: pipeline,
	}
	pipeline.OnClose(r.scratch.Close)
	pipeline.Host = r
	r.write(planName, plan)
	fault.Check(json.NewEncoder(r.file(settingsName)).Encode(settings))
}

func (r *recorder) file(name string) *os.File {
	if r.files[name] == nil {
		file, err := os.Create(filepath.Join(r.directory, name))
		fault.Check(err)
		r.pipeline.OnClose(func() { fault.Check(file.Close()) })
		r.files[name] = file
	}
	return r.files[name]
}

func (r *recorder) write(name string, bytes []byte) {
	_, err := r.file(name).Write(bytes)
	fault.Check(err)
}

func (r *recorder) ReadBatch(port int, into *vector.Table) bool {
	file := r.file(batchesName(port))
	if !r.Host.ReadBatch(port, into) {
		return false
	}
	writeRecord(file, r.scratch, &into.Batch)
	return true
}

func (r *recorder) Reader(port int) io.Reader {
	if r.broadcasts[port] {
		return r.Host.Reader(port)
	}
	delete(r.files, bytesName(port)) // Starts the file again.
	return io.TeeReader(r.Host.Reader(port), r.file(bytesName(port)))
}

func (r *recorder) Write(port, partition int, bytes []byte) {
	r.write(writtenName(port), bytes)
	r.Host.Write(port, partition, bytes)
}

// Share saves the broadcast itself, since another task may have been the one to read it.
func (r *recorder) Share(port int, key string, build func(*memory.Account) any) any {
	if !r.broadcasts[port] {
		_, err := io.Copy(io.Discard, r.Reader(port))
		fault.Check(err)
		r.broadcasts[port] = true
	}
	return r.Host.Share(port, key, build)
}

func (r *recorder) Evaluate(expression int, args *vector.Batch, into *vector.Builder) {
	r.Host.Evaluate(expression, args, into)
	failed := vector.NewBuilder(r.scratch, vector.Of(vector.Bool))
	marks := vector.Start[bool](failed, into.Len)
	for row := range marks {
		marks[row] = into.Failures != nil && into.Failures[row] != nil
	}
	results := vector.Batch{Columns: []*vector.Vector{&into.Vector, &failed.Vector}, Len: into.Len}
	writeRecord(r.file(expressionName(expression)), r.scratch, &results)
}

func (r *recorder) OpenFile(port int, path string) host.File {
	return recordedFile{r.Host.OpenFile(port, path), r.file(fileName(path))}
}

type recordedFile struct {
	host.File
	copy *os.File
}

func (f recordedFile) ReadAt(into []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(into, offset)
	_, unsaved := f.copy.WriteAt(into[:n], offset)
	fault.Check(unsaved)
	return n, err
}
