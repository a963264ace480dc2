package window

import (
	"bytes"

	"github.com/gluten-go/gluten-go/native/exec/tape"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// findInWholePartitions finds, from a partition's first row on, the frames of all the complete partitions
// that there is room for, and reports whether there were any. No branch depends on the partitions' sizes.
func (f *finder) findInWholePartitions() bool {
	row, found := f.row, len(f.starts)
	opens := f.opensPartition.Range(tape.Lower, row, min(row+min(cap(f.starts)-found, vector.MaxRows-1)+1, f.opensPartition.End()))
	rows := bytes.LastIndexByte(memory.Cast[byte](opens), 1)
	if rows == 0 {
		return false
	}
	// firsts has the first row that each frame serves, and then the end.
	firsts := vector.AllRows(rows + 1)
	lower, upper := f.frame.Lower.Offset, f.frame.Upper.Offset
	if f.peers != nil || f.isWholePartition() {
		marks := opens[:rows+1]
		if f.peers != nil {
			marks = f.opensPeers.Range(tape.Lower, row, row+rows+1)
		}
		f.firsts = memory.Resize(f.account, f.firsts, rows+1)
		firsts = kernel.Positions(f.firsts, marks, true)
	}
	n := len(firsts) - 1
	f.starts, f.ends, f.served = f.starts[:found+n], f.ends[:found+n], f.served[:found+n]
	starts, ends, served := f.starts[found:], f.ends[found:], f.served[found:]
	for i, end := n-1, 0; i >= 0; i-- {
		next := int(firsts[i+1])
		end += (next - end) & -kernel.Bit(opens[next])
		ends[i], served[i] = min(next+upper, end), next-int(firsts[i])
	}
	for i, start := 0, 0; i < n; i++ {
		first := int(firsts[i])
		start += (first - start) & -kernel.Bit(opens[first])
		high := max(ends[i], start)
		starts[i], ends[i] = row+min(max(first+lower, start), high), row+high
	}
	f.row, f.end = row+rows, row+rows
	return true
}
