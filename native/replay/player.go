package replay

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/plan"
	"github.com/gluten-go/gluten-go/native/vector"
)

var errJVM = errors.New("a Catalyst expression threw an exception on this row in the dumped task")

// Run runs a dumped pipeline in at most the given memory, and hands consume each batch that it yields.
// It returns the metrics of each node.
func Run(directory string, memoryLimit int64, consume func(*vector.Batch)) ([]exec.Metrics, error) {
	pipeline := &exec.Pipeline{Pool: memory.NewPool(&memory.FixedBudget{Limit: memoryLimit})}
	err := fault.Catch(func() {
		p := newPlayer(pipeline, directory)
		var settings exec.Settings
		fault.Check(json.NewDecoder(p.open(settingsName)).Decode(&settings))
		pipeline.Configure(settings)
		serialized, err := io.ReadAll(p.open(planName))
		fault.Check(err)
		compiled, err := plan.Compile(serialized)
		fault.Check(err)
		root := compiled.Open(pipeline)
		for batch := root.Next(); batch != nil; batch = root.Next() {
			consume(batch)
		}
	})
	return pipeline.Metrics, errors.Join(err, pipeline.Close(), pipeline.Pool.Close())
}

type player struct {
	pipeline  *exec.Pipeline
	directory string
	scratch   *memory.Account
	results   *memory.Account
	records   map[string]*os.File
	shared    map[string]any
}

func newPlayer(pipeline *exec.Pipeline, directory string) *player {
	p := &player{pipeline: pipeline, directory: directory, records: map[string]*os.File{}, shared: map[string]any{}}
	p.scratch, p.results = p.newAccount("replay"), p.newAccount("replay")
	pipeline.Host = p
	return p
}

func (p *player) newAccount(name string) *memory.Account {
	account := p.pipeline.Pool.NewAccount(name)
	p.pipeline.OnClose(account.Close)
	return account
}

func (p *player) open(name string) *os.File {
	file, err := os.Open(filepath.Join(p.directory, name))
	fault.Check(err)
	p.pipeline.OnClose(func() { fault.Check(file.Close()) })
	return file
}

func (p *player) readRecord(name string, into *vector.Table) bool {
	if p.records[name] == nil {
		p.records[name] = p.open(name)
	}
	return readRecord(p.records[name], p.scratch, into)
}

func (p *player) ReadBatch(port int, into *vector.Table) bool {
	return p.readRecord(batchesName(port), into)
}

func (p *player) Reader(port int) io.Reader { return p.open(bytesName(port)) }

func (p *player) Write(int, int, []byte) {}

func (p *player) Evaluate(expression int, args *vector.Batch, into *vector.Builder) {
	defer p.results.FreeAll()
	results := vector.NewTable(p.results, []*vector.Type{into.Type, vector.Of(vector.Bool)})
	if !p.readRecord(expressionName(expression), results) || results.Len > args.Len {
		fault.Raisef("the replay calls expression %d on other rows than the dumped task did", expression)
	}
	into.Append(results.Columns[0], nil)
	for row, failed := range vector.Values[bool](results.Columns[1]) {
		if failed {
			if into.Failures == nil {
				into.Failures = make([]error, results.Len)
			}
			into.Failures[row] = errJVM
		}
	}
}

func (p *player) Share(_ int, key string, build func(*memory.Account) any) any {
	if p.shared[key] == nil {
		p.shared[key] = build(p.newAccount("broadcast table"))
	}
	return p.shared[key]
}

func (p *player) OpenFile(_ int, path string) host.File {
	file, err := os.Open(filepath.Join(p.directory, fileName(path)))
	fault.Check(err)
	return playedFile{file}
}

type playedFile struct{ *os.File }

func (playedFile) Prefetch([]host.Range) {}

func (p *player) CreateSpillFile() host.SpillFile {
	file, err := os.CreateTemp("", "gluten-go-spill-")
	fault.Check(err)
	fault.Check(os.Remove(file.Name())) // The bytes last until the file is closed.
	return spillFile{file}
}

type spillFile struct{ *os.File }

func (f spillFile) Open() io.ReadCloser {
	return io.NopCloser(io.NewSectionReader(f.File, 0, math.MaxInt64))
}

func (f spillFile) Remove() { _ = f.Close() } // Nothing in it is wanted any more.
