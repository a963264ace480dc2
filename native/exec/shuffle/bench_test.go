package shuffle_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/shuffle"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const benchBatches, benchRows = 512, 4096

type repeat struct {
	batches []*vector.Batch
	left    int
}

func (r *repeat) Next() *vector.Batch {
	if r.left--; r.left < 0 {
		return nil
	}
	return r.batches[r.left%len(r.batches)]
}

// oneFile keeps all partitions end to end, as a map output file does.
type oneFile struct {
	host.Host
	bytes []byte
}

func (f *oneFile) Write(_, _ int, blocks []byte) { f.bytes = append(f.bytes, blocks...) }

func (f *oneFile) Reader(int) io.Reader { return bytes.NewReader(f.bytes) }

func BenchmarkExchange(b *testing.B) {
	long, text := vector.Of(vector.Int64), vector.Of(vector.String)
	for _, shape := range []struct {
		name  string
		types []*vector.Type
		row   func(r *rand.Rand) vectortest.Row
	}{
		{"numbers", []*vector.Type{long, long, vector.DecimalOf(12, 2), vector.Of(vector.Date)}, func(r *rand.Rand) vectortest.Row {
			return vectortest.Row{r.IntN(60_000_000), r.IntN(100_000), r.IntN(10_000_000), 8000 + r.IntN(2500)}
		}},
		{"strings", []*vector.Type{long, text, text, text}, func(r *rand.Rand) vectortest.Row {
			return vectortest.Row{r.IntN(60_000_000), fmt.Sprint("kind ", r.IntN(7)), fmt.Sprint("a longer label ", r.IntN(25)),
				fmt.Sprintf("%x", r.Uint64()>>r.IntN(40))}
		}},
	} {
		h := exectest.New(b)
		batches := make([]*vector.Batch, 16)
		for i := range batches {
			rows := make([]vectortest.Row, benchRows)
			for j := range rows {
				rows[j] = shape.row(h.Rand)
			}
			batches[i] = vectortest.Batch(vectortest.NewAccount(b), shape.types, rows)
		}
		file := &oneFile{Host: h.Host, bytes: make([]byte, 0, 64<<20)}
		h.Host = file
		measure := func(name string, run func(env *exec.Env)) {
			b.Run(shape.name+"/"+name, func(b *testing.B) {
				run(h.Env()) // touches the memory
				for b.Loop() {
					run(h.Env())
				}
				values := float64(benchBatches * benchRows * len(shape.types))
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/values, "ns/value")
				b.ReportMetric(float64(len(file.bytes))/values, "B/value")
			})
		}
		for _, partitions := range []int{2, 16, 200, 20_000} {
			write := func(env *exec.Env) {
				file.bytes = file.bytes[:0]
				router := func() shuffle.Router { return shuffle.ByHash(env.Memory, []int{0}, partitions) }
				shuffle.NewWriter(env, &repeat{batches, benchBatches}, shuffle.Target{Types: shape.types, LZ4Gain: 4}, partitions, router).Next()
			}
			tight := exectest.NewWithMemory(b, 16<<20)
			tight.Host = file
			measure(fmt.Sprint(partitions, "/write in 16 MiB"), func(*exec.Env) { write(tight.Env()) })
			measure(fmt.Sprint(partitions, "/write"), write)
			measure(fmt.Sprint(partitions, "/read"), func(env *exec.Env) {
				for reader := shuffle.NewReader(env, 0, shape.types); reader.Next() != nil; {
					continue
				}
			})
		}
	}
}
