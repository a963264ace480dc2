package strictmath_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/kernel/strictmath"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestSlicesHaveTheBitsOfSingleValues(t *testing.T) {
	r, src := vectortest.NewRand(t), make([]float64, 200_003)
	for i := range src {
		// The methods change course at certain upper halves.
		edge := []uint64{0x3FF00000, 0x3FD62E42, 0x3FF6A09C, 0x3FF6147A, 0x3FF6B851, 0x3E300000, 0x4085E000, 0x7FF00000, 0x00100000}[r.IntN(9)]
		nearEdge := (edge+r.Uint64N(7)-3)<<32 | uint64(r.Uint32())*r.Uint64N(2) | r.Uint64N(2)<<63
		src[i] = [...]float64{math.Float64frombits(r.Uint64()), r.NormFloat64() * 300, r.Float64(), math.Float64frombits(nearEdge)}[r.IntN(4)]
	}
	defer kernel.Limit(kernel.Active())
	for _, level := range kernel.Levels() {
		kernel.Limit(level)
		powers, logarithms := make([]float64, len(src)), make([]float64, len(src))
		strictmath.ExpAll(powers, src)
		strictmath.LogAll(logarithms, src)
		for i, x := range src {
			if math.Float64bits(powers[i]) != math.Float64bits(strictmath.Exp(x)) || math.Float64bits(logarithms[i]) != math.Float64bits(strictmath.Log(x)) {
				t.Fatalf("%v: %v gives %v and %v", level, x, powers[i], logarithms[i])
			}
		}
	}
}

// The function fuzzer compares the values with Java's, but only on the machine that it runs on.
func TestNoProductIsFusedOnArm64(t *testing.T) {
	build := exec.Command("go", "build", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !bytes.Contains(listing, []byte("FMULD")) {
		t.Fatalf("no listing: %v\n%.2000s", err, listing)
	}
	if fused := regexp.MustCompile(`.*\tFN?M(ADD|SUB)D.*`).FindAll(listing, -1); fused != nil {
		t.Fatalf("fused:\n%s", bytes.Join(fused, []byte("\n")))
	}
}
