package block

import "github.com/gluten-go/gluten-go/native/vector"

// NextByColumn is Next for a stream that has each column in a block of its own, so that whoever stores it
// can leave columns out. A set of rows is a block of no columns, and then a block per column.
func (r *Reader) NextByColumn() *vector.Batch {
	if r.emitted == r.table.Len {
		r.table.Reset()
		r.emitted = 0
		if !r.fill(headerSize) {
			return nil
		}
		r.table.Len = r.decodeInto(nil)
		for i := range r.table.Builders {
			if !r.fill(headerSize) || r.decodeInto(r.table.Builders[i:i+1]) != r.table.Len {
				corrupt("a column is missing")
			}
		}
	}
	return r.emit()
}

// decodeInto decodes the block whose header is unread, and returns its number of rows.
func (r *Reader) decodeInto(columns []*vector.Builder) int {
	part := vector.Table{Builders: columns}
	r.appendBlock(&part, parseHeader(r.unread))
	return part.Len
}
