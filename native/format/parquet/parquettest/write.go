// Package parquettest writes Parquet files for tests, with parquet-go's writer.
package parquettest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/gluten-go/gluten-go/native/format/parquet"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// Encoding is a family of encodings, of which each column uses the one that suits its type.
type Encoding int

// The families.
const (
	Plain Encoding = iota
	Dictionary
	Delta
	Split // byte-stream-split, and lengths apart from strings
	EncodingCount
)

// Types returns a type of every kind that Parquet stores, with each storage of decimals.
func Types() []*vector.Type {
	types := slices.DeleteFunc(vectortest.Types(), func(t *vector.Type) bool { return t.Kind == vector.Null })
	return append(types, vector.DecimalOf(5, 1), vector.DecimalOf(17, 3), vector.DecimalOf(20, 0),
		vector.Of(vector.Array, vector.Of(vector.Array, vector.Of(vector.Bool))))
}

// Fields names columns, and the fields of their structs, by position.
func Fields(types []*vector.Type) []parquet.Field {
	fields := make([]parquet.Field, len(types))
	for i, t := range types {
		fields[i] = parquet.Field{Name: name(i), Type: t, Children: Fields(t.Children)}
	}
	return fields
}

func name(position int) string { return fmt.Sprintf("c%02d", position) }

// RandomOptions returns a choice of page version, codec, and sizes small enough to give many pages.
func RandomOptions(r *rand.Rand) []pq.WriterOption {
	codecs := []pq.WriterOption{
		pq.Compression(&pq.Uncompressed), pq.Compression(&pq.Snappy), pq.Compression(&pq.Gzip),
		pq.Compression(&pq.Zstd), pq.Compression(&pq.Lz4Raw),
	}
	return []pq.WriterOption{
		codecs[r.IntN(len(codecs))], pq.DataPageVersion(1 + r.IntN(2)), pq.PageBufferSize(64 << r.IntN(7)),
		pq.MaxRowsPerRowGroup(int64(200 + r.IntN(1000))), pq.DictionaryMaxBytes(int64(64 << r.IntN(8))),
	}
}

// Encode returns a file of the rows, whose columns are named as by Fields.
func Encode(tb testing.TB, types []*vector.Type, rows []vectortest.Row, e Encoding, options ...pq.WriterOption) []byte {
	var file bytes.Buffer
	writer := pq.NewWriter(&file, append(options, pq.NewSchema("test", group(types, e)))...)
	for _, row := range rows {
		var s shredder
		leaf := 0
		for i, t := range types {
			leaf = s.add(t, row[i], leaf, levels{})
		}
		slices.SortStableFunc(s.values, func(a, b pq.Value) int { return a.Column() - b.Column() })
		if _, err := writer.WriteRows([]pq.Row{s.values}); err != nil {
			tb.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// Save writes a temporary file and returns its path.
func Save(tb testing.TB, contents []byte) string {
	path := filepath.Join(tb.TempDir(), "part.parquet")
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func group(types []*vector.Type, e Encoding) pq.Group {
	fields := pq.Group{}
	for i, t := range types {
		fields[name(i)] = pq.Optional(node(t, e))
	}
	return fields
}

func node(t *vector.Type, e Encoding) pq.Node {
	switch t.Kind {
	case vector.Struct:
		return group(t.Children, e)
	case vector.Array:
		return pq.List(pq.Optional(node(t.Children[0], e)))
	case vector.Map:
		return pq.Map(node(t.Children[0], e), pq.Optional(node(t.Children[1], e)))
	default:
		leaf := leafNode(t)
		return pq.Encoded(leaf, encodingOf(leaf.Type().Kind(), e))
	}
}

func encodingOf(kind pq.Kind, e Encoding) encoding.Encoding {
	isFloat := kind == pq.Float || kind == pq.Double
	switch {
	case e == Plain:
		return &pq.Plain
	case kind == pq.Boolean:
		return &pq.RLE
	case e == Dictionary:
		return &pq.RLEDictionary
	case e == Split && kind == pq.ByteArray:
		return &pq.DeltaLengthByteArray
	case e == Split || isFloat:
		return &pq.ByteStreamSplit
	case kind == pq.Int32 || kind == pq.Int64:
		return &pq.DeltaBinaryPacked
	default:
		return &pq.DeltaByteArray
	}
}

func leafNode(t *vector.Type) pq.Node {
	switch t.Kind {
	case vector.Bool:
		return pq.Leaf(pq.BooleanType)
	case vector.Float32:
		return pq.Leaf(pq.FloatType)
	case vector.Float64:
		return pq.Leaf(pq.DoubleType)
	case vector.String:
		return pq.String()
	case vector.Binary:
		return pq.Leaf(pq.ByteArrayType)
	case vector.Date:
		return pq.Date()
	case vector.Timestamp, vector.TimestampNTZ:
		return pq.TimestampAdjusted(pq.Microsecond, t.Kind == vector.Timestamp)
	case vector.Decimal:
		return pq.Decimal(t.Scale, t.Precision, decimalStorage(t))
	default:
		return pq.Int(8 * t.Kind.Width())
	}
}

func decimalStorage(t *vector.Type) pq.Type {
	switch {
	case t.Precision <= 9:
		return pq.Int32Type
	case t.Precision <= 15:
		return pq.Int64Type
	default:
		return pq.FixedLenByteArrayType(t.Precision*3322/8000 + 1)
	}
}

type levels struct{ repetition, definition, depth int }

type shredder struct{ values pq.Row }

// add appends the entries of an optional value, and returns the leaf after its last.
func (s *shredder) add(t *vector.Type, value any, leaf int, at levels) int {
	if value == nil {
		return s.addAbsent(t, leaf, at)
	}
	at.definition++
	return s.addPresent(t, value, leaf, at)
}

func (s *shredder) addAbsent(t *vector.Type, leaf int, at levels) int {
	for _, child := range t.Children {
		leaf = s.addAbsent(child, leaf, at)
	}
	if t.Kind.IsNested() {
		return leaf
	}
	s.values = append(s.values, pq.NullValue().Level(at.repetition, at.definition, leaf))
	return leaf + 1
}

func (s *shredder) addPresent(t *vector.Type, value any, leaf int, at levels) (next int) {
	parts, _ := value.([]any)
	switch {
	case !t.Kind.IsNested():
		s.values = append(s.values, leafValue(t, value).Level(at.repetition, at.definition, leaf))
		return leaf + 1
	case t.Kind == vector.Struct:
		for i, part := range parts {
			leaf = s.add(t.Children[i], part, leaf, at)
		}
		return leaf
	case len(parts) == 0:
		return s.addAbsent(t, leaf, at)
	}
	at.definition++
	at.depth++
	for _, part := range parts {
		if t.Kind == vector.Array {
			next = s.add(t.Children[0], part, leaf, at)
		} else {
			entry := part.([]any)
			next = s.add(t.Children[1], entry[1], s.addPresent(t.Children[0], entry[0], leaf, at), at)
		}
		at.repetition = at.depth
	}
	return next
}

func leafValue(t *vector.Type, value any) pq.Value {
	switch value := value.(type) {
	case float64:
		if t.Kind == vector.Float32 {
			return pq.FloatValue(float32(value))
		}
	case int64:
		if t.Kind.Width() <= 4 {
			return pq.Int32Value(int32(value))
		}
	case kernel.Int128:
		switch storage := decimalStorage(t); storage.Kind() {
		case pq.Int32:
			return pq.Int32Value(int32(value.Lo))
		case pq.Int64:
			return pq.Int64Value(int64(value.Lo))
		default:
			whole := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(value.Hi)), value.Lo)
			return pq.FixedLenByteArrayValue(whole[16-storage.Length():])
		}
	}
	return pq.ValueOf(value)
}
