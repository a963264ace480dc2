// Package scan owns the operator that reads a task's splits of Parquet files: which rows it can leave unread,
// and the order in which it filters and decodes the rest. It imports parquet, exec and what they import.
package scan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

// A Spec is a scan as planned. Its columns are the Fields and then the partition values.
type Spec struct {
	Fields    []parquet.Field
	Partition []*vector.Type
	Settings  parquet.Settings
	// Conjuncts are applied exactly, in any order and to any value of their columns, so none may fail.
	Conjuncts []Conjunct
	// Output names the columns to yield.
	Output []int
	Ports  Ports
}

// Ports are the scan's inputs and outputs, which docs/protocol.md describes.
type Ports struct{ Splits, Files, Deferrals, Deferred int }

// A Conjunct is one of the conditions that a row must meet.
type Conjunct struct {
	Columns []int
	Open    func(*exec.Env) exec.Predicate
	// Implied holds for every row that passes. It may be nil.
	Implied *Condition
	// IsNullCheck says that just the rows whose one column is null do not pass.
	IsNullCheck bool
}

// Types returns the types of all columns, whether they are output or not.
func (s *Spec) Types() []*vector.Type {
	var types []*vector.Type
	for _, field := range s.Fields {
		types = append(types, field.Type)
	}
	return append(types, s.Partition...)
}

// maxWindowGrowth is how many batches' worth of rows a selective filter may look at to fill one.
const maxWindowGrowth = 8

type scan struct {
	env    *exec.Env
	spec   *Spec
	splits splitReader
	window window
	filter filter
	out    vector.Batch
	cutter exec.Cutter

	// The split in hand is either file, with the row groups that remain, or deferred to Spark's reader.
	file     *openFile
	groups   []*parquet.RowGroup
	deferred exec.Operator
	// splitMemory and groupMemory are freed for each new split and row group.
	splitMemory, groupMemory *memory.Account
	// ranges are the rows of the current row group that remain. A window has at most maxRows of them, and
	// ends at the next of stops.
	ranges  []parquet.RowRange
	stops   []int64
	maxRows int
	// passRate is the share of recent rows that passed the filter.
	passRate float64
}

// New returns a scan of the splits that its port gives.
func New(env *exec.Env, spec *Spec) exec.Operator {
	s := &scan{
		env: env, spec: spec, splits: newSplitReader(env, spec), passRate: 1,
		splitMemory: env.Memory.Child(), groupMemory: env.Memory.Child(),
	}
	s.window.init(env.Memory, spec.Types())
	s.filter = filter{env: env, window: &s.window}
	for i := range spec.Conjuncts {
		s.filter.addConjunct(&spec.Conjuncts[i])
	}
	env.OnClose(s.closeFile)
	return s
}

func (s *scan) PushFilter(column int, filter exec.KeyFilter) {
	s.filter.addKeyFilter(s.spec.Output[column], filter)
}

func (s *scan) Next() *vector.Batch {
	if piece := s.nextPiece(); piece != nil {
		return piece
	}
	for s.nextWindow() {
		s.env.CheckCancelled()
		s.filter.apply()
		s.passRate = (s.passRate + float64(s.window.count)/float64(s.window.size)) / 2
		if s.window.count > 0 {
			s.cutter.Start(s.output())
			return s.nextPiece()
		}
	}
	return nil
}

// nextPiece cuts the window's rows, where a dictionary repeats a large value.
func (s *scan) nextPiece() *vector.Batch { return s.cutter.Next(s.env, 0, len(s.spec.Output)) }

func (s *scan) output() *vector.Batch {
	s.out = vector.Batch{Columns: s.out.Columns[:0], Len: s.window.count}
	for _, column := range s.spec.Output {
		s.out.Columns = append(s.out.Columns, s.window.output(column))
	}
	return &s.out
}

func (s *scan) nextWindow() bool {
	for {
		switch {
		case len(s.ranges) > 0:
			rows := &s.ranges[0]
			wanted := float64(s.env.BatchRows) / max(s.passRate, 1.0/maxWindowGrowth)
			size := int(min(s.nextStop(*rows)-rows.Start, int64(min(int(wanted), s.maxRows))))
			s.window.moveTo(rows.Start, size)
			if rows.Start += int64(size); rows.Start == rows.End {
				s.ranges = s.ranges[1:]
			}
			return true
		case len(s.groups) > 0:
			s.env.CheckCancelled()
			s.openGroup(s.groups[0])
			s.groups[0], s.groups = nil, s.groups[1:]
		case s.deferred != nil:
			if batch := s.deferred.Next(); batch != nil {
				s.env.Node[exec.DeferredRows] += int64(batch.Len)
				s.window.moveOver(batch)
				return true
			}
			s.deferred = nil
		default:
			s.closeFile()
			s.env.CheckCancelled()
			if !s.splits.advance() {
				return false
			}
			s.openSplit()
		}
	}
}

func (s *scan) nextStop(rows parquet.RowRange) int64 {
	for len(s.stops) > 0 && s.stops[0] <= rows.Start {
		s.stops = s.stops[1:]
	}
	if len(s.stops) == 0 {
		return rows.End
	}
	return min(s.stops[0], rows.End)
}

func (s *scan) closeFile() {
	s.splitMemory.FreeAll()
	s.groupMemory.FreeAll()
	if file := s.file; file != nil {
		s.file = nil
		fault.Check(file.close(s.env))
	}
}

func (s *scan) openSplit() {
	fields := len(s.spec.Fields)
	for i := range s.spec.Partition {
		s.window.columns[fields+i].setConstant(s.splits.partitionValue(i))
	}
	err := s.openNatively()
	if !errors.Is(err, parquet.ErrUnsupported) {
		fault.Check(err)
		return
	}
	s.groups = nil
	s.closeFile()
	s.env.Host.Write(s.spec.Ports.Deferrals, s.splits.index, []byte(err.Error()))
	env := *s.env
	env.Memory = s.splitMemory
	s.deferred = exec.NewBatchInput(&env, s.spec.Ports.Deferred, s.spec.Types()[:fields])
	s.filter.enableAll()
}

func (s *scan) openNatively() (err error) {
	split := s.splits.current()
	if s.file, err = openSource(s.env, s.spec.Ports.Files, split); err != nil {
		return err
	}
	if s.file.File, err = parquet.Open(s.splitMemory, s.file.source, s.file.identity); err != nil {
		return err
	}
	s.groups = s.file.RowGroups(split.start, split.length)
	for i, field := range s.spec.Fields {
		column := &s.window.columns[i]
		if column.stored, err = s.file.Bind(field, s.spec.Settings); err != nil {
			return err
		}
		if column.stored == nil {
			column.setConstant(nil)
			continue
		}
		for _, group := range s.groups {
			if err = group.Check(s.groupMemory, column.stored); err != nil {
				return err
			}
		}
	}
	return s.checkMemory()
}

// checkMemory leaves a split to Spark's reader, which has the heap, if a page of each column would not fit.
func (s *scan) checkMemory() error {
	var most int64
	for _, group := range s.groups {
		var bytes int64
		for i := range s.spec.Fields {
			if stored := s.window.columns[i].stored; stored != nil {
				bytes += group.LeastMemory(stored)
			}
		}
		most = max(most, bytes)
	}
	if !s.groupMemory.Affords(most) {
		return fmt.Errorf("%w: a page of each column does not fit in off-heap memory", parquet.ErrUnsupported)
	}
	return nil
}

// openGroup sets the ranges of a row group that must be read, if any.
func (s *scan) openGroup(group *parquet.RowGroup) {
	s.groupMemory.FreeAll()
	s.ranges = s.filter.prune(group)
	if len(s.ranges) > 0 {
		s.openReaders(group)
		s.filter.guessOrder(group)
		if s.filter.rejectsByDictionary(group) {
			s.ranges = nil
		}
	}
	s.env.Node[exec.SkippedRows] += group.Rows
	for _, rows := range s.ranges {
		s.env.Node[exec.SkippedRows] -= rows.End - rows.Start
	}
}

func (s *scan) openReaders(group *parquet.RowGroup) {
	var used []*column
	var stored []*parquet.Column
	rowBytes := 1.0
	for i := range s.spec.Fields {
		column := &s.window.columns[i]
		column.isFiltered = s.filter.uses(i)
		if column.stored != nil && (column.isFiltered || slices.Contains(s.spec.Output, i)) {
			used, stored = append(used, column), append(stored, column.stored)
			rowBytes += group.RowBytes(column.stored)
		}
	}
	group.Prepare(stored, s.ranges)
	for _, column := range used {
		column.reader = group.NewReader(s.groupMemory, column.stored)
	}
	s.maxRows = min(max(int(float64(s.env.BatchLimit())/rowBytes), 1), vector.MaxRows)
	s.stops = group.Stops(stored, s.env.BatchLimit())
}
