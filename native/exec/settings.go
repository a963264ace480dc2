package exec

import "github.com/gluten-go/gluten-go/native/kernel"

// Settings is what a task says about a pipeline besides its plan and its ports.
type Settings struct {
	Partition, BatchRows int
	// SpillThreshold applies to the whole task, and VectorLevel to the whole process.
	SpillThreshold int64
	VectorLevel    kernel.Level
}

// Configure applies settings to a pipeline that is not open yet.
func (p *Pipeline) Configure(settings Settings) {
	p.Partition, p.BatchRows = settings.Partition, settings.BatchRows
	p.Pool.SpillThreshold = settings.SpillThreshold
	kernel.Limit(settings.VectorLevel)
}
