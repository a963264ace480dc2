package vector

import (
	"errors"
	"fmt"
	"slices"
)

// Validate checks what operators may assume of a batch.
func (b *Batch) Validate() error {
	if b.Len <= 0 || b.Len > MaxRows {
		return fmt.Errorf("batch of %d rows", b.Len)
	}
	for i, column := range b.Columns {
		if err := column.validate(b.Len); err != nil {
			return fmt.Errorf("column %d (%s): %w", i, column.Type, err)
		}
	}
	return nil
}

func (v *Vector) validate(rows int) error {
	switch {
	case v.Len != rows:
		return fmt.Errorf("%d rows, want %d", v.Len, rows)
	case v.Nulls != nil && len(v.Nulls) != rows, v.Failures != nil && len(v.Failures) != rows:
		return errors.New("nulls or failures of another length")
	case v.Base != nil:
		return v.validateDictionary()
	case v.Width != v.Type.Kind.Width() && (v.Width != 16 || !v.Type.MayBeWide()), len(v.Data) != rows*v.Width:
		return fmt.Errorf("%d bytes of width %d", len(v.Data), v.Width)
	case len(v.Children) != len(v.Type.Children):
		return fmt.Errorf("%d children", len(v.Children))
	}
	for _, child := range v.Children {
		if v.Type.Kind != Struct {
			rows = child.Len
			if len(v.Offsets) != v.Len+1 || !slices.IsSorted(v.Offsets) || int(v.Offsets[v.Len]) > rows {
				return errors.New("offsets out of range")
			}
		}
		if child.Base != nil {
			return errors.New("a child is not flat")
		}
		if err := child.validate(rows); err != nil {
			return err
		}
	}
	return nil
}

func (v *Vector) validateDictionary() error {
	if v.Base.Base != nil || len(v.Indices) != v.Len {
		return errors.New("malformed dictionary")
	}
	for row, index := range v.Indices {
		if index < 0 || int(index) >= v.Base.Len {
			return fmt.Errorf("row %d has index %d of %d", row, index, v.Base.Len)
		}
		if v.Base.IsNull(int(index)) && !v.IsNull(row) {
			return fmt.Errorf("row %d points to a null entry but is not marked null", row)
		}
	}
	if v.Base.Len > MaxRows {
		return nil
	}
	return v.Base.validate(v.Base.Len)
}
