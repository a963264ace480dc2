// Command replay runs a dumped pipeline again with no JVM, and can profile it. See docs/debugging.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/replay"
	"github.com/gluten-go/gluten-go/native/vector"
)

func main() {
	log.SetFlags(0)
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	runs := flag.Int("runs", 1, "how many times to run the pipeline")
	memoryMiB := flag.Int64("memory", 4096, "the pipeline's memory, in `MiB`")
	flag.Usage = func() {
		log.Print("usage: replay [options] DUMP_DIRECTORY")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *profile, *runs, *memoryMiB<<20); err != nil {
		log.Fatal(err)
	}
}

func run(directory, profile string, runs int, memory int64) error {
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var metrics []exec.Metrics
	for range runs {
		rows, start := 0, time.Now()
		var err error
		if metrics, err = replay.Run(directory, memory, func(batch *vector.Batch) { rows += batch.Len }); err != nil {
			return err
		}
		fmt.Printf("yielded %d rows in %v\n", rows, time.Since(start).Round(time.Microsecond))
	}
	for node, counters := range metrics {
		var shown []string
		for metric, value := range counters {
			if value != 0 {
				shown = append(shown, fmt.Sprintf("%s=%d", exec.Metric(metric), value))
			}
		}
		fmt.Printf("node %d: %s\n", node, strings.Join(shown, " "))
	}
	return nil
}
