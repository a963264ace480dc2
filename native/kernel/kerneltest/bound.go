// Package kerneltest times a hot loop beside its bound: the least work that touches the same memory.
// It imports nothing of the engine.
package kerneltest

import (
	"testing"
	"time"
)

// Measure is the body of a benchmark of loop. It reports the time per row of loop and of bound, which each
// handle so many rows in a call, and how many times slower loop is.
func Measure(b *testing.B, rows int, loop, bound func()) {
	loop() // touches the memory
	for b.Loop() {
		loop()
	}
	bound()
	// Each call is too short to read the clock for.
	calls, spent := 0, time.Duration(0)
	for batch := 1; spent < b.Elapsed()/4; batch *= 2 {
		start := time.Now()
		for range batch {
			bound()
		}
		calls, spent = calls+batch, spent+time.Since(start)
	}
	measured, least := float64(b.Elapsed())/float64(b.N*rows), float64(spent)/float64(calls*rows)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(measured, "ns/row")
	b.ReportMetric(least, "ns/row-of-bound")
	b.ReportMetric(measured/least, "x-bound")
}

// Copy returns the bound of a loop that streams so many bytes.
func Copy(bytes int) func() {
	// Untouched pages would all read as the same one.
	from, to := make([]byte, bytes), make([]byte, bytes)
	for i := range from {
		from[i] = byte(i)
	}
	return func() { copy(to, from) }
}

// Scatter returns the bound of a loop that visits a slot for each row: adding to that word of an array.
func Scatter(slotOfRow []int32, slots int) func() {
	words := make([]int64, slots)
	return func() {
		for row, slot := range slotOfRow {
			words[slot] += int64(row)
		}
	}
}
