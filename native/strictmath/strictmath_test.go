package strictmath_test

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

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
