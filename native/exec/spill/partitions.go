package spill

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// Fanout is how many ways rows are split at a time.
	Fanout = 16
	// MaxDepth is how often rows may be split: enough for a million times the memory.
	MaxDepth = 5
)

// Partitions splits rows over runs by the hash of their keys, and keeps their order within each.
// Two of the same depth send equal keys to the same place.
type Partitions struct {
	Runs [Fanout]*Run

	env   *exec.Env
	types []*vector.Type
	keys  []int
	depth int
	taken int
}

// NewPartitions returns empty partitions for rows that have been split depth times before.
func NewPartitions(env *exec.Env, types []*vector.Type, keys []int, depth int) *Partitions {
	p := &Partitions{env: env, types: types, keys: keys, depth: depth}
	empty := NewRun(env, types)
	for i := range p.Runs {
		run := *empty // They share its encoder.
		p.Runs[i] = &run
	}
	return p
}

// Append writes a batch of any length. Like a Run, it holds no memory between calls.
func (p *Partitions) Append(batch *vector.Batch) {
	scratch := p.env.Memory.Child()
	defer scratch.Close()
	defer p.Runs[0].encoder.Release()
	hasher, selector := hashtable.NewHasher(scratch, vector.Pick(nil, p.types, p.keys)), vector.NewSelector(scratch)
	rows := memory.Make[int32](scratch, min(batch.Len, vector.MaxRows))
	for first := 0; first < batch.Len; first += vector.MaxRows {
		p.env.CheckCancelled()
		part := batch.Slice(first, min(first+vector.MaxRows, batch.Len))
		hashes := hasher.Hash(&vector.Batch{Columns: vector.Pick(nil, part.Columns, p.keys), Len: part.Len}, uint64(p.depth+1))
		var next [Fanout + 1]int
		for _, hash := range hashes {
			next[hash%Fanout+1]++
		}
		for i := range Fanout {
			next[i+1] += next[i]
		}
		starts := next
		for row, hash := range hashes {
			rows[next[hash%Fanout]] = int32(row)
			next[hash%Fanout]++
		}
		for i, run := range p.Runs {
			if own := rows[starts[i]:starts[i+1]]; len(own) > 0 {
				run.write(&vector.Batch{Columns: selector.Select(part.Columns, own), Len: len(own)})
			}
		}
	}
}

// Take returns each run in turn, and then nil. It removes the one that it returned before.
func (p *Partitions) Take() *Run {
	if p.taken > 0 {
		p.Runs[p.taken-1].Remove()
	}
	if p.taken == Fanout {
		return nil
	}
	p.taken++
	return p.Runs[p.taken-1]
}
