package parquet

import (
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A levelReader reads a primitive column inside a nested one, with the levels that give the nesting.
type levelReader struct {
	collector
	// row is the next row to start.
	row int64
	// ahead has the repetition levels of the page's next entries.
	ahead, aheadBuffer []int32
	// repetitionLevels and definitionLevels are those of the rows being read.
	repetitionLevels, definitionLevels []int32
	slots                              []bool
}

// nextEntries returns the repetition levels of some more entries of the rows before end, all from one page.
// It returns none once those rows are complete.
func (r *levelReader) nextEntries(end int64) []int32 {
	if len(r.ahead) == 0 {
		if r.nextEntry == r.entries && !r.turn(end) {
			return nil
		}
		r.aheadBuffer = memory.Resize(r.account, r.aheadBuffer, min(r.entries-r.nextEntry, skipChunk))
		r.ahead = r.aheadBuffer
		r.repetitions.read(r.ahead)
	}
	n, row := 0, r.row
	for ; n < len(r.ahead); n++ {
		starts := int64(kernel.Bit(r.ahead[n] == 0))
		if row+starts > end {
			break
		}
		row += starts
	}
	levels := r.ahead[:n]
	r.ahead, r.row = r.ahead[n:], row
	return levels
}

// turn loads the next page, unless the rows before end are known to be complete.
func (r *levelReader) turn(end int64) bool {
	// A row can run on into the next page only in a repeated column with no offset index.
	if r.row == end && (r.unseen == 0 || r.locations != nil || r.column.node.repetition == 0) {
		return false
	}
	if r.locations != nil && r.jumpTo(r.row) != r.row {
		damaged("the offset index of column %s does not match its pages", r.column.node.Name)
	}
	r.load(r.nextHeader())
	return true
}

func (r *levelReader) skipTo(row int64) {
	if r.locations != nil {
		if start := r.locations[r.locate(row)].FirstRowIndex; start > r.row {
			r.row, r.ahead, r.nextEntry = start, nil, r.entries
		}
	}
	for r.row < row {
		r.recycle()
		r.skipEntries(len(r.nextEntries(row)))
	}
	for levels := r.nextEntries(row); len(levels) > 0; levels = r.nextEntries(row) {
		r.skipEntries(len(levels))
	}
}

func (r *levelReader) readRows(first int64, n int) *vector.Vector {
	r.start()
	r.skipTo(first)
	r.begin()
	total, end := 0, first+int64(n)
	for levels := r.nextEntries(end); len(levels) > 0; levels = r.nextEntries(end) {
		r.repetitionLevels = memory.Grow(r.account, r.repetitionLevels[:total], total+len(levels))
		r.definitionLevels = memory.Grow(r.account, r.definitionLevels[:total], total+len(levels))
		copy(r.repetitionLevels[total:], levels)
		definitions := r.definitionLevels[total:]
		r.definitions.read(definitions)
		r.nextEntry += len(levels)
		total += len(levels)
		if r.hasNoNulls {
			r.take(len(levels), nil)
			continue
		}
		r.slots = memory.Resize(r.account, r.slots, len(definitions))
		slots := 0
		for _, level := range definitions {
			r.slots[slots] = level != r.column.node.definition
			slots += kernel.Bit(level >= r.column.slot.definition)
		}
		if kernel.AnyTrue(r.slots[:slots]) {
			nulls := r.extendNulls(slots)
			copy(nulls, r.slots)
			r.takeEach(nulls)
		} else if slots > 0 {
			r.take(slots, nil)
		}
	}
	return r.finish(false)
}

// A nestedReader assembles an array, map or struct, or a part of one, from the columns below it.
type nestedReader struct {
	column   *Column
	account  *memory.Account
	children []*nestedReader
	// levels reads the first primitive column at or below this one.
	levels *levelReader
	// absent stands in for a field that the file lacks.
	absent *vector.Builder

	out      vector.Vector
	nulls    []bool
	offsets  []int32
	shifted  []int32
	selector *vector.Selector
}

func newNestedReader(account *memory.Account, group *RowGroup, column *Column) *nestedReader {
	r := &nestedReader{column: column, account: account, selector: vector.NewSelector(account)}
	if !column.Type.Kind.IsNested() {
		r.levels = &levelReader{}
		r.levels.init(account, group, column)
		return r
	}
	r.out.Children = make([]*vector.Vector, len(column.children))
	for i, child := range column.children {
		if child == nil {
			r.children = append(r.children, &nestedReader{absent: vector.NewBuilder(account, column.Type.Children[i])})
			continue
		}
		r.children = append(r.children, newNestedReader(account, group, child))
		if r.levels == nil {
			r.levels = r.children[i].levels
		}
	}
	return r
}

func (r *nestedReader) read(first int64, n int, positions []int32) *vector.Vector {
	if positions != nil {
		first, n = first+int64(positions[0]), int(positions[len(positions)-1]-positions[0])+1
	}
	v := r.assemble(first, n)
	if v.Len != n {
		damaged("column %s has %d rows where its row group has %d", r.column.node.Name, v.Len, n)
	}
	if positions == nil {
		return v
	}
	r.shifted = memory.Resize(r.account, r.shifted, len(positions))
	for i, position := range positions {
		r.shifted[i] = position - positions[0]
	}
	return r.selector.Select([]*vector.Vector{v}, r.shifted)[0]
}

func (r *nestedReader) assemble(first int64, n int) *vector.Vector {
	if !r.column.Type.Kind.IsNested() {
		return r.levels.readRows(first, n)
	}
	for i, child := range r.children {
		if child.absent == nil {
			r.out.Children[i] = child.assemble(first, n)
		}
	}
	childRows := r.readShape()
	for i, child := range r.children {
		if child.absent != nil {
			child.absent.Reset()
			child.absent.AppendNulls(childRows)
			r.out.Children[i] = &child.absent.Vector
		}
		if r.out.Children[i].Len != childRows {
			damaged("the parts of column %s differ in length", r.column.node.Name)
		}
	}
	return &r.out
}

// readShape sets the nulls and offsets from the levels, and returns how many rows each child must have.
func (r *nestedReader) readShape() int {
	repetitions, definitions := r.levels.repetitionLevels, r.levels.definitionLevels
	r.nulls = memory.Resize(r.account, r.nulls, len(definitions))
	r.offsets = memory.Resize(r.account, r.offsets, len(definitions)+1)
	slot, entries, present := r.column.slot, r.column.entries, r.column.node.definition
	if entries == nil {
		entries = slot
	}
	rows, childRows := 0, 0
	for i, definition := range definitions {
		repetition := repetitions[i]
		r.nulls[rows], r.offsets[rows] = definition < present, int32(childRows)
		rows += kernel.Bit(repetition <= slot.repetition) & kernel.Bit(definition >= slot.definition)
		childRows += kernel.Bit(repetition <= entries.repetition) & kernel.Bit(definition >= entries.definition)
	}
	r.out = vector.Vector{Type: r.column.Type, Len: rows, Children: r.out.Children}
	if kernel.AnyTrue(r.nulls[:rows]) {
		r.out.Nulls = r.nulls[:rows]
	}
	if r.column.entries != nil {
		r.offsets[rows] = int32(childRows)
		r.out.Offsets = r.offsets[:rows+1]
	}
	return childRows
}
