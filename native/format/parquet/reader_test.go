package parquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/format/parquet/parquettest"
	"github.com/gluten-go/gluten-go/native/host"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

func (memoryFile) Prefetch([]host.Range) {}

func open(contents []byte) *parquet.File {
	footers := memory.NewPool(&memory.FixedBudget{Limit: 8 << 30}).NewAccount("footers")
	file, err := parquet.Open(footers, memoryFile{bytes.NewReader(contents)}, parquet.Identity{Path: "the/file", Size: int64(len(contents))})
	fault.Check(err)
	return file
}

func must(t *testing.T, work func()) {
	t.Helper()
	if err := fault.Catch(work); err != nil {
		t.Fatal(err)
	}
}

// readAtRandom visits some rows of a column, in windows of any size and density.
func readAtRandom(r *rand.Rand, account *memory.Account, file *parquet.File, field parquet.Field, visit func(row int, value any)) {
	column, err := file.Bind(field, parquet.Settings{})
	if fault.Check(err); column == nil {
		return
	}
	base := 0
	for _, group := range file.RowGroups(0, math.MaxInt64) {
		fault.Check(group.Check(account, column))
		if r.IntN(2) == 0 {
			group.Prepare([]*parquet.Column{column}, []parquet.RowRange{{End: 1}}) // loads the offset index
		}
		reader := group.NewReader(account, column)
		for first, n := 0, 0; first < int(min(group.Rows, 1<<16)); first += n {
			n = min(1+r.IntN(1<<r.IntN(10)), int(group.Rows)-first)
			rows, positions := vector.AllRows(n), []int32(nil)
			if rarity := r.IntN(4) * r.IntN(8); rarity > 0 {
				for row := range int32(n) {
					if r.IntN(rarity+1) == 0 {
						positions = append(positions, row)
					}
				}
				if rows = positions; len(rows) == 0 {
					continue
				}
			}
			v := reader.Read(int64(first), n, positions)
			if err := (&vector.Batch{Columns: []*vector.Vector{v}, Len: len(rows)}).Validate(); err != nil {
				panic(err)
			}
			for i, row := range rows {
				visit(base+first+int(row), vectortest.Value(v, i))
			}
		}
		base += int(group.Rows)
	}
}

func TestReadsWhatWasWritten(t *testing.T) {
	r, types := vectortest.NewRand(t), parquettest.Types()
	for round := range 24 {
		rows := vectortest.RandomRows(r, types, 1500)
		for i := 1; i < len(rows); i++ { // Repeats give runs, and pages with no nulls or nothing else.
			if round%3 == 0 && r.IntN(100) > 0 {
				rows[i] = rows[i-1]
			}
		}
		encoding := parquettest.Encoding(round) % parquettest.EncodingCount
		contents := parquettest.Encode(t, types, rows, encoding, parquettest.RandomOptions(r)...)
		for i, field := range parquettest.Fields(types) {
			visited := 0
			must(t, func() {
				readAtRandom(r, vectortest.NewAccount(t), open(contents), field, func(row int, value any) {
					if visited++; vectortest.Format(value) != vectortest.Format(rows[row][i]) {
						t.Fatalf("round %d, %s, row %d: got %v, want %v", round, field.Type, row, value, rows[row][i])
					}
				})
			})
			if visited == 0 {
				t.Fatalf("no row of %s was read", field.Type)
			}
		}
	}
}

func writeColumn(t *testing.T, node pq.Node, values []pq.Value, options ...pq.WriterOption) []byte {
	var file bytes.Buffer
	writer := pq.NewWriter(&file, append(options, pq.NewSchema("test", pq.Group{"Value": node}))...)
	for _, value := range values {
		if _, err := writer.WriteRows([]pq.Row{{value.Level(0, 0, 0)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestStoredTypes(t *testing.T) {
	timestamp, date := vector.Of(vector.Timestamp), vector.Of(vector.Date)
	int96 := func(day uint32) pq.Value { return pq.Int96Value(deprecated.Int96{5000, 0, day}) }
	rebase := parquet.Settings{RebaseDatetimes: true, RebaseInt96: true}
	for name, c := range map[string]struct {
		node     pq.Node
		stored   pq.Value
		as       *vector.Type
		settings parquet.Settings
		spark    string
		want     any // nil if the file is left to Spark
	}{
		"INT96":                {node: pq.Leaf(pq.Int96Type), stored: int96(2440589), as: timestamp, settings: rebase, want: int64(86400_000005)},
		"old INT96":            {node: pq.Leaf(pq.Int96Type), stored: int96(2000000), as: timestamp, settings: rebase},
		"INT96 in a zone":      {node: pq.Leaf(pq.Int96Type), stored: int96(2440589), as: timestamp, settings: parquet.Settings{ConvertInt96Zone: true}},
		"millis":               {node: pq.Timestamp(pq.Millisecond), stored: pq.Int64Value(-7), as: timestamp, want: int64(-7000)},
		"too many millis":      {node: pq.Timestamp(pq.Millisecond), stored: pq.Int64Value(1 << 60), as: timestamp},
		"nanos":                {node: pq.Timestamp(pq.Nanosecond), stored: pq.Int64Value(1), as: timestamp},
		"old date":             {node: pq.Date(), stored: pq.Int32Value(-200000), as: date, want: int64(-200000)},
		"old date, rebased":    {node: pq.Date(), stored: pq.Int32Value(-200000), as: date, settings: rebase},
		"old date of Spark 2":  {node: pq.Date(), stored: pq.Int32Value(-200000), as: date, spark: "2.4.8"},
		"old date of Spark 3":  {node: pq.Date(), stored: pq.Int32Value(-200000), as: date, settings: rebase, spark: "3.5.0", want: int64(-200000)},
		"new date of Spark 2":  {node: pq.Date(), stored: pq.Int32Value(9), as: date, spark: "2.4.8", want: int64(9)},
		"uint8":                {node: pq.Uint(8), stored: pq.Int32Value(255), as: vector.Of(vector.Int16), want: int64(255)},
		"uint32":               {node: pq.Uint(32), stored: pq.Int32Value(-1), as: vector.Of(vector.Int64), want: int64(math.MaxUint32)},
		"uint64":               {node: pq.Uint(64), stored: pq.Int64Value(-1), as: vector.DecimalOf(20, 0), want: kernel.Int128{Lo: math.MaxUint64}},
		"binary decimal":       {node: pq.Decimal(1, 25, pq.ByteArrayType), stored: pq.ByteArrayValue([]byte{0xFF, 0}), as: vector.DecimalOf(25, 1), want: kernel.Widen(-256)},
		"another scale":        {node: pq.Decimal(1, 9, pq.Int32Type), stored: pq.Int32Value(1), as: vector.DecimalOf(9, 2)},
		"widened":              {node: pq.Int(32), stored: pq.Int32Value(1), as: vector.Of(vector.Int64)},
		"fixed-length binary":  {node: pq.Leaf(pq.FixedLenByteArrayType(2)), stored: pq.FixedLenByteArrayValue([]byte("ab")), as: vector.Of(vector.Binary), want: "ab"},
		"codec of Spark's own": {node: pq.Compressed(pq.Int(32), &pq.Brotli), stored: pq.Int32Value(1), as: vector.Of(vector.Int32)},
	} {
		t.Run(name, func(t *testing.T) {
			var options []pq.WriterOption
			if c.spark != "" {
				options = append(options, pq.KeyValueMetadata("org.apache.spark.version", c.spark))
			}
			var got any
			err := fault.Catch(func() {
				account, file := vectortest.NewAccount(t), open(writeColumn(t, c.node, []pq.Value{c.stored}, options...))
				column, err := file.Bind(parquet.Field{Name: "value", Type: c.as}, c.settings)
				fault.Check(err)
				group := file.RowGroups(0, math.MaxInt64)[0]
				fault.Check(group.Check(account, column))
				got = vectortest.Value(group.NewReader(account, column).Read(0, 1, nil), 0)
			})
			if got != c.want || errors.Is(err, parquet.ErrUnsupported) != (c.want == nil) {
				t.Fatalf("got %v and %v, want %v", got, err, c.want)
			}
		})
	}
}

func TestSplitsShareOutRowGroups(t *testing.T) {
	types := []*vector.Type{vector.Of(vector.Int64)}
	rows := vectortest.RandomRows(vectortest.NewRand(t), types, 1000)
	contents := parquettest.Encode(t, types, rows, parquettest.Plain, pq.MaxRowsPerRowGroup(70))
	for _, length := range []int64{1, 333, 5000} {
		total := int64(0)
		for start := int64(0); start < int64(len(contents)); start += length {
			for _, group := range open(contents).RowGroups(start, length) {
				total += group.Rows
			}
		}
		if total != 1000 {
			t.Errorf("splits of %d bytes have %d rows", length, total)
		}
	}
}

func TestFooterIsCachedByIdentity(t *testing.T) {
	contents := writeColumn(t, pq.Int(32), []pq.Value{pq.Int32Value(1)})
	path := t.TempDir()
	for i, c := range []struct {
		modified int64
		reads    bool
	}{{1, true}, {1, false}, {2, true}} {
		identity := parquet.Identity{Path: path, Size: int64(len(contents)), Modified: c.modified}
		file, err := parquet.Open(vectortest.NewAccount(t), memoryFile{bytes.NewReader(contents)}, identity)
		if err != nil || (file.BytesRead > 0) != c.reads {
			t.Errorf("open %d: read %d bytes, error %v", i, file.BytesRead, err)
		}
	}
}

func sampleFiles(tb testing.TB) (files [][]byte) {
	r, types := rand.New(rand.NewPCG(1, 2)), parquettest.Types()
	for i := range 2 * parquettest.EncodingCount {
		options := append(parquettest.RandomOptions(r), pq.BloomFilters(pq.SplitBlockFilter(10, "c03")))
		if i < parquettest.EncodingCount {
			options = append(options, pq.Compression(&pq.Uncompressed))
		}
		files = append(files, parquettest.Encode(tb, types, vectortest.RandomRows(r, types, 40), i%parquettest.EncodingCount, options...))
	}
	return files
}

// checkDamaged requires that a file is read, left to Spark, or refused by name and in little memory.
func checkDamaged(t *testing.T, contents []byte) {
	account := memory.NewPool(&memory.FixedBudget{Limit: 64 << 20}).NewAccount("test")
	defer account.Close()
	err := fault.Catch(func() {
		r, file := rand.New(rand.NewPCG(1, 2)), open(contents)
		for _, field := range parquettest.Fields(parquettest.Types()) {
			if column, _ := file.Bind(field, parquet.Settings{}); column != nil {
				for _, group := range file.RowGroups(0, math.MaxInt64) {
					group.Statistics(column)
					group.MayContain(column, []parquet.Value{{}})
					group.PagesWhere(column, func(s *parquet.Statistics) bool { return s.HasNulls })
				}
			}
			readAtRandom(r, account, file, field, func(int, any) {})
		}
	})
	if err == nil || errors.Is(err, parquet.ErrUnsupported) {
		return
	}
	failure, named := errors.AsType[*fault.Error](err)
	if _, panicked := errors.AsType[*fault.Panic](err); panicked || !named || failure.Code != fault.UnreadableFile || failure.Subject != "the/file" {
		t.Fatal(err)
	}
}

func TestDamagedFiles(t *testing.T) {
	r := vectortest.NewRand(t)
	for _, sound := range sampleFiles(t) {
		checkDamaged(t, sound[:r.IntN(len(sound))])
		for range 300 {
			contents := bytes.Clone(sound)
			for range 1 + r.IntN(3) {
				contents[r.IntN(len(contents))] = []byte{0, 0xFF, byte(r.Uint32())}[r.IntN(3)]
			}
			checkDamaged(t, contents)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, contents := range sampleFiles(f) {
		f.Add(contents)
	}
	f.Fuzz(checkDamaged)
}

func BenchmarkRead(b *testing.B) {
	const rows, window = 1 << 18, 4096
	r := vectortest.NewRand(b)
	for _, c := range []struct {
		name     string
		kind     vector.Kind
		encoding parquettest.Encoding
		value    func() any
	}{
		{"plain int64", vector.Int64, parquettest.Plain, func() any { return r.Int64N(2_000_000) }},
		{"dictionary int32", vector.Int32, parquettest.Dictionary, func() any { return r.Int64N(2500) }},
		{"plain string", vector.String, parquettest.Plain, func() any { return fmt.Sprint("customer number ", r.IntN(1e6)) }},
		{"nullable int32", vector.Int32, parquettest.Dictionary, func() any { return []any{nil, r.Int64N(100)}[min(r.IntN(10), 1)] }},
	} {
		types, values := []*vector.Type{vector.Of(c.kind)}, make([]vectortest.Row, rows)
		for i := range values {
			values[i] = vectortest.Row{c.value()}
		}
		file := open(parquettest.Encode(b, types, values, c.encoding, pq.Compression(&pq.Snappy)))
		column, _ := file.Bind(parquettest.Fields(types)[0], parquet.Settings{})
		var few []int32
		for row := int32(0); row < window; row += 50 {
			few = append(few, row)
		}
		for density, positions := range map[string][]int32{"all": nil, "few": few} {
			b.Run(c.name+"/"+density, func(b *testing.B) {
				account := vectortest.NewAccount(b)
				for b.Loop() {
					reader := file.RowGroups(0, math.MaxInt64)[0].NewReader(account, column)
					for first := int64(0); first < rows; first += window {
						reader.Read(first, window, positions)
					}
					account.FreeAll()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
