package scan

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/format/parquet/parquettest"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	testPorts    = Ports{Splits: 0, Files: 1, Deferrals: 2, Deferred: 3}
	number, text = vector.Of(vector.Int64), vector.Of(vector.String)
)

// rowTest is a condition on the values of some columns, as a predicate or, on one column, as a key filter.
type rowTest struct {
	columns []int
	passes  func(values ...any) bool
}

func (t rowTest) Select(batch *vector.Batch) (rows []int32, err error) {
	values := make([]any, len(t.columns))
	for row := range batch.Len {
		for i, column := range t.columns {
			values[i] = vectortest.Value(batch.Columns[column], row)
		}
		if t.passes(values...) {
			rows = append(rows, int32(row))
		}
	}
	return rows, nil
}

func (t rowTest) conjunct(implied *Condition) Conjunct {
	return Conjunct{Columns: t.columns, Open: func(*exec.Env) exec.Predicate { return t }, Implied: implied}
}

func (t rowTest) keep(rows []vectortest.Row) []vectortest.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row vectortest.Row) bool { return !t.passes(vector.Pick(nil, row, t.columns)...) })
}

func between(column int, low, high int64) rowTest {
	return rowTest{[]int{column}, func(v ...any) bool { n, known := v[0].(int64); return known && low <= n && n <= high }}
}

type keyRange struct {
	low, high int64
	tested    int
}

func (k *keyRange) Select(keys *vector.Vector, dst []int32) []int32 {
	k.tested += keys.Len
	rows, _ := between(0, k.low, k.high).Select(&vector.Batch{Columns: []*vector.Vector{keys}, Len: keys.Len})
	return dst[:copy(dst, rows)]
}

func (k *keyRange) Bounds() (low, high int64, nullsPass bool) { return k.low, k.high, false }

func boundedBy(column int, low, high int64) Conjunct {
	return between(column, low, high).conjunct(keyBounds(column, &keyRange{low: low, high: high}))
}

func wholeFile(path string, access Access, partition ...any) vectortest.Row {
	size := int64(0)
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	return append(vectortest.Row{path, int64(access), 0, size, size, 0}, partition...)
}

func start(h *exectest.Harness, spec Spec, splits ...vectortest.Row) exec.Operator {
	spec.Ports = testPorts
	h.Ports.Batches[testPorts.Splits] = []*vector.Batch{
		vectortest.Batch(vectortest.NewAccount(h), append(SplitTypes(), spec.Partition...), splits),
	}
	h.Metrics[0] = exec.Metrics{}
	return New(h.Env(), &spec)
}

func pick(rows []vectortest.Row, columns []int) (picked []vectortest.Row) {
	for _, row := range rows {
		picked = append(picked, vector.Pick(nil, row, columns))
	}
	return picked
}

func TestFiltersAndProjects(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		r, stored := h.Rand, append([]*vector.Type{number}, parquettest.Types()...)
		types := append(slices.Clone(stored), text) // The files lack this one.
		for range 6 {
			var all, splits []vectortest.Row
			for _, partition := range []any{"a", nil, "a rather long partition"} {
				rows := vectortest.RandomRows(r, stored, 500)
				for i, row := range rows {
					row[0] = int64(i)
					all = append(all, append(slices.Clone(row), nil, partition))
				}
				contents := parquettest.Encode(h, stored, rows, parquettest.Encoding(r.IntN(3)), parquettest.RandomOptions(r)...)
				splits = append(splits, wholeFile(parquettest.Save(h, contents), Access(r.IntN(3)), partition))
			}
			spec := Spec{Fields: parquettest.Fields(types), Partition: []*vector.Type{text}, Output: r.Perm(len(types) + 1)[r.IntN(8):]}
			low := r.Int64N(200)
			spec.Conjuncts, all = append(spec.Conjuncts, boundedBy(0, low, low+250)), between(0, low, low+250).keep(all)
			for range r.IntN(6) {
				salt := r.Uint32()
				test := rowTest{r.Perm(len(types) + 1)[:1+r.IntN(2)], func(values ...any) bool {
					return crc32.Update(salt, crc32.IEEETable, []byte(vectortest.Format(values)))%5 > 0
				}}
				spec.Conjuncts, all = append(spec.Conjuncts, test.conjunct(nil)), test.keep(all)
			}
			notNull := rowTest{[]int{r.IntN(len(stored))}, func(v ...any) bool { return v[0] != nil }}
			check := notNull.conjunct(&Condition{Values: &Values{Column: notNull.columns[0], Ranges: []Range{{}}}})
			check.IsNullCheck = true
			spec.Conjuncts, all = append(spec.Conjuncts, check), notNull.keep(all)
			h.RequireRows(h.Collect(start(h, spec, splits...)), pick(all, spec.Output))
		}
	})
}

// evenNumbers returns a file whose first column counts in twos, whose second cycles through 0, 2 and 4, and
// whose third is bulky.
func evenNumbers(h *exectest.Harness, e parquettest.Encoding, options ...pq.WriterOption) (Spec, string, []vectortest.Row) {
	types, rows := []*vector.Type{number, number, text}, make([]vectortest.Row, 20000)
	for i := range rows {
		rows[i] = vectortest.Row{int64(2 * i), int64(i % 3 * 2), strings.Repeat("x", 100+i%50)}
	}
	options = append(options, pq.PageBufferSize(8192), pq.MaxRowsPerRowGroup(10000))
	return Spec{Fields: parquettest.Fields(types), Output: []int{0, 1, 2}}, parquettest.Save(h, parquettest.Encode(h, types, rows, e, options...)), rows
}

func TestPrunes(t *testing.T) {
	for name, c := range map[string]struct {
		encoding  parquettest.Encoding
		options   []pq.WriterOption
		column    int
		low, high int64
		skipped   int64
	}{
		"row groups":   {column: 0, low: 20000, high: math.MaxInt64, skipped: 10000},
		"pages":        {column: 0, low: 3000, high: 3010, skipped: 18500},
		"dictionary":   {encoding: parquettest.Dictionary, column: 1, low: 3, high: 3, skipped: 20000},
		"bloom filter": {options: []pq.WriterOption{pq.BloomFilters(pq.SplitBlockFilter(20, "c00"))}, low: 501, high: 501, skipped: 20000},
		"bloom hit":    {options: []pq.WriterOption{pq.BloomFilters(pq.SplitBlockFilter(20, "c00"))}, low: 500, high: 500, skipped: 10000},
	} {
		t.Run(name, func(t *testing.T) {
			h := exectest.New(t)
			spec, path, rows := evenNumbers(h, c.encoding, c.options...)
			byKeys := start(h, spec, wholeFile(path, Local))
			exec.PushFilter(byKeys, c.column, &keyRange{low: c.low, high: c.high})
			spec.Conjuncts = []Conjunct{boundedBy(c.column, c.low, c.high)}
			for _, op := range []func() exec.Operator{
				func() exec.Operator { return byKeys }, func() exec.Operator { return start(h, spec, wholeFile(path, Local)) },
			} {
				h.RequireRows(h.Collect(op()), between(c.column, c.low, c.high).keep(rows))
				if skipped := h.Metrics[0][exec.SkippedRows]; skipped < c.skipped {
					t.Errorf("skipped %d rows, want at least %d", skipped, c.skipped)
				}
			}
		})
	}
}

func TestLeavesPagesWithNoSurvivorUnread(t *testing.T) {
	h := exectest.New(t)
	spec, path, rows := evenNumbers(h, parquettest.Plain)
	spec.Conjuncts = []Conjunct{between(0, 30000, 30000).conjunct(nil)}
	split := wholeFile(path, Local)
	h.RequireRows(h.Collect(start(h, spec, split)), rows[15000:15001])
	if read, size := h.Metrics[0][exec.StoredBytes], split[3].(int64); read > size/5 {
		t.Errorf("read %d of %d bytes", read, size)
	}
}

func TestRestsKeyFilterThatDoesNotFilter(t *testing.T) {
	h := exectest.New(t)
	h.BatchRows = 100
	spec, path, rows := evenNumbers(h, parquettest.Plain)
	op, keys := start(h, spec, wholeFile(path, Local)), &keyRange{high: math.MaxInt64}
	exec.PushFilter(op, 0, keys)
	if h.RequireRows(h.Collect(op), rows); keys.tested > len(rows)/5 {
		t.Errorf("tested %d of %d rows", keys.tested, len(rows))
	}
}

func TestFloatBoundsDoNotHideNaN(t *testing.T) {
	s := parquet.Statistics{HasValues: true, HasBounds: true, Min: parquet.Value{Float: 0}, Max: parquet.Value{Float: 1}}
	five, minusZero := &parquet.Value{Float: 5}, &parquet.Value{Float: math.Copysign(0, -1)}
	for r, want := range map[Range]bool{{Low: five}: true, {Low: five, High: five}: false, {High: minusZero}: true, {High: minusZero, ExcludesHigh: true}: false} {
		if got := (&Values{Ranges: []Range{r}}).mayBeIn(&s, true); got != want {
			t.Errorf("%+v: got %t", r, got)
		}
	}
	if (&parquet.Value{Bytes: []byte{0xFF}}).Compare(&parquet.Value{Bytes: []byte("a")}) <= 0 ||
		(&parquet.Value{Integer: kernel.Widen(-1)}).Compare(&parquet.Value{}) >= 0 {
		t.Error("bytes must compare as unsigned, and integers as signed")
	}
}

func TestDefersSplitUnderTheSameFilter(t *testing.T) {
	exectest.Run(t, func(h *exectest.Harness) {
		file := func(t *vector.Type) string {
			return parquettest.Save(h, parquettest.Encode(h, []*vector.Type{t}, []vectortest.Row{{int64(1)}, {int64(9)}}, parquettest.Plain))
		}
		types := []*vector.Type{number}
		h.Ports.Batches[testPorts.Deferred] = []*vector.Batch{vectortest.Batch(vectortest.NewAccount(h), types, []vectortest.Row{{2}, {8}})}
		spec := Spec{Fields: parquettest.Fields(types), Partition: types, Conjuncts: []Conjunct{boundedBy(0, 0, 5)}, Output: []int{1, 0}}
		got := h.Collect(start(h, spec, wholeFile(file(number), Local, 10), wholeFile(file(vector.Of(vector.Int32)), Local, 20),
			wholeFile(filepath.Join(h.TempDir(), "missing"), Local, 30), wholeFile(file(number), Local, 40)))
		h.RequireRows(got, []vectortest.Row{{int64(10), int64(1)}, {int64(20), int64(2)}, {int64(40), int64(1)}})
		if deferred := h.Ports.Written[testPorts.Deferrals]; len(deferred) != 2 || deferred[1] == nil || deferred[2] == nil || h.Metrics[0][exec.DeferredRows] != 2 {
			h.Errorf("deferred %d splits, with %d rows", len(deferred), h.Metrics[0][exec.DeferredRows])
		}
	})
}

func TestVerifiesChecksums(t *testing.T) {
	for _, block := range []int{512, 100} {
		h := exectest.New(t)
		spec, path, rows := evenNumbers(h, parquettest.Plain)
		contents, err := os.ReadFile(path)
		fault.Check(err)
		sums := binary.BigEndian.AppendUint32([]byte(checksumMagic), uint32(block))
		for part := range slices.Chunk(contents, block) {
			sums = binary.BigEndian.AppendUint32(sums, crc32.ChecksumIEEE(part))
		}
		fault.Check(os.WriteFile(filepath.Join(filepath.Dir(path), ".part.parquet.crc"), sums, 0o600))
		h.RequireRows(h.Collect(start(h, spec, wholeFile(path, LocalWithChecksums))), rows)

		contents[len(contents)/4+strings.Index(string(contents[len(contents)/4:]), "xxxx")] = 'y'
		fault.Check(os.WriteFile(path, contents, 0o600))
		if got := h.Collect(start(h, spec, wholeFile(path, Local))); len(got) != len(rows) {
			t.Errorf("with no checksums, got %d rows", len(got))
		}
		err = fault.Catch(func() { h.Collect(start(h, spec, wholeFile(path, LocalWithChecksums))) })
		if failure, named := errors.AsType[*fault.Error](err); !named || failure.Subject != path || !strings.Contains(err.Error(), "checksum") {
			t.Errorf("got %v", err)
		}
	}
}
