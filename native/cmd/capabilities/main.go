// Command capabilities prints the table of what the engine supports, which the build packs into the jar.
package main

import (
	"fmt"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/aggregate"
	"github.com/gluten-go/gluten-go/native/exec/window"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
)

func main() {
	table := capability.Table{Functions: catalog.Signatures(), Aggregates: aggregate.Signatures(), Windows: window.Signatures()}
	for metric := range exec.MetricCount {
		table.Metrics = append(table.Metrics, metric.String())
	}
	fmt.Print(table)
}
