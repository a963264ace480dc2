package main

import (
	"errors"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/arrowdata"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/plan"
	"github.com/gluten-go/gluten-go/native/replay"
	"github.com/gluten-go/gluten-go/native/vector"
)

var plans plan.Cache

// A pipeline is the Go half of io.glutengo.runtime.Pipeline, whose lock admits one call at a time.
type pipeline struct {
	state *exec.Pipeline
	host  *jvmHost

	root     exec.Operator
	exporter *arrowdata.Exporter
	unsent   *vector.Batch // the rest of a batch that was too large to cross at once
	output   exportedArray
}

func newPipeline(t *task, upcalls object) *pipeline {
	state := &exec.Pipeline{Pool: t.pool}
	host := newHost(t, state, upcalls)
	state.Host = host
	return &pipeline{state: state, host: host}
}

func (p *pipeline) open(serialized []byte, settings exec.Settings, dumpDirectory string) {
	p.state.Configure(settings)
	if dumpDirectory != "" {
		replay.Record(p.state, dumpDirectory, serialized, settings)
	}
	compiled, err := plans.Compile(serialized)
	fault.Check(err)
	p.root = compiled.Open(p.state)
	p.exporter = arrowdata.NewExporter(p.host.account, compiled.Types())
}

// next returns the address of an ArrowArray that is valid until the next call, or 0 at the end.
func (p *pipeline) next() int64 {
	batch := p.unsent
	if batch == nil {
		if batch = p.root.Next(); batch == nil {
			return 0
		}
	}
	array := p.exporter.Export(batch)
	p.unsent = nil
	if array.Len() < batch.Len {
		p.unsent = batch.Slice(array.Len(), batch.Len)
	}
	return p.output.replace(array)
}

func (p *pipeline) close() {
	defer p.host.close()
	p.output.free()
	err := p.state.Close()
	var spilled int64
	for _, node := range p.state.Metrics {
		spilled += node[exec.SpilledBytes]
	}
	counters := memory.Cast[byte](p.state.Metrics)
	_, unreported := p.host.java.reportMetrics.tryWith(counters, int64(exec.MetricCount), spilled)
	fault.Check(errors.Join(err, unreported))
}
