package plan

import (
	"encoding/binary"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
)

// readLongs returns the big-endian numbers in which a port gives what differs from task to task.
func readLongs(env *exec.Env, port, count int) []int64 {
	longs := make([]int64, count)
	fault.Check(binary.Read(env.Host.Reader(port), binary.BigEndian, longs))
	return longs
}
