package vector

// Types returns the types of the columns.
func (b *Batch) Types() []*Type {
	types := make([]*Type, len(b.Columns))
	for i, column := range b.Columns {
		types[i] = column.Type
	}
	return types
}
